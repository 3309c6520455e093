from django import template
from django.template import Context

from catalog.formats import duration_text
from classifier.tour_types import TourTypes

register = template.Library()
register.filter("as_duration", duration_text)


@register.filter
def percent(share: float, decimals: int = 0) -> str:
    return f"{share:.{decimals}%}"


@register.simple_tag(takes_context=True)
def type_names(context: Context, slugs: list[str] | str) -> str:
    """Curators never see slugs."""
    types: TourTypes = context["tour_types"]
    return ", ".join(dict.fromkeys(map(types.name, [slugs] if isinstance(slugs, str) else slugs)))
