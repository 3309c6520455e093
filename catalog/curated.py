"""What counts for a tour or an operator's profile: what was found, as curators have decided it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import cast

from django.db.models import Q

from catalog.models import ExtractedTour, OperatorCorrection, TourCorrection, Verdict
from classifier.models import Prediction
from classifier.portraits import Portrait, is_same_business
from classifier.records import TourRecord
from crawler.models import Page

PRICE_FIELDS = ("price", "currency", "price_per")
TEXT_FIELDS = ("description", "itinerary", "inclusions")  # not for the public
SAYS_NOTHING = Q(verdict=Verdict.NONE, changes={})  # a correction that was taken back


class State(StrEnum):
    PUBLISHED = "published"  # if its operator is
    HELD = "held"
    HIDDEN = "hidden"
    MERGED = "merged"
    ORPHANED = "orphaned"  # a curator decided on it, but it is no longer there


@dataclass
class CuratedTour:
    number: int
    found: ExtractedTour | None  # None for one that only a curator knows
    correction: TourCorrection | None = None
    values: TourRecord = field(default_factory=TourRecord)
    state: State = State.PUBLISHED
    successor: int | None = None  # the tour that it is merged into
    is_missing: bool = False  # it was found once, and no longer is
    revision: int = 0  # of its correction, even of one that was taken back

    @property
    def verdict(self) -> str:
        return self.correction.verdict if self.correction else Verdict.NONE

    @property
    def changes(self) -> TourRecord:
        return self.correction.changes if self.correction else {}

    @property
    def corrected(self) -> list[str]:
        return sorted(self.changes)

    @property
    def is_found(self) -> bool:
        return bool(self.found and not self.found.lost_at)


def site_tours(site_id: int) -> list[CuratedTour]:
    return tours_of([site_id])[site_id]


def tours_of(
    site_ids: Collection[int], among: Collection[int] | None = None
) -> dict[int, list[CuratedTour]]:
    """By site, in the order of their numbers: all that are found now or have been decided on.

    With `among`, undecided tours that have other numbers may be left out.
    """
    corrections = TourCorrection.objects.filter(number__site__in=site_ids)
    revised = {x.pk: x for x in corrections.select_related("number")}
    decided = [x for x in revised.values() if x.verdict or x.changes]
    wanted = Q(lost_at=None) if among is None else Q(lost_at=None, pk__in=among)
    if decided:
        corrections = corrections.exclude(SAYS_NOTHING)
        wanted |= Q(pk__in=corrections.values("pk")) | Q(pk__in=corrections.values("merged_into"))
    by_site: dict[int, dict[int, CuratedTour]] = {pk: {} for pk in site_ids}
    for found in ExtractedTour.objects.filter(wanted, site__in=site_ids):
        by_site[found.site_id][found.pk] = CuratedTour(found.pk, found)
    for correction in decided:
        tours = by_site[correction.number.site_id]
        if correction.pk in tours or {"name", "url"} <= correction.changes.keys():
            tours.setdefault(
                correction.pk, CuratedTour(correction.pk, None)
            ).correction = correction
    outlived = _outlived([x for x in decided if x.verdict == Verdict.ADDED])
    for tours in by_site.values():
        _resolve(tours, outlived)
        for number in tours.keys() & revised.keys():
            tours[number].revision = revised[number].revision
    return {pk: [tours[number] for number in sorted(tours)] for pk, tours in by_site.items()}


def operator_corrections(portraits: Mapping[int, Portrait]) -> dict[int, OperatorCorrection]:
    """By site, the correction in force, unless the site has become another since."""
    rows = OperatorCorrection.objects.filter(site__in=portraits).order_by("pk")
    newest = {x.site_id: x for x in rows}
    return {pk: x for pk, x in newest.items() if is_same_business(x.portrait, portraits[pk])}


def _outlived(added: list[TourCorrection]) -> set[int]:
    """Those added tours whose page has gone, or whose site has become another."""
    if not added:
        return set()
    sites = {x.number.site_id for x in added}
    portraits = dict(Prediction.objects.filter(pk__in=sites).values_list("pk", "portrait"))
    pages = set(Page.objects.filter(site__in=sites).values_list("site", "url"))
    return {
        x.pk
        for x in added
        if (x.page and (x.number.site_id, x.page) not in pages)
        or not is_same_business(x.portrait, portraits.get(x.number.site_id, {}))
    }


def _resolve(tours: dict[int, CuratedTour], outlived: set[int]) -> None:
    parts: dict[int, list[CuratedTour]] = {}
    for tour in tours.values():
        if tour.verdict == Verdict.MERGED and (successor := _successor(tour, tours)):
            tour.successor = successor
            parts.setdefault(successor, []).append(tour)
    for tour in tours.values():
        sources = [x.found for x in (tour, *parts.get(tour.number, ())) if x.found and x.is_found]
        facts = _combined([x.facts for x in sources]) or (tour.found.facts if tour.found else {})
        tour.values = facts | tour.changes
        is_added = tour.verdict == Verdict.ADDED and tour.number not in outlived
        tour.is_missing = bool(tour.found and not (sources or is_added))
        if tour.successor:
            tour.state = State.MERGED
        elif tour.verdict == Verdict.HIDDEN:
            tour.state = State.HIDDEN
        elif not (sources or is_added):
            tour.state = State.ORPHANED
        elif not (tour.correction or tour.number in parts) and sources[0].is_doubtful:
            tour.state = State.HELD


def _successor(tour: CuratedTour, tours: Mapping[int, CuratedTour]) -> int | None:
    """The end of a chain of merges. None if undoing has left it leading nowhere, or in a circle."""
    for _ in tours:
        if not (tour.correction and tour.correction.merged_into_id):
            return tour.number
        if tour.correction.merged_into_id not in tours:
            break
        tour = tours[tour.correction.merged_into_id]
    return None


def _combined(records: list[TourRecord]) -> TourRecord:
    """The first, with its gaps filled from the tours that were merged into it."""
    if len(records) < 2:
        return records[0] if records else {}
    combined = {name: x for record in records[::-1] for name, x in record.items() if x}
    priced = next((x for x in records if x.get("price")), records[0])
    price = {name: priced.get(name) for name in PRICE_FIELDS}
    return cast(TourRecord, {**records[0], **combined, **price})
