"""Store the tours that were found, each under the number that it had before."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from django.db import connection
from django.utils import timezone

from catalog.curated import SAYS_NOTHING
from catalog.models import ExtractedTour, TourCorrection, TourNumber, Verdict
from catalog.publishing.identity import Sighting, match, repeats
from catalog.publishing.upsert import upsert_rows
from classifier.records import tour_clues, tour_record
from classifier.tags import FoundTour
from travelsite.core.batches import batches

_COLUMNS = (
    *("number_id", "site_id", "lost_at", "successor", "score", "is_doubtful"),
    *("page", "position", "design", "facts", "clues"),
)


def store_tours(
    found: Mapping[int, Sequence[FoundTour]], same_tagger: Mapping[int, datetime] | None = None
) -> None:
    """Make these all the tours of their sites. Call it in a transaction that has locked them.

    `same_tagger` has the sites that this tagger has read before, and when their present crawl
    began. A tour that it published in an earlier crawl is not held back: a score near the
    threshold would otherwise withdraw it at each small change of the page.
    """
    same_tagger = same_tagger or {}
    stored = {x.pk: x for x in ExtractedTour.objects.filter(site__in=found).order_by("pk")}
    earlier, now = _earlier_tours(found, stored), timezone.now()
    changed: list[ExtractedTour] = []
    repeated: dict[int, ExtractedTour] = {}  # by the number that goes
    for site, tours in found.items():
        rows = [_row(site, tour, now) for tour in tours]
        repeated |= _number(rows, earlier[site], is_read_anew=site not in same_tagger)
        for row in rows:
            if old := stored.pop(row.pk, None):
                row.found_at = old.found_at
                is_settled = site in same_tagger and old.found_at < same_tagger[site]
                row.is_doubtful &= old.is_doubtful or not is_settled
            if not (old and all(getattr(old, x) == getattr(row, x) for x in _COLUMNS)):
                changed.append(row)
    new = [row for row in changed if row.pk is None]
    given = TourNumber.objects.bulk_create(TourNumber(site_id=row.site_id) for row in new)
    for row, identity in zip(new, given, strict=True):
        row.pk = identity.pk
    _write(changed)
    for lost in batches(pk for pk, row in stored.items() if not row.lost_at):
        ExtractedTour.objects.filter(pk__in=lost).update(lost_at=now)
    for number, row in repeated.items():
        ExtractedTour.objects.filter(pk=number).update(successor=row.pk)


def _row(site: int, tour: FoundTour, now: datetime) -> ExtractedTour:
    return ExtractedTour(
        site_id=site,
        found_at=now,
        score=round(float(tour.score), 3),
        is_doubtful=bool(tour.is_doubtful),
        page=tour.page,
        position=tour.position,
        design=tour.design,
        facts=tour_record(tour),
        clues=tour_clues(tour),
    )


def _number(
    rows: list[ExtractedTour], earlier: dict[int, Sighting], is_read_anew: bool
) -> dict[int, ExtractedTour]:
    """Give known tours their numbers. Returns the numbers that prove to be repeats, and of what.

    Where a new extractor makes one tour of two, the number that lives on is one that was
    corrected, and rather not one that was hidden: a curator may have hidden it as the repeat.
    """
    numbers, before, now = list(earlier), list(earlier.values()), [*map(_sighting, rows)]
    matches = match(before, now)
    for row, index in zip(rows, matches, strict=True):
        row.pk = None if index is None else numbers[index]
    if not (is_read_anew and (pairs := repeats(before, now, matches))):
        return {}
    decided = TourCorrection.objects.filter(number__site=rows[0].site_id).exclude(SAYS_NOTHING)
    worth = {x.pk: -1 if x.verdict in (Verdict.HIDDEN, Verdict.MERGED) else 1 for x in decided}
    repeated = {}
    for index, position in pairs.items():
        number, row = numbers[index], rows[position]
        if worth.get(number, 0) > worth.get(row.pk, 0):
            number, row.pk = row.pk, number
        repeated[number] = row
    return repeated


def _sighting(row: ExtractedTour) -> Sighting:
    return Sighting(row.facts, row.clues, row.page, row.position, bool(row.lost_at))


def _earlier_tours(
    site_ids: Collection[int], stored: Mapping[int, ExtractedTour]
) -> Mapping[int, dict[int, Sighting]]:
    """By site and number. A tour that a curator added is among them, in case it is now found."""
    earlier = defaultdict[int, dict[int, Sighting]](dict)
    for pk, x in stored.items():
        earlier[x.site_id][pk] = _sighting(x)
    added = TourCorrection.objects.filter(number__site__in=site_ids, number__extracted=None)
    for site, pk, changes in added.values_list("number__site", "pk", "changes"):
        if {"name", "url"} <= changes.keys():
            earlier[site][pk] = Sighting(changes, {})
    return earlier


def _write(rows: Sequence[ExtractedTour]) -> None:
    values = [
        (
            *(getattr(row, name) for name in _COLUMNS[:-2]),
            *(json.dumps(row.facts), json.dumps(row.clues)),
            connection.ops.adapt_datetimefield_value(row.found_at),
        )
        for row in rows
    ]
    upsert_rows(ExtractedTour, (*_COLUMNS, "found_at"), values)
