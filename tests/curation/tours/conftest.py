import pytest

from catalog.models import Tour
from crawler.models import Page
from crawler.outcomes import pack
from tests.catalog.conftest import operator  # noqa: F401
from tests.catalog.samples import tour

LIST = "https://site-0.example/tours"
HTML = (
    "<title>Tours</title><h1>Our tours</h1>"
    "<div><h2>Sunset kayak</h2><p>3 hours, NOK 890 per person</p></div>"
    "<div><h2>Glacier hike</h2><p>Walk on blue ice with a guide.</p>"
    "<p>Duration: 5 hours. Price: NOK 1450 per person</p></div>"
)


def listed(name, position, *values, **more):
    return tour(name, *values, page=LIST, position=position, **{"design": "card"} | more)


TOURS = [
    listed("Sunset kayak", 0, 890, "NOK", 180),
    listed("Kayak at sunset", 1, design="teaser", summary="Calm water."),
    listed("Gift card", 2, design="shop"),
    listed("Dry bag", 3, design="shop"),
    listed("Wool hat", 4, design="shop"),
    listed("Øygarden <img src=x onerror=alert(1)>", 5, score=0.45, is_doubtful=True),
]


@pytest.fixture
def site(operator):  # noqa: F811
    site = operator("Fjord Paddlers", TOURS)
    text = "Our tours\nSunset kayak\n3 hours, NOK 890 per person\nGlacier hike\nWalk on blue ice."
    for position, url in enumerate([site.url, LIST]):
        Page.objects.create(
            site=site,
            position=position,
            url=url,
            title="Tours",
            text=text,
            html=pack(HTML.encode()),
        )
    return site


def published():
    return dict(Tour.objects.order_by("pk").values_list("name", "pk"))
