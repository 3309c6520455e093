"""Small helpers for the public pages."""

import json
import re
from collections.abc import Callable
from html import escape
from typing import Any

from django import template
from django.conf import settings
from django.core.paginator import Page
from django.template.base import Node, Parser, TextNode, Token
from django.templatetags.static import static
from django.utils.html import conditional_escape, format_html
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
_QUOTED_ARGUMENT = re.compile(r"""\w+ ["']([^"']+)["']""")


def _fixed_tag(name: str, function: Callable[..., str]) -> None:
    """A simple tag that becomes plain text in the loaded template if its one argument is quoted."""
    register.simple_tag(function, name=name)
    as_usual: Callable[[Parser, Token], Node] = register.tags[name]

    def node(parser: Parser, token: Token) -> Node:
        if quoted := _QUOTED_ARGUMENT.fullmatch(token.contents):
            return TextNode(conditional_escape(function(quoted[1])))
        return as_usual(parser, token)

    register.tag(name, node)


_fixed_tag("asset", static)
_fixed_tag("icon", icons.icon)
_fixed_tag("path", addresses.route)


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
