"""Operators and tours as plain data, for the API and the exports."""

from datetime import UTC, datetime

from catalog.models import Json, Listing, Tour
from classifier.tour_types import TourTypes


def record(entry: Listing | Tour, types: TourTypes, origin: str) -> Json:
    """`origin` is what the directory's own addresses begin with."""
    common = {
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
    }
    if isinstance(entry, Listing):
        return common | {
            "tour_count": entry.tour_count,
            "verdict": source_of(entry.tags["verdict"]),
        }
    return common | {
        "duration_minutes": entry.duration_minutes,
        "picture": entry.picture or None,
        "corrected": entry.tags["corrected"],
        "operator_id": entry.listing_id,
        "operator_name": entry.listing.name,
    }


def type_tags(entry: Listing | Tour, types: TourTypes) -> list[Json]:
    named = ((types.find(tag["slug"]), tag) for tag in entry.tags["types"])
    return [{"slug": kind.slug, "name": kind.name} | source_of(tag) for kind, tag in named if kind]


def place_tags(entry: Listing | Tour) -> list[Json]:
    keys = ("name", "country", "lat", "lon", "level", "path")
    return [{key: tag.get(key) for key in keys} | source_of(tag) for tag in entry.tags["places"]]


def timestamp(moment: datetime) -> str:
    """With microseconds, so that it can be handed back as `changed_since`."""
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def source_of(tag: Json) -> Json:
    confidence, evidence = tag.get("confidence"), tag.get("evidence")
    if evidence and not evidence.get("page", "").startswith(("http://", "https://")):
        evidence = evidence | {"page": ""}
    return {
        "by": tag["by"],
        "confidence": confidence and round(confidence, 3),
        "evidence": evidence,
        "inherited": tag.get("inherited", False),
    }
