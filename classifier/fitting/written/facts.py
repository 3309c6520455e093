"""Small invented sites whose tours state a price and a duration among other amounts and times."""

import random
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from classifier.documents import Document
from classifier.fitting.labelled_sites import LabelledSite, TrueTour, linked_pages

_HOME = "https://facts.example/"
_NAMES = ("Heron Bay Cruise", "Cedar Canyon Hike", "Old Town Walking Tour", "Lake Verna Safari")
_TEXT = "<p>Our guide leads a small group along quiet paths, with time for photographs.</p>"


def fact_sheets(count: int = 600) -> list[LabelledSite]:
    facts = tomllib.loads(Path(__file__).with_name("facts.toml").read_text("utf-8"))
    return [_site(facts, seed) for seed in range(count)]


def _site(facts: dict[str, Any], seed: int) -> LabelledSite:
    """A list of cards, a table, or a page for each tour. Most state each fact."""
    pick = random.Random(seed)
    has_pages, money = pick.random() < 0.5, pick.choice(["${}", "{} €", "USD {}"])
    price, duration = (
        pick.choice(facts[x]) * (pick.random() < 0.7) for x in ("prices", "durations")
    )
    tours, cards, rows, files = [], [], [], {}
    for number, name in enumerate(pick.sample(_NAMES, 2)):
        base, length = (
            pick.choice([30, 60, 120, 400, 1500]) + 5 * number,
            pick.choice([*facts["lengths"]]),
        )
        minutes = facts["lengths"][length]
        if duration and 300 <= minutes <= 600 and pick.random() < 0.5:
            name += " Day Trip"  # which is less exact than its hours
        scales = {"price": 1, "more": 1.25, "most": 2, "less": 0.4, "small": 0.12}
        amounts = {key: money.format(round(base * scale)) for key, scale in scales.items()}
        part = "20 minutes" if minutes < 200 else pick.choice(["45 minutes", "1 hour", "2 hours"])
        others = pick.sample(
            facts["other_amounts"] + facts["other_lengths"], pick.randint(0, 2 + 3 * has_pages)
        )
        # The facts tend to come first, and titled sections last.
        blocks = sorted(
            [price, duration, _TEXT, *others],
            key=lambda x: (
                pick.random() + 0.5 * (x in others) + (x in others and x.startswith("<h4>"))
            ),
        )
        sheet = (
            "".join(blocks).format(**amounts, length=length, part=part)
            + "<a href=#book>Book now</a>"
        )
        url = f"{_HOME}tours/{number}" * has_pages
        if has_pages:
            files[url] = f"<title>{name}</title><h1>{name}</h1>{sheet}"
            sheet = f"{_TEXT}<a href={url}>Details</a>"
        cards.append(f"<div class=card><h3>{name}</h3>{sheet}</div>")
        cells = (name, _TEXT, length * bool(duration), amounts["price"] * bool(price))
        rows.append("<tr><td>" + "<td>".join(cells))
        # Any row of a table by party size will do, since `lowest_tier` goes on from there.
        tiers = tuple(round(base * scales[x]) for x in ("more", "most") if "<table>" in price)
        tour = TrueTour(name, url=url, price=base if price else None, other_prices=tiers)
        tours.append(replace(tour, minutes=minutes if duration else None))
    if not has_pages and pick.random() < 0.2:
        cards = ["<table><tr><th>Tour<th><th>Duration<th>Price", *rows, "</table>"]
    files[_HOME] = f"<h1>Tern Travel</h1><section><h2>Our tours</h2>{''.join(cards)}</section>"
    pages = linked_pages(_HOME, {url: html.encode() for url, html in files.items()})
    return LabelledSite(f"facts {seed}", Document(pages, _HOME), True, tours=tuple(tours))
