"""Small helpers for the public pages."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from django import template
from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.paginator import Page
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from catalog import addresses, formats
from travelsite.core.geo import country_name

register = template.Library()
register.filter(formats.counted)
register.filter("country_name", lambda code: country_name(code))
register.filter(formats.language_name)
register.filter(formats.place_text)
register.simple_tag(addresses.search_url)

_TYPE_ICONS = {
    "cruise": "ship",
    "sailing": "sailboat",
    "hiking": "mountain",
    "cycling": "bike",
    "culinary": "utensils",
    "golf": "land-plot",
    "wildlife": "paw-print",
    "cultural": "landmark",
    "water": "kayak",
    "fishing": "fish",
    "winter": "snowflake",
    "air": "balloon",
    "overland": "car-front",
    "wellness": "flower-2",
}
_SCRIPT_ESCAPES = {ord(x): f"\\u{ord(x):04x}" for x in "<>&"}


@register.simple_tag
def icon(name: str) -> SafeString:
    return _icon(name)


@register.simple_tag
def type_icon(slug: str) -> SafeString:
    return _icon(_TYPE_ICONS.get(slug, "compass"))


@register.simple_tag(takes_context=True)
def origin(context: dict[str, Any]) -> str:
    return addresses.origin(context["request"])


@register.simple_tag
def json_ld(markup: dict[str, Any]) -> SafeString:
    """Escaped so that crawled text cannot close the element."""
    text = json.dumps(markup).translate(_SCRIPT_ESCAPES)
    return format_html('<script type="application/ld+json">{}</script>', mark_safe(text))


@register.simple_tag
def map_tiles() -> SafeString:
    return format_html('data-tiles="{}" data-credit="{}"', settings.MAP_TILES, settings.MAP_CREDIT)


@register.filter
def page_numbers(page: Page[int]) -> list[Any]:
    return list(page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1))


@register.filter
def percent(share: float) -> str:
    """Never 100%: a model is not certain."""
    return f"{min(share, 0.99):.0%}"


@cache
def _icon(name: str) -> SafeString:
    drawing = Path(str(finders.find(f"vendor/lucide/{name}.svg"))).read_text("utf-8")
    shapes = "".join(re.findall(r"<(?!svg)\w[^>]*/>", drawing))
    return mark_safe(f'<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">{shapes}</svg>')
