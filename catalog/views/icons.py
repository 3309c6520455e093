"""Icons, as markup within the page."""

import re
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.utils.safestring import SafeString, mark_safe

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


@cache
def icon(name: str) -> SafeString:
    drawing = Path(str(finders.find(f"vendor/lucide/{name}.svg"))).read_text("utf-8")
    shapes = "".join(re.findall(r"<(?!svg)\w[^>]*/>", drawing))
    return mark_safe(f'<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">{shapes}</svg>')


def type_icon(slug: str) -> SafeString:
    return icon(_TYPE_ICONS.get(slug, "compass"))
