"""Sites and tours as JSON lines, CSV or GeoJSON."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypedDict, cast

from django.conf import settings
from django.db.models import F

from catalog import entries
from catalog.curated import State, site_tours
from catalog.feeds.records import timestamp
from catalog.models import Listing, Tour
from classifier.labels import decide
from classifier.records import (
    PlaceRecord,
)
from classifier.tour_types import TourTypes
from crawler.models import Site
from travelsite.core.batches import batches
from travelsite.core.files.formulas import guarded

FORMATS = ("jsonl", "csv", "geojson")
_MAIN_PLACE = ("place", "country", "lat", "lon")
SITE_COLUMNS = (
    *("url", "name", "status", "reason", "pages", "published", "is_operator", "types"),
    *(*_MAIN_PLACE, "places", "tours", "home", "found_on", "duplicate_of"),
)
TOUR_COLUMNS = (
    *("id", "name", "url", "operator", "site", "price", "currency", "duration_minutes", "types"),
    *(*_MAIN_PLACE, "language", "summary", "picture", "page", "checked_at", "changed_at"),
)
_PLACE_KEYS = ("name", "country", "lat", "lon")
_TOUR_KEYS = ("name", "url", "price", "currency", "duration_minutes")


class PlaceRow(TypedDict):
    name: str
    country: str | None
    lat: float
    lon: float


class BriefTour(TypedDict):
    name: str
    url: str
    price: float | None
    currency: str | None
    duration_minutes: int | None


class TourRow(BriefTour):
    id: int
    operator: str
    site: str
    types: list[str]
    places: list[PlaceRow]
    language: str | None
    summary: str
    picture: str | None
    page: str
    checked_at: str | None
    changed_at: str


class SiteRow(TypedDict):
    url: str
    name: str | None
    status: str
    reason: str
    pages: int
    complete: bool
    unread_pages: int
    rendered: bool
    home: str | None
    found_on: str | None
    duplicate_of: str | None
    published: bool
    is_operator: bool | None
    types: list[str]
    places: list[PlaceRow]
    tours: list[BriefTour]


def site_rows() -> Iterator[SiteRow]:
    """Every site. A published one has its tours as corrected, any other as they were found."""
    types = TourTypes()
    sites = Site.objects.select_related("label", "prediction", "duplicate_of").order_by("pk")
    for batch in batches(sites.iterator(500), 500):
        listed = Listing.objects.filter(site__in=batch).values_list("pk", flat=True)
        published: dict[int, list[BriefTour]] = {pk: [] for pk in listed}
        tours = Tour.objects.filter(listing__in=published).order_by("pk")
        for tour in tours.values("listing", *_TOUR_KEYS):
            published[tour["listing"]].append(_brief(tour))
        for site in batch:
            yield _site_row(site, types, published.get(site.pk))


def tour_rows() -> Iterator[TourRow]:
    """Every published tour."""
    found = entries.tours().annotate(site_url=F("listing__site__url")).order_by("pk")
    for tour in found.iterator(1000):
        yield {
            "id": tour.pk,
            **_brief(vars(tour)),
            "price_per": tour.price_per or None,
            "operator": tour.listing.name,
            "site": tour.site_url,
            "types": tour.type_slugs,
            "places": _places(tour.tags["places"]),
            "language": tour.language or None,
            "summary": tour.summary,
            "picture": tour.picture or None,
            "page": settings.PUBLIC_URL + tour.get_absolute_url(),
            "checked_at": timestamp(tour.checked_at) if tour.checked_at else None,
            "changed_at": timestamp(tour.changed_at),
        }


def write(rows: Iterable[SiteRow | TourRow], form: str, columns: Sequence[str], file: Any) -> None:
    if form == "csv":
        writer = csv.writer(file)
        writer.writerow([f"\ufeff{columns[0]}", *columns[1:]])  # or Excel misreads UTF-8
        writer.writerows([_cell(row[name]) for name in columns] for row in map(_flat, rows))
    elif form == "geojson":
        file.write('{"type": "FeatureCollection", "features": [\n')
        for number, row in enumerate(rows):
            file.write(("," if number else "") + json.dumps(_feature(row)) + "\n")
        file.write("]}\n")
    else:
        for row in rows:
            file.write(json.dumps(row) + "\n")


def _site_row(site: Site, types: TourTypes, published: list[BriefTour] | None) -> SiteRow:
    decided = decide(site, types)
    return {
        "url": site.url,
        "name": site.prediction.name if hasattr(site, "prediction") else None,
        "status": site.status,
        "reason": site.reason,
        "pages": site.page_count,
        "complete": site.complete,
        "unread_pages": site.unread_pages,
        "rendered": site.rendered,
        "home": site.home or None,
        "found_on": site.found_on or None,
        "duplicate_of": site.duplicate_of.url if site.duplicate_of else None,
        "published": published is not None,
        "is_operator": decided.is_operator,
        "types": [tag["slug"] for tag in decided.types],
        "places": _places(decided.places),
        "tours": _found(site, decided.is_operator) if published is None else published,
    }


def _found(site: Site, is_operator: bool | None) -> list[BriefTour]:
    tours = site_tours(site.pk) if is_operator else []
    return [_brief(x.values) for x in tours if x.state is State.PUBLISHED]


def _brief(tour: Mapping[str, Any]) -> BriefTour:
    return cast(BriefTour, {key: tour.get(key) or None for key in _TOUR_KEYS})


def _places(tags: list[PlaceRecord]) -> list[PlaceRow]:
    return [
        PlaceRow(name=x["name"], country=x["country"], lat=x["lat"], lon=x["lon"]) for x in tags
    ]


def _flat(row: SiteRow | TourRow) -> dict[str, object]:
    main: Mapping[str, object] = row["places"][0] if row["places"] else {}
    return {
        **row,
        **{column: main.get(key) for column, key in zip(_MAIN_PLACE, _PLACE_KEYS, strict=True)},
        "types": "; ".join(row["types"]),
        "places": "; ".join(place["name"] for place in row["places"]),
        "tours": len(cast(SiteRow, row).get("tours", [])),
    }


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return guarded(value) if isinstance(value, str) else value


def _feature(row: SiteRow | TourRow) -> dict[str, object]:
    points = [{"type": "Point", "coordinates": [x["lon"], x["lat"]]} for x in row["places"]]
    return {"type": "Feature", "geometry": points[0] if points else None, "properties": row}
