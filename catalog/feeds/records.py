"""Operators and tours as the API gives them."""

from datetime import UTC, datetime
from typing import Any

from catalog.feeds import schemas
from catalog.models import Listing, Tour
from classifier.records import Attribution
from classifier.tour_types import TourTypes


def tour_record(tour: Tour, types: TourTypes, origin: str, km: float | None = None) -> schemas.Tour:
    """`origin` is what the directory's own addresses begin with."""
    return schemas.Tour(
        **_shared_fields(tour, types, origin, km),
        duration_minutes=tour.duration_minutes,
        picture=tour.picture or None,
        corrected=tour.tags["corrected"],
        operator_id=tour.listing_id,
        operator_name=tour.listing.name,
    )


def operator_record(
    listing: Listing, types: TourTypes, origin: str, km: float | None = None
) -> schemas.Operator:
    return schemas.Operator(
        **_shared_fields(listing, types, origin, km),
        tour_count=listing.tour_count,
        verdict=source_of(listing.tags["verdict"]),
    )


def type_tags(entry: Listing | Tour, types: TourTypes) -> list[schemas.TypeTag]:
    return [
        schemas.TypeTag(slug=kind.slug, name=kind.name, **vars(source_of(tag)))
        for tag in entry.tags["types"]
        if (kind := types.find(tag["slug"]))
    ]


def place_tags(entry: Listing | Tour) -> list[schemas.PlaceTag]:
    return [schemas.PlaceTag(**tag | vars(source_of(tag))) for tag in entry.tags["places"]]


def timestamp(moment: datetime) -> str:
    """With microseconds, so that it can be handed back as `changed_since`."""
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def source_of(tag: Attribution) -> schemas.Source:
    confidence, evidence = tag.get("confidence"), tag.get("evidence")
    if evidence and not evidence.get("page", "").startswith(("http://", "https://")):
        evidence = evidence | {"page": ""}
    return schemas.Source(
        by=tag["by"],
        less_trusted=tag.get("less_trusted", False),
        confidence=confidence and round(confidence, 3),
        evidence=schemas.Evidence(**evidence) if evidence else None,
        inherited=tag.get("inherited", False),
    )


def _shared_fields(
    entry: Listing | Tour, types: TourTypes, origin: str, km: float | None
) -> dict[str, Any]:
    return {
        "id": entry.pk,
        "name": entry.name,
        "url": entry.url,
        "page": origin + entry.get_absolute_url(),
        "summary": entry.summary,
        "language": entry.language or None,
        "thumbnail": entry.thumbnail_url and origin + entry.thumbnail_url,
        "price": entry.price,
        "currency": entry.currency or None,
        "types": type_tags(entry, types),
        "places": place_tags(entry),
        "checked_at": entry.checked_at and timestamp(entry.checked_at),
        "changed_at": timestamp(entry.changed_at),
        "distance_km": None if km is None else round(km, 1),
    }
