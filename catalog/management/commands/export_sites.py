from typing import Any

from classifier.decided import decide
from classifier.tour_types import TourTypes
from crawler.models import Site
from travelsite.core.commands import ProductCommand

_PLACE_KEYS = ("name", "country", "lat", "lon")
_TOUR_KEYS = ("name", "url", "price", "currency", "duration_minutes")


class Command(ProductCommand):
    help = "Print every site, published or not, as one JSON object a line."

    def handle(self, **options: Any) -> None:
        types = TourTypes()
        sites = Site.objects.select_related("label", "prediction", "listing", "duplicate_of")
        self.write_json_lines(_line(site, types) for site in sites.order_by("pk").iterator(500))


def _line(site: Site, types: TourTypes) -> dict[str, Any]:
    decided = decide(site, types)
    return {
        "url": site.url,
        "status": site.status,
        "reason": site.reason,
        "pages": site.page_count,
        "home": site.home or None,
        "found_on": site.found_on or None,
        "duplicate_of": site.duplicate_of.url if site.duplicate_of else None,
        "published": hasattr(site, "listing"),
        "is_operator": decided.is_operator,
        "types": [tag["slug"] for tag in decided.types],
        "places": [{key: place[key] for key in _PLACE_KEYS} for place in decided.places],
        "tours": [{key: tour[key] for key in _TOUR_KEYS} for tour in decided.tours],
    }
