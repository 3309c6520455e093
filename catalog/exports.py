"""Sites and tours as JSON lines, CSV or GeoJSON."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.conf import settings
from django.db.models import F

from catalog import entries
from catalog.models import Json, Listing, Tour
from catalog.records import timestamp
from classifier.decided import decide
from classifier.label_files.cells import guarded
from classifier.tour_types import TourTypes
from crawler.models import Site
from travelsite.core.batches import batches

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


def site_rows() -> Iterator[Json]:
    """Every site. A published one has its tours as corrected, any other as they were found."""
    types = TourTypes()
    sites = Site.objects.select_related("label", "prediction", "duplicate_of").order_by("pk")
    for batch in batches(sites.iterator(500), 500):
        listed = Listing.objects.filter(site__in=batch).values_list("pk", flat=True)
        published: dict[int, list[Json]] = {pk: [] for pk in listed}
        tours = Tour.objects.filter(listing__in=published).order_by("pk")
        for tour in tours.values("listing", *_TOUR_KEYS):
            published[tour["listing"]].append(dict(tour, currency=tour["currency"] or None))
        for site in batch:
            yield _site_row(site, types, published.get(site.pk))


def tour_rows() -> Iterator[Json]:
    """Every published tour."""
    found = entries.tours().annotate(site_url=F("listing__site__url")).order_by("pk")
    for tour in found.iterator(1000):
        yield {
            "id": tour.pk,
            **{key: getattr(tour, key) or None for key in _TOUR_KEYS},
            "operator": tour.listing.name,
            "site": tour.site_url,
            "types": tour.type_slugs,
            "places": _places(tour.tags["places"]),
            "language": tour.language or None,
            "summary": tour.summary,
            "picture": tour.picture or None,
            "page": settings.PUBLIC_URL + tour.get_absolute_url(),
            "checked_at": tour.checked_at and timestamp(tour.checked_at),
            "changed_at": timestamp(tour.changed_at),
        }


def write(rows: Iterable[Json], form: str, columns: Sequence[str], file: Any) -> None:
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


def _site_row(site: Site, types: TourTypes, published: list[Json] | None) -> Json:
    decided = decide(site, types)
    tours = decided.tours if published is None else published
    return {
        "url": site.url,
        "name": site.prediction.name if hasattr(site, "prediction") else None,
        "status": site.status,
        "reason": site.reason,
        "pages": site.page_count,
        "home": site.home or None,
        "found_on": site.found_on or None,
        "duplicate_of": site.duplicate_of.url if site.duplicate_of else None,
        "published": published is not None,
        "is_operator": decided.is_operator,
        "types": [tag["slug"] for tag in decided.types],
        "places": _places(decided.places),
        "tours": [{key: tour[key] for key in _TOUR_KEYS} for tour in tours],
    }


def _places(tags: list[Json]) -> list[Json]:
    return [{key: tag.get(key) for key in _PLACE_KEYS} for tag in tags]


def _flat(row: Json) -> Json:
    main = row["places"][0] if row["places"] else {}
    return row | {
        **{column: main.get(key) for column, key in zip(_MAIN_PLACE, _PLACE_KEYS, strict=True)},
        "types": "; ".join(row["types"]),
        "places": "; ".join(place["name"] for place in row["places"]),
        "tours": len(row.get("tours", [])),
    }


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return guarded(value) if isinstance(value, str) else value


def _feature(row: Json) -> Json:
    points = [{"type": "Point", "coordinates": [x["lon"], x["lat"]]} for x in row["places"]]
    return {"type": "Feature", "geometry": points[0] if points else None, "properties": row}
