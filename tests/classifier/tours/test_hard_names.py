"""Model-written pages on which a tour's name is easy to miss, to mistake or to merge."""

import pytest

from tests.classifier.tours.support import (
    HOME,
    OFFERS,
    TEXT,
    card,
    page,
    priced,
    tours_of,
)

# What opens the list, and one of its entries. No title says that they are tours.
UNTITLED_LISTS = {
    "price first": ("<div>", "<p>${price} per person – {name}</p>"),
    "dates first": ("<ul>", "<li>Sat 3 June – {name} – ${price} pp</li>"),
    "dated rows": ("<table>", "<tr><td>12–18 May<td><a href=/t{price}>{name}</a><td>${price}"),
    "unit in the title": ("<table><tr><th>Tour<th>Price (USD)", "<tr><td>{name}<td>{price}"),
    "pictures": ("<div>", "<figure><img src=a.jpg><figcaption>{name}<br>${price}</figure>"),
    "same heading": ("<div>", "<div><h3>Day trip</h3><h4>{name}</h4><p>${price}</p></div>"),
    "counted": ("<div>", "<div><h3>Tour {n}</h3><p><b>{name}</b></p><p>${price}</p></div>"),
    "tag above": ("<div>", "<div><small>Egypt</small><p>{name}</p><p>{text}</p>${price}</div>"),
    "parts below": ("<div>", "<div><p>{name}</p><ul><li>Boat ride {price}</ul>${price}</div>"),
    "gear included": ("<div>", "<div><h3>{name}</h3><p>A dive<p>Gear rental<p>${price}</div>"),
    "hidden": ("<div>", "<div><h3>{name}<i style='display: none'>Lagos</i></h3>${price}</div>"),
    "field name": ("<div>", "<div><h3>Package name: {name}</h3><p>${price}</p></div>"),
    "under a pitch": ("<h2>Why choose us</h2><div>", "<div><h3>{name}</h3><p>${price}</p></div>"),
}


@pytest.mark.parametrize("layout", UNTITLED_LISTS)
def test_lists_with_no_title(layout):
    opening, entry = UNTITLED_LISTS[layout]
    entries = "".join(
        entry.format(n=n, name=name, price=price, text=TEXT)
        for n, (name, price) in enumerate(OFFERS, 1)
    )
    assert priced(tours_of(page(HOME + opening + entries))) == dict(OFFERS)


@pytest.mark.parametrize(
    "html",
    [
        "<h2>Getting here</h2><ul><li>Speedboat - $25 pp<li>Seaplane - $200 pp</ul>",
        "<table><tr><th>Town<th>Sedan<tr><td>Colombo<td>$60<tr><td>Negombo<td>$70</table>",
        "<h2>Prices</h2><table><tr><td>Weekdays<td>$30<tr><td>Family of 4<td>$80</table>",
        "<h2>Daily spending</h2><p>Cheap meal: $5<br>Local beer: $3</p>",
    ],
)
def test_lists_of_other_things(html):
    assert tours_of(page(HOME + html)) == []


def test_several_tours_on_one_line():
    html = "<h2>Prices</h2><p>Kayak tour $45 | Canoe trip $55</p>"
    assert priced(tours_of(page(html))) == {"Kayak tour": 45, "Canoe trip": 55}


def test_a_heading_over_a_list_is_no_tour():
    entries = "".join(f"<p><b>{name}</b></p><p>{TEXT}</p><p>${price}</p>" for name, price in OFFERS)
    assert priced(tours_of(page(f"{HOME}<h2>Kayaking</h2>{entries}"))) == dict(OFFERS)


@pytest.mark.parametrize("heading", ["Book our Reef Trip", "Reef Trip Details", "Reef Trip Rates"])
def test_words_around_a_pages_name(heading):
    own = page(f"<h1>{heading}</h1><p>{TEXT}</p><p>$40 per person</p>", "reef")
    assert priced(tours_of(page(HOME), own)) == {"Reef Trip": 40}


def test_a_priced_page_that_repeats_its_title_is_a_tour():
    html = f"<title>Northern Highlights | Acme</title><h1>Northern Highlights</h1><p>{TEXT}<p>$120"
    assert priced(tours_of(page(HOME), page(html, "north"))) == {"Northern Highlights": 120}


def test_a_page_completes_the_name_that_its_card_cuts_short():
    cards = "".join(f"<div><h3><a href=/{n}>{n} Day Kruger Safari</a></h3></div>" for n in (3, 4))
    own = page(f"<h1>3 Day Kruger Safari by Jeep</h1><p>{TEXT}</p><p>$900</p>", "3")
    found = priced(tours_of(page(f"<h2>Our tours</h2>{cards}"), own))
    assert found == {"3 Day Kruger Safari by Jeep": 900, "4 Day Kruger Safari": None}


def test_like_names_at_two_prices_stay_apart():
    html = card("Reef trip", 20) + card("Reef adventure", 90)
    assert priced(tours_of(page(html))) == {"Reef trip": 20, "Reef adventure": 90}


def test_a_duration_takes_the_name_of_its_section():
    html = """<h2>Inshore</h2><p>Half day $450</p><p>Full day $700</p>
        <h2>Offshore</h2><p>Half day $900</p><p>Full day $1500</p>"""
    found = priced(tours_of(page(html)))
    assert (found["Inshore: Half day"], found["Offshore: Half day"], len(found)) == (450, 900, 4)


def test_fares_that_every_tour_has_are_no_tours():
    html = "".join(
        f"<div><h2>{name}</h2><div>{card('Budget', price)}{card('Comfort', 2 * price)}</div></div>"
        for name, price in OFFERS
    )
    assert priced(tours_of(page(html))) == dict(OFFERS)


def test_a_list_named_like_a_tour_does_not_borrow_its_first_price():
    cards = card("Short climb", 900, "/short") + card("Long climb", 1400, "/long")
    route = page(f"<h1>Northern route expedition</h1><p>{TEXT}</p>{cards}", "north")
    assert priced(tours_of(page(HOME), route)) == {"Short climb": 900, "Long climb": 1400}


def test_a_tour_on_a_rental_page():
    rentals = page(card("Single kayak", 30) + card("Mangrove kayak tour", 59), "rentals")
    assert priced(tours_of(page(HOME), rentals)) == {"Mangrove kayak tour": 59}
    assert priced(tours_of(page(card("Reef trip", 20)), rentals)) == {
        "Reef trip": 20,
        "Mangrove kayak tour": 59,
    }


def test_a_tag_says_that_a_card_with_no_price_is_a_tour():
    names = ["Misty Lakes", "Old Harbour"]
    cards = "".join(f"<div><span>Bike tour</span><h3>{name}</h3></div>" for name in names)
    assert list(priced(tours_of(page(f"<h2>Our tours</h2>{cards}")))) == names


@pytest.mark.parametrize(
    ("written", "country", "price"),
    [
        ("৳6,500", "BD", (6500, "BDT")),
        ("2500 сом", "KG", (2500, "KGS")),
        ("P1,200", "PH", (1200, "PHP")),
        ("300 ريال", "SA", (300, "SAR")),
        ("R$ 120 ou 3x de R$ 45", "BR", (120, "BRL")),
    ],
)
def test_local_ways_to_write_a_price(written, country, price):
    html = f"<h2>Our tours</h2><div><h3>Reef trip</h3><p>{written}</p></div>"
    [tour] = tours_of(page(html), country=country)
    assert (tour.price, tour.currency) == price
