"""Whole model-written sites: markup, tour pages, merging and limits."""

import random
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.documents import Document
from classifier.tours.extract import extract_tours, find_tours
from classifier.tours.fields.values import SiteValues
from tests.classifier.tours.support import (
    ABOUT,
    HOME,
    SITE,
    TEXT,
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


def test_a_site_with_one_tour_on_its_home_page():
    assert priced(tours_of(page(TOUR_PAGE))) == {"Sunset kayak tour": 89}


def test_tours_that_share_a_link_stay_apart():
    html = card("Reef trip", 20, "/all") + card("Cave trip", 30, "/all")
    assert priced(tours_of(page(html))) == {"Reef trip": 20, "Cave trip": 30}


@pytest.mark.parametrize("folder", ["es/", "el/", "pt-br/"])
def test_a_translation_does_not_double_the_tours(folder):
    english = "".join(card(f"{place} trip", 20) for place in ("Reef", "Cave", "Bay"))
    spanish = "".join(card(f"Paseo {place}", 20) for place in ("arrecife", "cueva", "bahía"))
    assert len(tours_of(page(english), page(spanish, folder))) == 3


@pytest.mark.parametrize("path", ["blog/sunset", "2024/05/sunset", "terms"])
def test_posts_and_legal_pages_hold_no_tours(path):
    assert tours_of(page("<h1>Welcome</h1>"), page(TOUR_PAGE, path)) == []


def own_page(name, price, path, days=2):
    facts = f"<p>Duration: {days} days</p><p>${price} per person</p><h2>Itinerary</h2><p>{TEXT}</p>"
    return page(f"<title>{name} | Paddlers</title><h1>{name}</h1><p>{ABOUT}</p>{facts}", path)


def catalogue(tours):
    """A home page with a card for each name, price and path, and their own pages."""
    cards = "".join(card(name, price, f"/{path}") for name, price, path, *_ in tours)
    return [page(f"{HOME}<h2>Our tours</h2><div>{cards}</div>"), *(own_page(*x) for x in tours)]


def many(count):
    words = [
        a + b + c for a in "BDFGKLMNPR" for b in "aeiou" for c in ("lden", "rrow", "stin", "mber")
    ]
    pairs = ((x, y) for y in ("Lake", "Ridge", "Canyon") for x in words)
    return [(f"{x} {y} trek", 100 + n, f"tours/{x}-{y}".lower()) for n, (x, y) in enumerate(pairs)][
        :count
    ]


def test_a_page_about_one_tour():
    related = "<h2>Related tours</h2>" + card("Reef trip", 20, "/a") + card("Cave trip", 30, "/b")
    found = tours_of(page("<h1>Welcome</h1>"), page(TOUR_PAGE + related, "sunset"))
    assert priced(found) == {"Sunset kayak tour": 89, "Reef trip": 20, "Cave trip": 30}
    tour = next(tour for tour in found if tour.price == 89)
    assert (tour.url, tour.picture) == (SITE + "sunset", SITE + "sunset.jpg")
    assert (tour.summary, tour.duration_minutes) == (ABOUT, 180)


def test_one_tour_on_three_pages_is_one_tour():
    home = page(card("Sunset paddle", 89, "/sunset"))
    prices = page("<table><tr><td>Sunset Kayak Tour</td><td>$89</td></tr></table>", "prices")
    [tour] = tours_of(home, prices, page(TOUR_PAGE, "sunset"))
    assert (tour.name.lower(), tour.url, tour.price) == ("sunset kayak tour", SITE + "sunset", 89)


def test_three_pages_of_one_name_are_three_tours():
    pages = catalogue([("Kerala Tour", 100 * x, f"tours/kerala-{x}", x) for x in (5, 8, 15)])
    assert sorted(x.duration_minutes // 1440 for x in tours_of(*pages)) == [5, 8, 15]


def test_a_category_page_is_no_tour():
    home, *own = catalogue(many(4))
    cards = "".join(card(name, price, f"/{path}") for name, price, path in many(4))
    category = page(f"<h1>Mountain treks</h1><p>{TEXT}</p><div>{cards}</div>", "tours/mountain")
    assert priced(tours_of(home, category, *own)) == {name: price for name, price, _ in many(4)}


def test_the_slogan_over_a_list_is_no_tour():
    home = page(
        f"<h1>Guided kayak tour of the bay</h1><p>{ABOUT}</p>"
        + card("Reef trip", 20)
        + card("Cave trip", 30)
    )
    assert priced(tours_of(home)) == {"Reef trip": 20, "Cave trip": 30}


def test_a_card_leads_to_its_page_before_that_is_read():
    found = tours_of(catalogue(many(3))[0])
    assert [(x.url, x.position, x.list_title) for x in found] == [
        (SITE + path, n, "Our tours") for n, (*_, path) in enumerate(many(3))
    ]


def test_the_routes_of_an_app_are_pages():
    pages = catalogue([(name, price, f"#/{path}") for name, price, path in many(3)])
    assert [x.url for x in tours_of(*pages)] == [x.url for x in pages[1:]]


def test_the_order_of_pages_changes_nothing():
    home, *others = catalogue(many(8))
    assert tours_of(home, *others) == tours_of(home, *random.Random(0).sample(others, 8))


def test_a_doubtful_tour_is_held_back_and_not_dropped():
    texts = (
        f"<div><h3>{x}</h3><p>{TEXT}</p></div>" for x in ("Misty Lakes", "Old Harbour", "Gull Rock")
    )
    found = extract_tours(Document([page(f"{HOME}<div>{''.join(texts)}</div>")], SITE), "US")
    assert found
    assert all(x.is_doubtful == (x.score < 0.5) for x in found)


def test_a_site_of_500_pages_does_not_stay_parsed(monkeypatch):
    monkeypatch.setattr("classifier.tours.search._PARSED_AT_ONCE", 50_000)
    pages = catalogue(many(499))
    found = find_tours(SiteValues(Document(pages, SITE), "US"))
    assert {x.name for x, _ in found if not x.is_doubtful} == {name for name, *_ in many(499)}
    assert sum("layout" in vars(x) for x in pages) < 100


def test_a_megabyte_of_unclosed_headings():
    home = page(HOME)
    home.html = b"<h2><div>Reef trip $20 " * 45_000
    tracemalloc.start()
    found = tours_of(home)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(found) <= 1
    assert peak < 300e6


def test_addresses_are_http_or_https():
    trip = TRIP | {"url": "javascript:alert(1)", "image": "data:image/png;base64,AAAA"}
    html = '<h3><a href="javascript:go()">Reef trip</a></h3><img src="file:///a.jpg"><p>$20</p>'
    found = tours_of(page(f"{json_ld(trip)}<h2>Our tours</h2><div>{html}</div>"))
    assert [(tour.url, tour.picture) for tour in found] == [(SITE, "")] * 2


def test_addresses_in_markup_are_http_or_https():
    trip = TRIP | {"url": "javascript:alert(1)", "image": "data:image/png;base64,AAAA"}
    [tour] = tours_of(page(json_ld(trip)))
    assert (tour.url, tour.picture) == (SITE, "")


def test_a_script_or_a_file_is_never_a_tours_address():
    html = '<h3><a href="javascript:go()">Reef trip</a></h3><img src="file:///a.jpg"><p>$20</p>'
    [tour] = tours_of(page(f"<h2>Our tours</h2><div>{html}</div>"))
    assert (tour.url, tour.picture) == (SITE, "")


def test_pages_that_disagree_give_no_price():
    found = tours_of(
        page(card("Reef trip", 20)), page("<h1>Our tours</h1>" + card("Reef trip", 25), "list")
    )
    assert priced(found) == {"Reef trip": None}


def test_the_one_tour_that_the_home_page_leaves_out_is_read_with_its_list():
    offers = {"Reef trip": 20, "Cave trip": 30, "Lagoon kayak tour": 40, "Misty Lakes": 45}
    cards = [card(name, price) for name, price in offers.items()]
    home = page(f"{HOME}<h2>Popular tours</h2>{''.join(cards[:3])}")
    assert priced(tours_of(home, page(f"<h1>Trips</h1>{''.join(cards)}", "all"))) == offers


def test_a_page_of_a_thousand_tours():
    cards = "".join(card(f"Reef trip {n}", 20 + n) for n in range(1000))
    assert len(tours_of(page(f"<h1>Our tours</h1>{cards}"))) == 1000


def test_the_likeliest_tours_are_kept_up_to_the_limit(monkeypatch):
    monkeypatch.setattr("classifier.tours.extract.MAX_TOURS", 5)
    assert len(tours_of(*catalogue(many(8)))) == 5


def test_limits():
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


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.dictionaries(KEYS, VALUES), st.lists(SCRAPS, max_size=40).map("".join))
def test_any_input_gives_storable_tours(item, html):
    document = Document([page(json_ld(TRIP | item) + html), page(html, "a")], SITE)
    for tour in extract_tours(document, "US"):
        assert 0 < len(tour.name) <= 200
        assert b"\0" not in (tour.name + tour.summary).encode()
        assert tour.url.startswith("https://")
        assert (tour.price is None) == (tour.currency is None)
