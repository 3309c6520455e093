"""Each web process's copy of the columns. One query tells whether it is current."""

import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar, cast
from uuid import UUID

import numpy as np
from django.db import connection
from django.db.models import Case, F, Q, QuerySet, Value, When
from django.db.models.functions import Coalesce

from catalog.models import Edition, Listing, Place, Tour, Withdrawal, Word
from catalog.money import exchange
from catalog.search.areas import NOWHERE, Atlas, Spot
from catalog.search.columns import Columns, Mask, Numbers
from catalog.search.criteria import BANDS
from catalog.search.index import search_index
from catalog.search.lexicon import Lexicon
from catalog.search.terms import asked_terms, in_name
from classifier.places import PLACE
from classifier.taggers import gazetteer
from travelsite.core.batches import batches
from travelsite.core.prepared import Prepared

T = TypeVar("T")

_ROWS_A_BATCH = 20_000
_UNKNOWN_SCORE = 0.7
_REMEMBERED_BYTES = 150_000_000
_MOST_REMEMBERED = 2000
# A large copy takes as long to renew as several searches, so it does not follow every publication.
_LARGE_ROWS, _LARGE_LAG_SECONDS = 250_000, 5


def _empty_atlas() -> Atlas:
    return Atlas([NOWHERE], np.array([(np.nan, np.nan, 0, 0, b"", 1, 0)], PLACE))


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The masks that it gives are shared between requests, and must not be changed."""

    series: UUID | None = None
    changed_at: datetime | None = None
    columns: Columns = field(default_factory=Columns)
    atlas: Atlas = field(default_factory=_empty_atlas)
    lexicon: Lexicon = field(default_factory=Lexicon)
    last_word: int = 0
    made_at: float = field(default_factory=time.monotonic)
    _memory: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def may_lag(self) -> bool:
        is_large = len(self.columns.keys) >= _LARGE_ROWS
        return is_large and time.monotonic() < self.made_at + _LARGE_LAG_SECONDS

    def remembered(self, question: Hashable, answer: Callable[[], T]) -> T:
        """For what is no larger than a mask. All is forgotten when there is too much."""
        if (known := self._memory.get(question)) is None:
            room = min(_MOST_REMEMBERED, _REMEMBERED_BYTES // (len(self.columns.keys) + 1))
            if len(self._memory) >= room:
                self._memory.clear()
            known = self._memory[question] = answer()
        return cast(T, known)

    def having(self, terms: Collection[str], names: bool = False) -> Mask:
        """The rows that have any of the terms, anywhere or in their name."""
        asked = tuple(in_name(terms) if names else terms)
        return self.remembered(
            ("terms", asked), lambda: self.columns.holding(search_index().find(asked))
        )

    def saying(self, words: Sequence[str], names: bool = False) -> Mask:
        """The rows that have any form of any of the words."""
        return self.having(asked_terms(words, self.columns.labels["language"]), names)

    def saying_all(self, words: Sequence[str], names: bool = False) -> Mask:
        masks = [self.saying([word], names) for word in words] or [self.columns.nothing()]
        return np.asarray(np.logical_and.reduce(masks))

    def labelled(self, column: str, words: Collection[str]) -> Mask:
        return self.remembered(
            (column, frozenset(words)), lambda: self.columns.where(column, words)
        )

    def lasting(self, band: str) -> Mask:
        columns = self.columns
        return self.remembered(
            ("lasting", band), lambda: columns.between(columns["minutes"], *BANDS[band])
        )

    def costing(self, price: str) -> Mask:
        """For a search's "50-100-EUR"."""
        above, up_to, currency = price.split("-")
        ends = float(above or 0), float(up_to or "inf")
        return self.remembered(
            ("costing", price), lambda: self.columns.between(self.prices_in(currency), *ends)
        )

    def prices_in(self, currency: str, rows: Numbers | slice = slice(None)) -> Numbers:
        """NaN where there is no price, or none that can be compared."""
        factors = np.array([exchange(code, currency) for code in self.columns.labels["currency"]])
        return np.asarray(self.columns["price"][rows] * factors[self.columns["currency"][rows]])

    def place_counts(self, types: Sequence[str] = ()) -> Numbers:
        """How many entries each place has, of any type or of these."""

        def tally() -> Numbers:
            rows = self.labelled("types", types) if types else ~self.columns.nothing()
            return self.columns.tally("place", rows)

        return self.remembered(("places", frozenset(types)), tally)

    @cached_property
    def type_slugs(self) -> list[str]:
        return sorted({slug for label in self.columns.labels["types"] for slug in label.split()})


