"""The card of a tour or an operator.

A page has dozens. Read as plain rows and written without the template engine, they cost a sixth.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from django.conf import settings
from django.db.models import F, QuerySet, Value
from django.utils.safestring import SafeString, mark_safe

from catalog.addresses import entry_path, route
from catalog.formats import counted, duration_text, place_text, price_text, price_unit, shortened
from catalog.models import Listing, Tour
from catalog.views.icons import icon, type_icon
from classifier.tour_types import TourTypes
from travelsite.core.prepared import Prepared

_PATTERNS = 6  # that the style sheet has for a card without a picture
_LONGEST_SUMMARY = 160
_SHARED = (
    *("pk", "name", "summary", "language", "types", "price", "currency", "price_per"),
    *("thumbnail", "thumbnail__is_ready", "place__name", "place__country"),
)


@dataclass
class Card:
    key: int
    name: str
    summary: str
    language: str
    picture: str | None
    type_slug: str
    type_name: str
    place: str
    distance: str
    operator: str  # of a tour
    extent: str  # a tour's duration, or an operator's number of tours
    price: str
    price_unit: str
    is_close_match: bool

    @property
    def cover(self) -> SafeString:
        image = f'<img src="{self.picture}" alt="" loading="lazy" width="640" height="427">'
        shown = image if self.picture else type_icon(self.type_slug)
        return mark_safe(f'<div class="cover pattern-{abs(self.key) % _PATTERNS}">{shown}</div>')

    @property
    def html(self) -> SafeString:
        is_tour, crawled = self.key > 0, f'dir="auto" lang="{escape(self.language)}"'
        href, kind = entry_path(self.key, self.name), escape(self.type_slug)
        where = " · ".join(filter(None, [self.place, self.distance]))
        summary = shortened(self.summary, _LONGEST_SUMMARY)
        extent = self.extent and icon("clock" if is_tour else "compass") + self.extent
        price = self.price and f"from <b>{escape(self.price)}</b> {self.price_unit}"
        parts = [
            f'<li class="card type-{kind}{"" if is_tour else " is-operator"}">',
            f'{self.cover}<div class="card-body">',
            f'<h3><a href="{escape(href)}" {crawled}>{escape(self.name)}</a></h3>',
            self.type_name and f'<p class="badge">{type_icon(kind)}{escape(self.type_name)}</p>',
            where and f'<p class="where">{escape(where)}</p>',
            summary and f'<p class="summary" {crawled}>{escape(summary)}</p>',
            self.operator and f'<p class="by">by <bdi>{escape(self.operator)}</bdi></p>',
            f'<p class="facts"><span>{extent or ("" if is_tour else "Tours on their website")}',
            f"</span><span>{price or ('Ask for the price' if is_tour else '')}</span></p>",
            "</div></li>",
        ]
        return mark_safe("\n".join(parts))


def cards(
    keys: Sequence[int],
    types: TourTypes,
    km: Mapping[int, float] | None = None,
    close_matches: Collection[int] = (),
) -> list[Card]:
    """In the order of the keys. One that was withdrawn a moment ago is left out."""
    found = {row[0]: row for row in _tours([key for key in keys if key > 0])}
    found |= {-row[0]: row for row in _operators([-key for key in keys if key < 0])}
    return [
        _card(key, found[key], types, (km or {}).get(key, 0), key in close_matches)
        for key in keys
        if key in found
    ]


def _card(key: int, row: Sequence[Any], types: TourTypes, km: float, is_close: bool) -> Card:
    _, name, summary, language, slugs, price, currency, per, picture, is_ready, *rest = row
    place, country, operator, size = rest
    kind = next(filter(None, map(types.find, slugs.split())), None)
    return Card(
        key=key,
        name=name,
        summary=summary,
        language=language,
        picture=route("thumbnail", picture) if is_ready and settings.THUMBNAILS else None,
        type_slug=kind.slug if kind else "",
        type_name=kind.name if kind else "",
        place=place_text(place, country) if place else "",
        distance=f"{km:,.0f} km" if km >= 2 else "",
        operator=operator,
        extent=(duration_text(size) if key > 0 else counted(size, "tour")) if size else "",
        price=price_text(price, currency) if price else "",
        price_unit=price_unit(per),
        is_close_match=is_close,
    )


@Prepared
def _tours(numbers: list[int]) -> QuerySet[Tour, Any]:
    rows = Tour.objects.values_list(*_SHARED, "listing__name", "duration_minutes")
    return rows.filter(pk__in=numbers)


@Prepared
def _operators(numbers: list[int]) -> QuerySet[Listing, Any]:
    return Listing.objects.values_list(*_SHARED, Value(""), F("tour_count")).filter(pk__in=numbers)
