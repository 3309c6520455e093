"""Operators and tours as the API gives them."""

from typing import Any

from catalog.feeds import schemas
from catalog.feeds.times import timestamp
from catalog.models import Listing, Tour
from classifier.records import Attribution
from classifier.tour_types import TourTypes


def tour_record(tour: Tour, types: TourTypes, origin: str, km: float | None = None) -> schemas.Tour:
    """`origin` is what the directory's own addresses begin with."""
    return schemas.Tour(
        **_shared_fields(tour, types, origin, km),
        duration_minutes=tour.duration_minutes,
        picture=tour.picture or None,
        booking_url=tour.booking_url or None,
        booking_provider=tour.booking_provider or None,
        meeting_point=tour.meeting_point or None,
        group_size=tour.group_size,
        excerpt=tour.excerpt,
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
        complete=listing.site.complete,
        unread_pages=listing.site.unread_pages,
        rendered=listing.site.rendered,
    )


def type_tags(entry: Listing | Tour, types: TourTypes) -> list[schemas.TypeTag]:
    return [
        schemas.TypeTag(slug=kind.slug, name=kind.name, **vars(source_of(tag)))
        for tag in entry.tags["types"]
        if (kind := types.find(tag["slug"]))
    ]


def place_tags(entry: Listing | Tour) -> list[schemas.PlaceTag]:
    return [schemas.PlaceTag(**tag | vars(source_of(tag))) for tag in entry.tags["places"]]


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
        "price_per": entry.price_per or None,
        "corrected": entry.tags.get("corrected", []),
        "types": type_tags(entry, types),
        "places": place_tags(entry),
        "checked_at": entry.checked_at and timestamp(entry.checked_at),
        "changed_at": timestamp(entry.changed_at),
        "distance_km": None if km is None else round(km, 1),
    }
