"""Model-written pages, in the layouts that operators use."""

import pytest

from tests.classifier.tours.support import (
    OFFERS,
    TEXT,
    page,
    priced,
    tours_of,
)

# Each is filled in with a name that has no word for "tour" in it.
CARDS = {
    "plain": "<div><h3>{name}</h3><p>{text}</p><p>${price}</p></div>",
    "flat": "<h2>{name}</h2><p>{text}</p><p>Price: ${price}</p>",
    "price first": "<div><div><img src=a.jpg><b>${price}</b></div><div><h5>{name}</h5></div></div>",
    "price as heading": "<div><h3>{name}</h3><h2>${price} <small>/ person</small></h2></div>",
    "price in heading": "<div><h3>{name} – from ${price}</h3><p>{text}</p></div>",
    "split price": "<div><h3>{name}</h3><div>\n<sup>$</sup>\n<b>{price}</b> <i>/pp</i></div></div>",
    "included above": "<div><h3>{name}</h3><ul><li>Park fees</li></ul><p>${price}</p></div>",
    "parts as large": "<div><h3>{name}</h3><h3>Included</h3><p>Tea</p><p>${price}</p></div>",
    "any part as large": "<div><h4>{name}</h4><p>Easy</p><h4>Good shoes</h4><p>${price}</p></div>",
    "subtitle": "<div><h3>{name}</h3>\n<h3>A quiet morning outdoors</h3><p>${price}</p></div>",
    "small subtitle": "<div><h3>{name} <small>easy going</small></h3><p>${price}</p></div>",
    "duration heading": "<div><h4>{name}</h4><h3>2 Days</h3><p>${price}</p></div>",
    "kicker": "<div><h6>Norway</h6><h4>{name}</h4><h6>3 hours</h6><p>${price}</p></div>",
    "two languages": "<div><h3><i lang=en>{name}</i><i lang=es>Lagos</i></h3><p>${price}</p></div>",
    "icon": "<div><h3><i class=material-icons>hiking</i> {name}</h3><p>${price}</p></div>",
    "crossed out": "<div><h3>{name}</h3><p><del>$199</del> ${price}</p></div>",
    "old and new": "<div><h3>{name}</h3><p>${price} <span class=old>$199</span></p></div>",
    "children": "<div><h3>{name}</h3><p>Adults ${price} Children $20</p></div>",
    "tiers": "<div><h3>{name}</h3><h4>Adult</h4><p>${price}</p><h4>Child</h4><p>$20</p></div>",
    "fare table": "<div><h3>{name}</h3>"
    "<table><tr><td>Adult<td>${price}<tr><td>Child<td>$9</table></div>",
    "in prose": "<div><h3>{name}</h3><p>{text} {text} It costs ${price} with lunch.</p></div>",
    "on the button": "<div><h3>{name}</h3><p>{text}</p><a href=#>Book for ${price}</a></div>",
    "linked box": "<a href='/x{price}'><img src=a.jpg><h3>{name}</h3><span>${price}</span></a>",
    "styled title": "<div><div class=card-title>{name}</div><div>${price}</div></div>",
    "styled parts": "<div><h3>{name}</h3><p class=price-title>Per trip</p><p>${price}</p></div>",
    "styled twice": "<div><p class=title>{name}</p><p class=name>Oslo</p><p>${price}</p></div>",
    "no title markup": "<div><img src=a.jpg><p>{name}</p><p>{text}</p><p>${price}</p></div>",
    "bold name": "<div><b>{name}</b><p>{text}</p><p>3 hours</p><p>${price} each</p></div>",
    "list item": "<li><span>{name}</span> <span>${price}</span></li>",
    "line": "<p>{name} - ${price} per person</p>",
    "accordion": "<details><summary>{name}</summary><p>{text}</p><p>From ${price}</p></details>",
    "FAQ theme": "<div class=faq-item><h3><button>{name}</button></h3><p>${price} pp</p></div>",
    "blog theme": "<div class=blog-item><h4>{name}</h4><p>3 days</p><p>${price}</p></div>",
    "card footer": "<article><header><h3>{name}</h3></header><footer>${price}</footer></article>",
    "with reviews": "<div><h3>{name}</h3><p>4.9 (120 reviews)</p><p>{price} USD</p></div>",
    "own section": "<section><h1>{name}</h1><p>{text}</p><h2>Prices</h2><p>${price}</p></section>",
    "with days": "<div><h2>{name}</h2><h2>Day 1</h2><p>Up</p><h2>Day 2</h2><p>${price}</p></div>",
    "row": "<tr><td>{name}</td><td>3 hours</td><td>${price}</td></tr>",
}