_lock = threading.Lock()
_latest = Snapshot()


def current_snapshot() -> Snapshot:
    """While one thread catches up with publishing, the others answer from the copy before."""
    global _latest
    series, changed_at = _edition()
    is_stale = series != _latest.series or not (changed_at == _latest.changed_at or _latest.may_lag)
    if is_stale and _lock.acquire(blocking=series != _latest.series):
        try:
            series, changed_at = _edition()  # another thread may have got further meanwhile
            if (series, changed_at) != (_latest.series, _latest.changed_at):
                before = _latest if series == _latest.series else Snapshot()
                _latest = _updated(before, series, changed_at)
        finally:
            _lock.release()
    return _latest


def _edition() -> tuple[UUID | None, datetime | None]:
    return next(iter(_editions([1])), (None, None))


@Prepared
def _editions(numbers: list[int]) -> QuerySet[Edition, tuple[UUID, datetime]]:
    return Edition.objects.filter(pk__in=numbers).values_list("series", "changed_at")


def _updated(before: Snapshot, series: UUID | None, changed_at: datetime | None) -> Snapshot:
    """What is committed while this reads is read again next time, which does no harm."""
    since = Q(changed_at__gt=before.changed_at) if before.changed_at else Q()
    withdrawn = Withdrawal.objects.filter(since).values_list("pk", flat=True) if since else []
    columns = before.columns.updated(_changed_rows(since), np.array(list(withdrawn), np.int64))

    paths, spots = columns.labels["place"][len(before.atlas.spots) :], dict[str, Spot]()
    for batch in batches(paths):
        found = Place.objects.filter(pk__in=batch).values_list(*Spot._fields)
        spots |= {row[0]: Spot(*row) for row in found}
    atlas = before.atlas.extended([spots[x] for x in paths], gazetteer()) if paths else before.atlas

    lexicon, last_word = before.lexicon, before.last_word
    new_words = Word.objects.filter(pk__gt=last_word).order_by("pk").values_list("pk", "text")
    for rows in _batches(new_words):
        lexicon, last_word = lexicon.extended(text for _, text in rows), rows[-1][0]
    return Snapshot(series, changed_at, columns, atlas, lexicon, last_word)


def _changed_rows(since: Q) -> Iterator[list[Any]]:
    def share(weight: float, **condition: Any) -> Case:
        return Case(When(then=Value(weight), **condition), default=Value(0.0))

    described = share(0.3, thumbnail__isnull=False) + share(0.15, summary__gt="")
    described += share(0.2, price__isnull=False) + share(0.1, place__path__contains="/")
    certainty = Coalesce("score", Value(_UNKNOWN_SCORE))
    # A description is read from a tour's own page, so it tells such a tour from a mere mention.
    tour_facts = described + share(0.25, duration_minutes__isnull=False)
    tour_quality = 0.6 * certainty + 0.25 * tour_facts + share(0.15, excerpt__gt="")
    tour = (F("pk"), -F("listing"), tour_quality)
    # A price for a group, an hour or a day cannot be compared with one for a person.
    price = Case(When(price_per__in=("", "person"), then="price"))
    operator = (-F("pk"), -F("site"), described + share(0.25, tour_count__gt=0))
    for entries, (key, owner, quality) in ((Tour.objects, tour), (Listing.objects, operator)):
        numeric = (key, owner, price, "duration_minutes", quality)
        coded = ("types", "place", "language", "currency")
        yield from _batches(entries.filter(since).values_list(*numeric, *coded))


def _batches(rows: QuerySet[Any, Any]) -> Iterator[list[Any]]:
    with connection.cursor() as cursor:  # the values need none of the ORM's slow conversions
        cursor.execute(*rows.query.sql_with_params())
        while batch := cursor.fetchmany(_ROWS_A_BATCH):
            yield batch
