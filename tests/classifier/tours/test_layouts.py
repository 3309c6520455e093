"""Model-written pages, in the layouts that operators use.

The finder is fitted, so a new fit may misread a hard layout that the last one read. The usual
layouts must always be read, and of the others a large share.
"""

import pytest

from tests.classifier.tours.support import HOME, OFFERS, TEXT, page, priced, tours_of

NAMES = {name for name, _ in OFFERS}
USUAL = ["plain", "price first", "kicker", "linked box", "styled title", "card footer", "row"]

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

# What opens the list, and one of its entries.
LISTS = {
    "definitions": ("<dl>", "<dt>{name}</dt><dd>{text}</dd><dd>${price}</dd>"),
    "lead-ins": ("<div>", "<p><b>{name}:</b> {text} {text} Cost is ${price}.</p>"),
    "paragraphs": ("<div>", "<p><b>{name}</b></p><p>{text}</p><p>Price: ${price}</p>"),
    "line breaks": ("<p>", "<b>{name}</b><br>{text}<br>Adults ${price}<br>Children $20<br>"),
    "dotted": ("<p>", "{name} ..... ${price}<br>"),
    "accordion": ("<div>", "<button>{name}</button><div><p>{text}</p><p>${price}</p></div>"),
    "drop-down": ("<select name=tour><option>Choose", "<option>{name} (${price} pp)</option>"),
    "cells": ("<table><tr>", "<td><b>{name}</b><br>{text}<br>${price}</td>"),
    "captions": ("<div>", "<table><caption>{name}</caption><tr><td>Adult<td>${price}</table>"),
    "dates first": ("<table><tr><th>Date<th>Tour<th>Price", "<tr><td>3 May<td>{name}<td>${price}"),
    "cell with remark": ("<table>", "<tr><td>{name}<br><small>Easy going</small><td>${price}"),
    "badge": ("<div>", "<div><i>Best seller</i><div>{name}</div><b>${price}</b></div>"),
    "labels": ("<div>", "<div><i>Nature</i><div>{name}</div><p>{text}</p><b>${price}</b></div>"),
    "badge inside": ("<div>", "<div><h3>{name} <i>Most popular</i></h3><p>${price}</p></div>"),
    "subtitle": ("<div>", "<div><h3>{name}<br>A quiet morning outdoors</h3><p>${price}</p></div>"),
    "facts": ("<div>", "<div><h3>{name} (3 hours, max 6 people)</h3><p>${price}</p></div>"),
    "serial": ("<div>", "<div><h3>Tour 2: {name} | 3 hours</h3><p>${price}</p></div>"),
}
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
OTHER_THINGS = [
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
    "<h2>Getting here</h2><ul><li>Speedboat - $25 pp<li>Seaplane - $200 pp</ul>",
    "<table><tr><th>Town<th>Sedan<tr><td>Colombo<td>$60<tr><td>Negombo<td>$70</table>",
    "<h2>Prices</h2><table><tr><td>Weekdays<td>$30<tr><td>Family of 4<td>$80</table>",
    "<h2>Daily spending</h2><p>Cheap meal: $5<br>Local beer: $3</p>",
    "<h2>Rates</h2><p>High season $50<br>Low season $40</p>",
    f"<h2>Rooms</h2><dl><dt>Garden</dt><dd>{TEXT} $50</dd><dt>Lake</dt><dd>{TEXT} $70</dd>",
    "<select name=size><option>Small bottle - $12<option>Large bottle - $20</select>",
]


def filled(entry, opening=None):
    opening = opening or ("<table>" if entry.startswith("<tr>") else "<div>")
    offers = enumerate(OFFERS, 1)
    return opening + "".join(entry.format(n=n, name=x, price=y, text=TEXT) for n, (x, y) in offers)


def under_a_title(html):
    return tours_of(page(f"{HOME}<section><h2>Our tours</h2>{html}</section>"))


def assert_most_are_read(found, share):
    misread = {key: list(priced(x)) for key, x in found.items() if priced(x).keys() != NAMES}
    assert len(misread) <= (1 - share) * len(found), misread


@pytest.mark.parametrize("layout", USUAL)
def test_usual_cards(layout):
    assert priced(under_a_title(filled(CARDS[layout]))) == dict(OFFERS)


def test_cards_under_a_title():
    assert_most_are_read({key: under_a_title(filled(x)) for key, x in CARDS.items()}, 0.9)


def test_cards_on_an_inner_page():
    pages = {key: page(f"<h1>Prices</h1>{filled(x)}", "x") for key, x in CARDS.items()}
    assert_most_are_read({key: tours_of(page(HOME), x) for key, x in pages.items()}, 0.8)


def test_lists_without_cards():
    assert_most_are_read({key: under_a_title(filled(y, x)) for key, (x, y) in LISTS.items()}, 0.8)


def test_lists_with_no_title():
    pages = {key: page(HOME + filled(y, x)) for key, (x, y) in UNTITLED_LISTS.items()}
    assert_most_are_read({key: tours_of(x) for key, x in pages.items()}, 0.6)


def test_other_things_beside_the_tours():
    tours = filled(CARDS["plain"]) + "</div></section><section>"
    assert_most_are_read({html: under_a_title(tours + html) for html in OTHER_THINGS}, 0.85)


def test_tabs():
    tabs = "".join(f'<li><a href="#t{price}">{name}</a></li>' for name, price in OFFERS)
    panes = "".join(f"<div id=t{x} class=tab-pane><p>{TEXT}</p>${x}</div>" for _, x in OFFERS)
    assert priced(under_a_title(f"<ul>{tabs}</ul><div>{panes}</div>")) == dict(OFFERS)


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