def filled(card):
    cards = "\n".join(card.format(name=name, price=price, text=TEXT) for name, price in OFFERS)
    return f"<table>{cards}</table>" if card.startswith("<tr>") else f"<div>{cards}</div>"


@pytest.mark.parametrize("layout", CARDS)
def test_cards_under_a_title(layout):
    html = f"<h1>Welcome</h1><section><h2>Our tours</h2>{filled(CARDS[layout])}</section>"
    assert priced(tours_of(page(html))) == dict(OFFERS)


@pytest.mark.parametrize("layout", [x for x in CARDS if x not in ("list item", "line")])
@pytest.mark.parametrize("heading", ["Sea kayaking adventure", "Prices", "Where to?"])
def test_cards_on_an_inner_page(layout, heading):
    found = tours_of(
        page("<h1>Welcome</h1>"), page(f"<h1>{heading}</h1>{filled(CARDS[layout])}", "x")
    )
    assert priced(found).items() >= dict(OFFERS).items()
    assert len(found) <= len(OFFERS) + 1


def test_tours_as_the_columns_of_a_table():
    html = """<table><tr><th></th><th>Reef trip</th><th>Wreck trip</th></tr>
        <tr><td>Duration</td><td>3 hours</td><td>5 hours</td></tr>
        <tr><td>Price</td><td>$80</td><td>$130</td></tr></table>"""
    found = tours_of(page(html))
    assert [(x.name, x.price, x.duration_minutes) for x in found] == [
        ("Reef trip", 80, 180),
        ("Wreck trip", 130, 300),
    ]


def test_a_column_title_tells_the_adults_fare():
    html = """<table><tr><th>Tour</th><th>Child</th><th>Adult</th></tr>
        <tr><td>Seal Rock</td><td>$10</td><td>$25</td></tr></table>"""
    assert priced(tours_of(page(html))) == {"Seal Rock": 25}


def test_names_above_their_prices_in_running_text():
    html = "<p><b>Harbour cruise</b><br>$30 each<br><br><b>Island trip</b><br>$55 each</p>"
    assert priced(tours_of(page(html))) == {"Harbour cruise": 30, "Island trip": 55}


@pytest.mark.parametrize(
    ("title", "name", "duration", "price", "country", "expected"),
    [
        ("Rutas", "Ruta del volcán", "3 días / 2 noches", "desde €1.250,00", "ES",
            (1250, "EUR", 4320)),
        ("Nos sorties", "Balade en mer", "Durée : 2h30", "45 € / pers.", "FR", (45, "EUR", 150)),
        ("Unsere Touren", "Moorwanderung", "ca. 4 Std.", "ab 39,- €", "DE", (39, "EUR", 240)),
        ("I nostri tour", "Gita alle isole", "mezza giornata", "da € 70", "IT", (70, "EUR", 240)),
        ("Passeios", "Trilha da serra", "6 horas", "R$ 180,00", "BR", (180, "BRL", 360)),
        ("Наши туры", "Сплав по реке", "5 дней", "от 24 000 руб.", "RU", (24000, "RUB", 7200)),
        ("ツアー一覧", "星空ツアー", "所要時間：約2時間半", "大人 6,500円（税込）", "JP",
            (6500, "JPY", 150)),
        ("热门线路", "古城一日游", "8小时", "¥380起", "CN", (380, "CNY", 480)),
        ("Paket", "Paket Bromo", "2 hari 1 malam", "Rp 750.000", "ID", (750000, "IDR", 2880)),
    ],
)  # fmt: skip
def test_languages(title, name, duration, price, country, expected):
    html = f"<h2>{title}</h2><div><h3>{name}</h3><p>{duration}</p><p>{price}</p></div>"
    [tour] = tours_of(page(html), country=country)
    assert (tour.name, tour.price, tour.currency, tour.duration_minutes) == (name, *expected)


