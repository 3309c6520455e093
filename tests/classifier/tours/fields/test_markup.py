import json

import pytest

from classifier.documents import DocumentPage
from classifier.tours.fields.markup import marked_tours

OFFER = {"@type": "Offer", "price": "68", "priceCurrency": "EUR"}
TRIP = {"@type": "TouristTrip", "name": "Cave Tour", "offers": OFFER}


def offered(markup):
    text = markup if isinstance(markup, str) else json.dumps(markup)
    html = (
        text if text.startswith("<div") else f'<script type="application/ld+json">{text}</script>'
    )
    page = DocumentPage("https://a.example/", html=html.encode())
    return [(tour.name, tour.price, tour.currency) for tour in marked_tours(page)]


def specified(*terms):
    specifications = [{"priceCurrency": "EUR"} | x for x in terms]
    return TRIP | {"offers": {"@type": "Offer", "priceSpecification": specifications}}


@pytest.mark.parametrize(
    "markup",
    [
        TRIP,
        json.dumps(TRIP) + ";",
        json.dumps(TRIP)[:-2] + ",},}",
        f"//<![CDATA[\n{json.dumps(TRIP)}\n//]]>",
        json.dumps(TRIP)[:-1] + ', // a note\n "url": "https://a.example/cave"}',
        TRIP | {"@type": "schema:TouristTrip"},
        {"@type": "schema:Trip", "schema:name": "Cave Tour", "schema:offers": OFFER},
        TRIP | {"@type": ["Thing", "https://schema.org/Product"]},
        TRIP | {"offers": OFFER | {"price": 68.0000000000001}},
        TRIP | {"offers": OFFER | {"price": "68,00 €"}},
        TRIP | {"offers": [OFFER | {"name": "Child", "price": 30}, OFFER | {"name": "Adult"}]},
        TRIP | {"offers": {"@type": "AggregateOffer", "offers": [OFFER | {"price": 90}, OFFER]}},
        {"@graph": [OFFER | {"@id": "#o"}, TRIP | {"offers": {"@id": "#o"}}]},
        OFFER | {"itemOffered": {"@type": "Service", "name": "Cave Tour"}},
        specified({"price": 50, "priceType": "https://schema.org/ListPrice"}, {"price": 68}),
        '<div itemscope itemtype="http://schema.org/Product"><h2 itemprop="name">Cave Tour</h2>'
        '<p itemprop="offers" itemscope itemtype="http://schema.org/Offer">'
        '<b itemprop="price">68</b><meta itemprop="priceCurrency" content="EUR"></p></div>',
    ],
)
def test_spellings_of_one_offer(markup):
    assert offered(markup) == [("Cave Tour", 68, "EUR")]


@pytest.mark.parametrize(
    ("figure", "currency", "price"), [("54.918", "EUR", 54.918), ("150.000", "IDR", 150000)]
)
def test_a_point_is_decimal_unless_no_tour_is_so_cheap(figure, currency, price):
    trip = TRIP | {"offers": {"price": figure, "priceCurrency": currency}}
    assert offered(trip) == [("Cave Tour", price, currency)]


def test_a_cancelled_event_is_not_offered():
    event = TRIP | {"@type": "SportsEvent"}
    assert offered(event)
    assert not offered(event | {"eventStatus": "https://schema.org/EventCancelled"})
