"""Whole model-written sites: markup, tour pages, merging and limits."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.documents import Document
from classifier.tours.extract import MAX_TOURS, extract_tours
from tests.classifier.tours.support import (
    ABOUT,
    SITE,
    TOUR_PAGE,
    card,
    json_ld,
    page,
    priced,
    tours_of,
)

TRIP = {"@type": "TouristTrip", "name": "Blue Morning"}


def test_json_ld_gives_every_field_despite_a_broken_block():
    fares = [
        {"@type": "Offer", "name": "Adult", "price": "89.00", "priceCurrency": "EUR"},
        {"@type": "Offer", "name": "Child", "price": 40, "priceCurrency": "EUR"},
    ]
    trip = TRIP | {"description": "Calm &amp; <b>clear</b>", "duration": "PT2H30M", "url": "/blue"}
    trip |= {"image": [{"@type": "ImageObject", "url": "/blue.jpg"}], "offers": fares}
    broken = '<script type="application/ld+json">{"@type": </script>'
    [tour] = tours_of(page(broken + json_ld({"@graph": [trip]})))
    assert (tour.name, tour.url, tour.summary) == ("Blue Morning", SITE + "blue", "Calm & clear")
    assert (tour.price, tour.currency, tour.duration_minutes) == (89, "EUR", 150)
    assert tour.picture == SITE + "blue.jpg"


def test_microdata():
    html = """<div itemscope itemtype="https://schema.org/Product"><b itemprop=name>Cave tour</b>
        <div itemprop=offers itemscope itemtype="https://schema.org/Offer">
        <meta itemprop=price content=35><meta itemprop=priceCurrency content=GBP></div></div>"""
    assert [(x.name, x.price, x.currency) for x in tours_of(page(html))] == [
        ("Cave tour", 35, "GBP")
    ]


def test_a_marked_up_product_need_not_be_a_tour():
    mug = {"@type": "Product", "name": "Blue mug", "offers": {"price": 9, "priceCurrency": "USD"}}
    assert tours_of(page(json_ld(mug))) == []


def test_a_page_about_one_tour():
    related = "<h2>Related tours</h2>" + card("Reef trip", 20, "/a") + card("Cave trip", 30, "/b")
    found = tours_of(page("<h1>Welcome</h1>"), page(TOUR_PAGE + related, "sunset"))
    assert priced(found) == {"Sunset kayak tour": 89, "Reef trip": 20, "Cave trip": 30}
    tour = next(tour for tour in found if tour.price == 89)
    assert (tour.url, tour.picture) == (SITE + "sunset", SITE + "sunset.jpg")
    assert (tour.summary, tour.duration_minutes) == (ABOUT, 180)


def test_a_site_with_one_tour_on_its_home_page():
    assert priced(tours_of(page(TOUR_PAGE))) == {"Sunset kayak tour": 89}


def test_one_tour_on_three_pages_is_one_tour():
    home = page(card("Sunset paddle", 89, "/sunset"))
    prices = page("<table><tr><td>Sunset Kayak Tour</td><td>$89</td></tr></table>", "prices")
    [tour] = tours_of(home, prices, page(TOUR_PAGE, "sunset"))
    assert (tour.name, tour.url, tour.price) == ("Sunset paddle", SITE + "sunset", 89)


def test_tours_that_share_a_link_stay_apart():
    html = card("Reef trip", 20, "/all") + card("Cave trip", 30, "/all")
    assert priced(tours_of(page(html))) == {"Reef trip": 20, "Cave trip": 30}


def test_pages_that_disagree_give_no_price():
    found = tours_of(
        page(card("Reef trip", 20)), page("<h1>Our tours</h1>" + card("Reef trip", 25), "list")
    )
    assert priced(found) == {"Reef trip": None}


@pytest.mark.parametrize("folder", ["es/", "el/", "pt-br/"])
def test_a_translation_does_not_double_the_tours(folder):
    english = "".join(card(f"{place} trip", 20) for place in ("Reef", "Cave", "Bay"))
    spanish = "".join(card(f"Paseo {place}", 20) for place in ("arrecife", "cueva", "bahía"))
    assert len(tours_of(page(english), page(spanish, folder))) == 3


@pytest.mark.parametrize("path", ["blog/sunset", "2024/05/sunset", "terms"])
def test_posts_and_legal_pages_hold_no_tours(path):
    assert tours_of(page("<h1>Welcome</h1>"), page(TOUR_PAGE, path)) == []


def test_addresses_are_http_or_https():
    trip = TRIP | {"url": "javascript:alert(1)", "image": "data:image/png;base64,AAAA"}
    html = '<h3><a href="javascript:go()">Reef trip</a></h3><img src="file:///a.jpg"><p>$20</p>'
    found = tours_of(page(f"{json_ld(trip)}<div>{html}</div>"))
    assert [(tour.url, tour.picture) for tour in found] == [(SITE, "")] * 2


def test_limits():
    many = "".join(card(f"Reef trip {n}", 20 + n) for n in range(1000))
    assert len(tours_of(page(many))) == MAX_TOURS
    huge = {"description": "Very calm. " * 500, "duration": "P999D"}
    huge |= {"offers": {"price": 10**12, "priceCurrency": "USD"}}
    [tour] = tours_of(page(json_ld([TRIP | huge, TRIP | {"name": "Long trip " * 30}])))
    assert len(tour.summary) <= 400
    assert (tour.price, tour.duration_minutes) == (None, None)


def test_the_shared_tree_is_left_as_it_was():
    home = page(TOUR_PAGE + card("Reef trip", 20))
    before = home.tree.html
    assert tours_of(home)
    assert home.tree.html == before


def test_a_loose_text_has_no_tours():
    assert extract_tours(Document.from_text("Reef trip, $20"), None) == []


KEYS = st.sampled_from(["name", "offers", "price", "priceCurrency", "image", "url", "duration"])
VALUES = st.recursive(
    st.none() | st.floats() | st.integers() | st.sampled_from(["Reef trip", "USD", "\ud800", "\0"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)
SCRAPS = st.sampled_from(
    [
        *("<h1>", "<h3>", "</h3>", "<div>", "</div>", "<table><tr><td>", "<td>", "<tr>", "<li>"),
        *("<a href=/a>", "<img src>", "<p class=title>", "<del>", "<i itemscope itemprop=name>"),
        *("Reef trip", "Our tours", "$", "20", "1.2.3", " €", "2 days", "Day 1", " ", "円", "٣"),
    ]
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.dictionaries(KEYS, VALUES), st.lists(SCRAPS, max_size=40).map("".join))
def test_any_input_gives_storable_tours(item, html):
    for tour in tours_of(page(json_ld(TRIP | item) + html), page(html, "a")):
        assert 0 < len(tour.name) <= 200
        assert b"\0" not in (tour.name + tour.summary).encode()
        assert tour.url.startswith("https://")
        assert (tour.price is None) == (tour.currency is None)
