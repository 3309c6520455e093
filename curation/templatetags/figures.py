from django import template

from catalog.formats import duration_text
from classifier.tour_types import TourTypes

register = template.Library()
register.filter("as_duration", duration_text)


@register.filter
def percent(share: float, decimals: int = 0) -> str:
    return f"{share:.{decimals}%}"


@register.filter
def type_name(slug: str, types: TourTypes) -> str:
    return types.name(slug)
