"""Model-written pages that list tours without cards, and names with something glued on."""

import pytest

from tests.classifier.tours.support import (
    OFFERS,
    TEXT,
    card,
    page,
    priced,
    tours_of,
)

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


def under_our_tours(html):
    return priced(tours_of(page(f"<h1>Welcome</h1><section><h2>Our tours</h2>{html}</section>")))


@pytest.mark.parametrize("layout", LISTS)
def test_lists(layout):
    opening, entry = LISTS[layout]
    entries = "".join(entry.format(name=name, price=price, text=TEXT) for name, price in OFFERS)
    assert under_our_tours(opening + entries) == dict(OFFERS)


def test_tabs():
    tabs = "".join(f'<li><a href="#t{price}">{name}</a></li>' for name, price in OFFERS)
    panes = "".join(f"<div id=t{x} class=tab-pane><p>{TEXT}</p>${x}</div>" for _, x in OFFERS)
    assert under_our_tours(f"<ul>{tabs}</ul><div>{panes}</div>") == dict(OFFERS)


@pytest.mark.parametrize(
    "html",
    [
        "<h2>Rates</h2><p>High season $50<br>Low season $40</p>",
        f"<h2>Rooms</h2><dl><dt>Garden</dt><dd>{TEXT} $50</dd><dt>Lake</dt><dd>{TEXT} $70</dd>",
        "<select name=size><option>Small bottle - $12<option>Large bottle - $20</select>",
    ],
)
def test_other_price_lists_hold_no_tours(html):
    assert tours_of(page(f"<h1>Welcome</h1>{html}")) == []


def test_a_duration_that_tells_two_tours_apart_stays_in_their_names():
    offers = {"Reef trip (2 hours)": 40, "Reef trip (4 hours)": 70}
    assert under_our_tours("".join(card(*offer) for offer in offers.items())) == offers


@pytest.mark.parametrize(
    ("line", "minutes"),
    [("3 hours, from $89 per person", 180), ("$89</p><p>Photos online for 30 days", None)],
)
def test_a_cards_duration(line, minutes):
    [tour] = tours_of(page(f"<div><h2>Sunset kayak tour</h2><p>{line}</p></div>"))
    assert (tour.price, tour.duration_minutes) == (89, minutes)


def test_one_tour_under_three_names():
    names = {"": "Tandem jump", "a": "Tandem jump standard", "b": "Tandem standard"}
    pages = [
        page("<h1>Our tours</h1>" + card(name, 240) + card("Solo jump", 90), path)
        for path, name in names.items()
    ]
    assert priced(tours_of(*pages)) == {"Tandem jump": 240, "Solo jump": 90}
