"""Each web process's copy of the columns. One query tells whether it is current."""

import threading
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

import numpy as np
from django.db import connection
from django.db.models import Case, F, Q, QuerySet, When

from catalog.models import Edition, Listing, Place, Tour, Withdrawal, Word
from catalog.money import exchange
from catalog.search.areas import NOWHERE, Atlas, Spot
from catalog.search.columns import Columns, Mask, Numbers
from classifier.places.rows import PLACE
from classifier.taggers import gazetteer
from travelsite.core.batches import batches


def _empty_atlas() -> Atlas:
    return Atlas([NOWHERE], np.array([(np.nan, np.nan, 0, 0, b"", 1, 0)], PLACE))


@dataclass(frozen=True, eq=False)
class Snapshot:
    series: UUID | None = None
    changed_at: datetime | None = None
    columns: Columns = field(default_factory=Columns)
    atlas: Atlas = field(default_factory=_empty_atlas)
    words: list[str] = field(default_factory=list)
    last_word: int = 0
    recent: dict[tuple[bool, tuple[str, ...]], Mask] = field(default_factory=dict)  # from the index

    def prices_in(self, currency: str) -> Numbers:
        """NaN where there is no price, or none that can be compared."""
        factors = [exchange(code, currency) for code in self.columns.labels["currency"]]
        return np.asarray(self.columns["price"] * self.columns.spread("currency", factors))


_lock = threading.Lock()
_latest = Snapshot()


def current_snapshot() -> Snapshot:
    global _latest
    if _edition() != (_latest.series, _latest.changed_at):
        with _lock:
            series, changed_at = _edition()  # another thread may have got further meanwhile
            if (series, changed_at) != (_latest.series, _latest.changed_at):
                before = _latest if series == _latest.series else Snapshot()
                _latest = _updated(before, series, changed_at)
    return _latest


def _edition() -> tuple[UUID | None, datetime | None]:
    return Edition.objects.values_list("series", "changed_at").first() or (None, None)


def _updated(before: Snapshot, series: UUID | None, changed_at: datetime | None) -> Snapshot:
    """What is committed while this reads is read again next time, which does no harm."""
    since = Q(changed_at__gt=before.changed_at) if before.changed_at else Q()
    rows = _rows(Tour.objects.filter(since), F("pk"), -F("listing"))
    rows += _rows(Listing.objects.filter(since), -F("pk"), -F("site"))
    withdrawn = Withdrawal.objects.filter(since).values_list("pk", flat=True) if since else []
    columns = before.columns.updated(rows, list(withdrawn))

    paths, spots = columns.labels["place"][len(before.atlas.spots) :], dict[str, Spot]()
    for batch in batches(paths):
        found = Place.objects.filter(pk__in=batch).values_list(*Spot._fields)
        spots |= {row[0]: Spot(*row) for row in found}
    atlas = before.atlas.extended([spots[x] for x in paths], gazetteer()) if paths else before.atlas

    new_words = dict(Word.objects.filter(pk__gt=before.last_word).values_list("pk", "text"))
    words, last_word = [*before.words, *new_words.values()], max([before.last_word, *new_words])
    return Snapshot(series, changed_at, columns, atlas, words, last_word)


def _rows(entries: QuerySet[Any], key: Any, operator: Any) -> list[tuple[Any, ...]]:
    has = (Q(thumbnail__isnull=False), Q(price__isnull=False), ~Q(summary=""))
    completeness: Any = sum(Case(When(condition, then=1), default=0) for condition in has)
    numeric = (key, operator, "price", "duration_minutes", completeness)
    query = entries.values_list(*numeric, "types", "place", "language", "currency").query
    with connection.cursor() as cursor:  # the values need none of the ORM's slow conversions
        cursor.execute(*query.sql_with_params())
        return list(cursor.fetchall())