@pytest.mark.parametrize(
    "html",
    [
        "<nav><h3>Reef tour</h3><a href=/reef>Go</a><h3>Cave tour</h3><a href=/cave>Go</a></nav>",
        "<h2>What guests say</h2><div><h3>Great boat trip</h3></div><div><h3>Fine tour</h3></div>",
        "<h3>How much is the reef tour?</h3><p>$40</p><h3>Is a 2 day trip hard?</h3><p>$9</p>",
        "<h2>Tour news</h2><div class=blog><h3>A winter hike</h3><a href=/a>Read more</a></div>",
        "<h2>Our fleet</h2><div><h3>Aqua</h3><p>$40</p></div><div><h3>Prius</h3><p>$50</p></div>",
        "<div><h3>Aqua</h3><p>Automatic $40</p></div><div><h3>Fit</h3><p>Automatic $50</p></div>",
        "<h2>Meet the team</h2><div><h3>Trek leader</h3></div><div><h3>Safari cook</h3></div>",
        "<h2>Why choose our tours</h2><h3>Private tour</h3><p>Yes</p><h3>Small trip</h3><p>Yes</p>",
        "<div><h3>Kayak rental</h3><p>$20</p></div><div><h3>Airport transfer</h3><p>$30</p></div>",
        "<div><h3>Tour gift card</h3><p>$50</p></div><div><h3>Safari lodge</h3><p>$90</p></div>",
        "<h3>Day 1: Forest walk</h3><p>4 hours</p><h3>Day 2: Summit hike</h3><p>6 hours</p>",
        "<h2>Extras</h2><ul><li>Wetsuit - $10</li><li>Towel - $3</li></ul>",
    ],
)
def test_what_is_not_a_tour(html):
    assert tours_of(page(f"<h1>Welcome</h1><section>{html}</section>")) == []


@pytest.mark.parametrize(
    "names",
    [
        ("Package A", "Package B"),
        ("Standard", "Premium"),
        ("4 Hours", "6 Hours"),
        ("Half Day", "Full Day"),
        ("Surf lesson with equipment", "City tour + transfer"),
        ("Meet the Dolphins", "Reef and Rock"),
    ],
)
def test_plain_names_count_when_each_has_a_price(names):
    html = "".join(f"<div><h3>{name}</h3><p>${n}00</p></div>" for n, name in enumerate(names, 1))
    assert priced(tours_of(page(html))) == dict(zip(names, (100, 200), strict=True))


@pytest.mark.parametrize(
    "html",
    [
        "<h1>Misty Lakes</h1><p>{text}</p><p>Duration: 5 hours</p><p>Price: $45 per person</p>",
        "<h1>Misty Lakes</h1><h2>Itinerary</h2><p>{text}</p><h2>Price</h2><p>$45</p>",
        "<h1 class=logo>Acme</h1><h2>Misty Lakes</h2><p>{text}</p><p>5 hours</p><p>$45</p>",
        "<div><h1>Misty Lakes</h1></div><div><h3>Included</h3><p>{text}</p></div>"
        "<aside><h3>Book this tour</h3><p>From $45</p></aside>",
        "<h1>Misty Lakes</h1><p>Duration: 5 hours</p><h2>Rates</h2>"
        "<table><tr><td>1 person<td>$45<tr><td>2 people<td>$80</table>",
    ],
)
def test_a_tour_page_whose_name_has_no_word_for_tour(html):
    found = tours_of(page("<h1>Welcome</h1>"), page(html.format(text=TEXT), "misty-lakes"))
    assert priced(found) == {"Misty Lakes": 45}


@pytest.mark.parametrize("tag", ["h2", "h3"])
def test_sections_of_uneven_build(tag):
    html = f"""<section><h2>About us</h2><p>{TEXT}</p></section>
        <section><div><{tag}>Misty Lakes</{tag}><p>{TEXT}</p></div><div><b>$45</b></div></section>
        <section><div><img src=a.jpg></div><div><{tag}>Old Harbour</{tag}><p>$60</p></div></section>
        <section><h2>Contact</h2></section>"""
    assert priced(tours_of(page(html))) == {"Misty Lakes": 45, "Old Harbour": 60}
