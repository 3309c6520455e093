"""Store the tours that were found, each under the number that it had before."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from django.db import connection
from django.utils import timezone

from catalog.models import ExtractedTour, TourCorrection, TourNumber
from catalog.publishing.identity import Sighting, match
from catalog.publishing.upsert import upsert_rows
from classifier.records import tour_clues, tour_record
from classifier.tags import FoundTour
from travelsite.core.batches import batches

_COLUMNS = (
    *("number_id", "site_id", "lost_at", "score", "is_doubtful"),
    *("page", "position", "design", "facts", "clues"),
)


def store_tours(
    found: Mapping[int, Sequence[FoundTour]], same_tagger: Collection[int] = ()
) -> None:
    """Make these all the tours of their sites. Call it in a transaction that has locked them.

    On a site that the `same_tagger` read before, a tour that it was sure of is not held back:
    a score near the threshold would otherwise withdraw it at each small change of the page.
    """
    stored = {x.pk: x for x in ExtractedTour.objects.filter(site__in=found).order_by("pk")}
    earlier = _earlier_tours(found, stored)
    now, rows, new = timezone.now(), [], []
    for site, tours in found.items():
        numbers = list(earlier[site])
        sightings = [Sighting(tour_record(x), tour_clues(x), x.page, x.position) for x in tours]
        matches = match([*earlier[site].values()], sightings)
        for tour, seen, index in zip(tours, sightings, matches, strict=True):
            number = None if index is None else numbers[index]
            old = stored.pop(number, None) if number else None
            was_sure = old and site in same_tagger and not old.is_doubtful
            row = ExtractedTour(
                *(number, site, old.found_at if old else now, None, round(float(tour.score), 3)),
                *(bool(tour.is_doubtful and not was_sure), seen.page, seen.position, tour.design),
                *(seen.facts, seen.clues),
            )
            if not (old and all(getattr(old, x) == getattr(row, x) for x in _COLUMNS)):
                rows.append(row)
            if not number:
                new.append(row)
    given = TourNumber.objects.bulk_create(TourNumber(site_id=row.site_id) for row in new)
    for row, identity in zip(new, given, strict=True):
        row.pk = identity.pk
    _write(rows)
    for lost in batches(pk for pk, row in stored.items() if not row.lost_at):
        ExtractedTour.objects.filter(pk__in=lost).update(lost_at=now)


def _earlier_tours(
    site_ids: Collection[int], stored: Mapping[int, ExtractedTour]
) -> Mapping[int, dict[int, Sighting]]:
    """By site and number. A tour that a curator added is among them, in case it is now found."""
    earlier = defaultdict[int, dict[int, Sighting]](dict)
    for pk, x in stored.items():
        earlier[x.site_id][pk] = Sighting(x.facts, x.clues, x.page, x.position, bool(x.lost_at))
    added = TourCorrection.objects.filter(number__site__in=site_ids, number__extracted=None)
    for site, pk, changes in added.values_list("number__site", "pk", "changes"):
        if "name" in changes:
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
