"""Names that are tidy and stand alone."""

import pytest

from classifier.tours.names import CUT, shortened, standing_alone, tidy
from tests.classifier.tours.support import card, page, priced, tours_of


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"Reef dive – from {CUT}", "Reef dive"),
        (f"{CUT} per person – Reef dive", "Reef dive"),
        (f"Sat 3 June – Reef dive – {CUT} pp", "Reef dive"),
        (f"Reef dive ..... {CUT}", "Reef dive"),
        ("2. 🐠 Reef dive (Most popular)", "Reef dive"),
        ("04 Days in the dunes", "04 Days in the dunes"),
        ("青 之 洞 窟", "青之洞窟"),
        ("Day 2: Forest walk", ""),
        ("How long is the reef dive?", ""),
        (f"Adults {CUT}", ""),
        ("Long trip " * 30, ""),
    ],
)
def test_tidy(text, name):
    assert tidy(text) == name


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("Tour 2: Reef dive (3 hours, max 6 people)", "Reef dive"),
        ("Book our Reef Trip", "Reef Trip"),
        ("Reef Trip Details", "Reef Trip"),
        ("The Reef Trip", "The Reef Trip"),
        ("Reef dive: caves and wrecks", "Reef dive: caves and wrecks"),
        ("Half day (4 hours)", "Half day (4 hours)"),
    ],
)
def test_shortened(name, short):
    assert shortened(name) == short


@pytest.mark.parametrize(
    ("name", "titles", "alone"),
    [
        ("Half day", ["Inshore fishing"], "Inshore fishing: Half day"),
        ("BASIC", ["Prices", "Go paragliding with us today"], "Paragliding: BASIC"),
        (
            "2h 30min | Up to 7",
            ["Our rates", "Grotto by boat"],
            "Grotto by boat: 2h 30min | Up to 7",
        ),
        ("Half day", ["Prices", "Welcome"], "Half day"),
        ("Reef dive", ["Inshore fishing"], "Reef dive"),
    ],
)
def test_standing_alone(name, titles, alone):
    assert standing_alone(name, titles) == alone


def test_a_length_takes_the_name_of_its_section():
    html = "".join(
        f"<section><h2>{title}</h2>{card('Half day', price)}{card('Full day', 2 * price)}</section>"
        for title, price in (("Inshore fishing", 450), ("Offshore fishing", 800))
    )
    found = priced(tours_of(page(f"<h1>Our charters</h1>{html}")))
    assert (found["Inshore fishing: Half day"], found["Offshore fishing: Half day"]) == (450, 800)
