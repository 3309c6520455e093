"""Small helpers for the public pages."""

import json
from functools import cache
from html import escape
from typing import Any

from django import template
from django.conf import settings
from django.core.paginator import Page
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from catalog import addresses, formats
from catalog.search.facets import Choice
from catalog.views import icons
from travelsite.core.geo import country_name

register = template.Library()
register.filter(formats.counted)
register.filter("country_name", lambda code: country_name(code))
register.filter(formats.language_name)
register.filter(formats.place_text)
register.filter(formats.shortened)
register.simple_tag(addresses.search_url)
register.simple_tag(icons.type_icon)

_SCRIPT_ESCAPES = {ord(x): f"\\u{ord(x):04x}" for x in "<>&"}


@register.simple_tag(name="asset")
@cache
def asset(path: str) -> str:
    return static(path)


@register.simple_tag(name="icon")
def icon_tag(name: str) -> SafeString:
    return icons.icon(name)


@register.simple_tag(name="path")
def path_tag(name: str, *arguments: object) -> str:
    return addresses.route(name, *arguments)


@register.simple_tag
def choice_boxes(name: str, control: str, choices: list[Choice]) -> SafeString:
    """A filter's choices. There are dozens on a page, too many for the template engine."""
    boxes = (
        f'<label><input type="{control}" name="{name}" value="{escape(x.value)}"'
        f"{' checked' * x.is_chosen}><span>{escape(x.label)}</span>"
        f"<small>{x.count:,}</small></label>"
        for x in choices
    )
    return mark_safe("\n".join(boxes))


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
