"""Tours as the curator's screens list them: one operator's, or a queue's across all sites."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Abs

from catalog.curated import SAYS_NOTHING, CuratedTour, State, site_tours, tours_of
from catalog.formats import duration_text, price_text
from catalog.models import ExtractedTour, Tour, TourAuditItem, TourCorrection, TourNumber, Verdict
from classifier.records import TourRecord
from crawler.models import Site
from travelsite.core.batches import batches

A_SCREEN = 100
_SURE = 0.9


@dataclass
class Line:
    tour: CuratedTour
    site: int
    values: TourRecord  # with the types and the place that it is published with
    operator: str = ""  # its name, in lists across sites
    successor: str = ""  # the name of the tour that it is merged into
    check: TourAuditItem | None = None

    @property
    def page(self) -> str:
        return (self.tour.found and self.tour.found.page) or self.values["url"]

    @property
    def found_as(self) -> str:
        return (self.tour.found.facts if self.tour.found else self.values)["name"]

    @property
    def price(self) -> str:
        price, currency = self.values.get("price"), self.values.get("currency")
        per = f" per {unit}" if (unit := self.values.get("price_per")) else ""
        return price_text(price, currency) + per if price and currency else ""

    @property
    def duration(self) -> str:
        return duration_text(minutes) if (minutes := self.values.get("duration_minutes")) else ""


def operator_lines(site_id: int) -> list[Line]:
    """By the page that they came from, in its order."""
    lines = _lines({site_id: site_tours(site_id)})
    pages = {page: rank for rank, page in enumerate(dict.fromkeys(x.page for x in lines))}
    return sorted(
        lines, key=lambda x: (pages[x.page], x.tour.found.position if x.tour.found else 1e9)
    )


def lines_of(numbers: Sequence[int]) -> list[Line]:
    """In that order. A tour that is neither found nor decided on has none."""
    sites: set[int] = set()
    for batch in batches(numbers):
        sites.update(TourNumber.objects.filter(pk__in=batch).values_list("site", flat=True))
    by_number = {x.tour.number: x for x in _lines(tours_of(sites, numbers), set(numbers))}
    return [by_number[number] for number in numbers if number in by_number]


def with_operators(lines: list[Line]) -> list[Line]:
    sites = Site.objects.filter(pk__in={line.site for line in lines})
    rows = sites.values_list("pk", "listing__name", "url")
    names = {pk: name or url for pk, name, url in rows}
    for line in lines:
        line.operator = names[line.site]
    return lines


def doubtful_tours() -> QuerySet[ExtractedTour]:
    """Of listed operators, published or held back, that no curator has seen. Least sure first."""
    found = ExtractedTour.objects.filter(lost_at=None, score__lt=_SURE, site__listing__isnull=False)
    return _undecided(found).order_by(Abs(F("score") - 0.5), "pk")


def orphaned_tours() -> QuerySet[TourCorrection]:
    """Those of listed operators whose decision no longer finds its tour. Newest first."""
    decided = TourCorrection.objects.exclude(SAYS_NOTHING | Q(verdict=Verdict.MERGED))
    listed = decided.filter(number__site__listing__isnull=False, number__tour=None)
    missing = listed.filter(Q(number__extracted__lost_at__isnull=False) | Q(verdict=Verdict.ADDED))
    replaced = TourCorrection.objects.filter(
        merged_into=OuterRef("pk"), number__extracted__lost_at=None, number__extracted__isnull=False
    )
    return missing.filter(~Exists(replaced)).order_by("-number__extracted__lost_at", "pk")


def same_design(number: int) -> list[int]:
    """The site's other tours that are laid out like it, and have no decision yet."""
    found = ExtractedTour.objects.filter(pk=number).exclude(design="").only("site", "design")
    if not (tour := found.first()):
        return []
    alike = ExtractedTour.objects.filter(site=tour.site_id, design=tour.design, lost_at=None)
    return list(_undecided(alike).exclude(pk=number).order_by("pk").values_list("pk", flat=True))


def published_values(tour: Tour) -> TourRecord:
    places = tour.tags["places"]
    return {"types": tour.type_slugs, "place": places[0] if places else None}


def _undecided(tours: QuerySet[ExtractedTour]) -> QuerySet[ExtractedTour]:
    return tours.filter(~Exists(TourCorrection.objects.filter(~SAYS_NOTHING, pk=OuterRef("pk"))))


def _lines(
    tours: dict[int, list[CuratedTour]], wanted: Collection[int] | None = None
) -> list[Line]:
    names = {x.number: x.values["name"] for own in tours.values() for x in own}
    lines = [
        Line(x, site, x.values, successor=names.get(x.successor or 0, ""))
        for site, own in tours.items()
        for x in own
        if wanted is None or x.number in wanted
    ]
    for batch in batches(x for x in lines if x.tour.state is State.PUBLISHED):
        shown = Tour.objects.only("types", "tags").in_bulk([x.tour.number for x in batch])
        for line in batch:
            if line.tour.number in shown:
                line.values = line.values | published_values(shown[line.tour.number])
    return lines
