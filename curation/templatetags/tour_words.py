"""A tour's fields and values in curators' words."""

from django import template
from django.template import Context

from catalog.formats import duration_text
from classifier.tour_types import TourTypes

register = template.Library()

_LONGEST_VALUE = 120


@register.filter
def field_title(field: str) -> str:
    return field.removesuffix("_minutes").replace("url", "link").replace("_", " ").capitalize()


@register.simple_tag(takes_context=True)
def field_text(context: Context, field: str, value: object) -> str:
    return value_text(field, value, context["tour_types"]) or "none"


def value_text(field: str, value: object, types: TourTypes) -> str:
    if field == "duration_minutes" and isinstance(value, int):
        return duration_text(value)
    if isinstance(value, float):
        return f"{value:,.2f}".removesuffix(".00")
    if isinstance(value, dict):
        parts = [value["name"]] if field == "place" else value.values()
        value = [x for part in parts for x in (part if isinstance(part, list) else [part])]
    if isinstance(value, list):
        names = (x["name"] if field == "places" else x for x in value)
        value = "; ".join(map(types.name, names) if field == "types" else names)
    text = str(value or "")
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 1]}…"
