from django import template

from catalog.wording import duration_text

register = template.Library()
register.filter("as_duration", duration_text)


@register.filter
def percent(share: float, decimals: int = 0) -> str:
    return f"{share:.{decimals}%}"
