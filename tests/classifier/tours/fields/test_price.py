import pytest

from tests.classifier.tours.fields.pages import (
    HOME,
    TEXT,
    card,
    listing,
    on_card,
    on_own_page,
    tours,
)


@pytest.mark.parametrize(
    ("body", "price"),
    [
        ("<p>$59<sup>95</sup> per adult</p>", 59.95),
        ("<p>Children $20, adults $40</p>", 40),
        ("<p>$40 adults $20 children</p>", 40),
        ("<p>Child</p><p>$20</p><p>Adult</p><p>$40</p>", 40),
        ("<p>$40 with park fees included</p>", 40),
        ("<p>Was $60, now $40</p>", 40),
        ("<p>$60 now $40</p>", 40),
        ("<p><del>$60</del> $40</p>", 40),
        ("<p>$149, reduced from $199</p>", 149),
        ("<p>Now $18 (down from $25)</p>", 18),
        ("<p>De R$ 220 por R$ 180</p>", 180),
        ("<p>De: R$ 300,00 Por: R$ 249,00</p>", 249),
        ("<p>$640</p><p>or 4 payments from $160</p>", 640),
        ("<p>$3,600 per person</p><p>or from $300/month</p>", 3600),
        ("<p hidden>From $25</p><p>$38 per person</p>", 38),
        ("<p>From 95 to 140 €</p>", 95),
        ("<p>$40 / €35</p>", 40),
        ("<p>$90</p><p>Deposit: $30</p>", 90),
        ("<p>Adults (13+): $45 | Kids (5-12): $25</p>", 45),
        ("<p>Adult/Child: $45/$25</p>", 45),
        ("<p>$45 (kids under 5 free)</p>", 45),
        ("<p>$129 + taxes</p>", 129),
        ("<p>$20 off: $79</p>", 79),
        ("<p>Regular price $99</p>", 99),
        ("<p>Regular price $99 Sale price $79</p>", 79),
        ("<p>Up to 6 people: $600</p>", 600),
        ("<p>12x R$ 99,00 ou R$ 990,00 à vista</p>", 990),
        ("<p>$405 <span>Save $49</span></p>", 405),
        ("<p>Deposit: $50</p>", None),
        ("<p>Entrance fee $12</p>", None),
        ("<p>Photos +$15</p>", None),
        ("<p>Photo package: $35</p>", None),
        ("<p>$0</p>", None),
    ],
)
@pytest.mark.parametrize("read", [on_card, on_own_page])
def test_the_price_among_other_amounts(read, body, price):
    assert read(body).price == price


def test_a_meals_cost_is_not_the_treks_price():
    meal = "Lodges line the whole trail, and a plate of rice and lentils costs about $6 in most."
    assert on_own_page(f"<p>{TEXT}</p><h2>Food</h2><p>{meal}</p>").price is None


def test_a_list_of_gear_for_hire_holds_no_price():
    gear = (
        "Sleeping bag $20, warm jacket $15, boots $30, gloves $5, walking poles $10, head torch $8"
    )
    assert on_own_page(f"<p>{TEXT}</p><p>{gear}</p>").price is None


def test_the_lowest_tier_is_found_in_several_lists():
    lists = (
        f"<h3>{level}</h3>" + "".join(f"<p>{n} travelers ${base - 40 * n}</p>" for n in (2, 4, 6))
        for level, base in (("Comfort", 2400), ("Camping", 2000))
    )
    assert on_own_page(f"<p>{TEXT}</p>{''.join(lists)}").price == 1760


def test_a_related_tours_price_is_not_this_ones():
    related = "<h2>You may also like</h2><div><a href=/hike><h3>Hike</h3></a><p>From $40</p></div>"
    assert on_own_page(f"<p>{TEXT}</p>{related}").price is None


@pytest.mark.parametrize(
    ("rows", "price", "per"),
    [
        ("<tr><th>1 person<th>2 people<th>4 people<tr><td>$200<td>$120<td>$90", 90, "person"),
        ("<tr><td>1-2 guests<td>$300<tr><td>3-4 guests<td>$380", 300, "group"),
        ("<tr><th>Group<th>USD per person<tr><td>2 pax<td>150<tr><td>4 pax<td>110", 110, "person"),
    ],
)
def test_a_table_by_party_size_gives_its_lowest_fare(rows, price, per):
    tour = on_own_page(f"<p>{TEXT}</p><h2>Prices</h2><table>{rows}</table>")
    assert (tour.price, tour.currency, tour.price_per) == (price, "USD", per)


@pytest.mark.parametrize(
    ("words", "per"),
    [
        ("$90", None),
        ("$90 pp", "person"),
        ("90 € / personne", "person"),
        ("$90 per couple", "couple"),
        ("$90 for the whole boat", "group"),
        ("$90 for up to 4 people", "group"),
        ("$90/hour", "hour"),
        ("$90 per person per day", "day"),
        ("A day at sea: $90", None),
    ],
)
def test_what_the_price_buys(words, per):
    tour = on_card(f"<p>{words}</p>")
    assert (tour.price, tour.price_per) == (90, per)


def test_each_card_keeps_its_own_price_with_a_quote():
    cards = [
        card("Heron Bay Cruise", "<p>From $115</p>"),
        card("Old Town Walking Tour", f"<p>{TEXT}</p>"),
        card("Cedar Canyon Hike", "<p>From $180</p>"),
    ]
    found = tours("MX", home=listing(*cards)).values()
    assert [(x.price, x.currency) for x in found] == [(115, "USD"), (None, None), (180, "USD")]
    support = next(iter(found)).support["price"]
    assert (support.evidence.sentence, support.evidence.page) == ("From $115", HOME)
    assert 0.5 < support.confidence <= 1


def test_an_add_on_under_the_list_is_no_tours_fare():
    cards = [card(name, f"<p>{TEXT}</p>") for name in ("Heron Bay Cruise", "Cedar Canyon Hike")]
    found = tours(home=listing(*cards) + "<p>Add a photo package for $35</p>")
    assert [tour.price for tour in found.values()] == [None, None]
