"""What a card says of a tour or an operator."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from catalog.formats import counted, duration_text, place_text, price_text
from catalog.models import Listing, Tour
from classifier.tour_types import TourTypes

_PATTERNS = 6  # that the style sheet has for a card without a picture


@dataclass
class Card:
    href: str
    name: str
    summary: str
    language: str
    picture: str | None
    pattern: int
    type_slug: str
    type_name: str
    place: str
    distance: str
    operator: str  # of a tour
    extent: str  # a tour's duration, or an operator's number of tours
    price: str


def cards(
    entries: Iterable[Listing | Tour], types: TourTypes, km: Mapping[int, float] | None = None
) -> list[Card]:
    return [card(entry, types, (km or {}).get(entry.key, 0)) for entry in entries]


def card(entry: Listing | Tour, types: TourTypes, km: float = 0) -> Card:
    kind = next(filter(None, map(types.find, entry.type_slugs)), None)
    if isinstance(entry, Tour):
        operator = entry.listing.name
        extent = duration_text(entry.duration_minutes) if entry.duration_minutes else ""
    else:
        operator, extent = "", counted(entry.tour_count, "tour") if entry.tour_count else ""
    return Card(
        href=entry.get_absolute_url(),
        name=entry.name,
        summary=entry.summary,
        language=entry.language,
        picture=entry.thumbnail_url,
        pattern=entry.pk % _PATTERNS,
        type_slug=kind.slug if kind else "",
        type_name=kind.name if kind else "",
        place=place_text(entry.place.name, entry.place.country) if entry.place else "",
        distance=f"{km:,.0f} km" if km >= 2 else "",
        operator=operator,
        extent=extent,
        price=price_text(entry.price, entry.currency) if entry.price else "",
    )
