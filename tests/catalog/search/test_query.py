"""What is understood of a query."""

import math

import pytest

from catalog.search.budgets import Budget, take_budget
from catalog.search.criteria import DAY, HOUR
from catalog.search.lengths import take_length
from catalog.search.typed_text import TypedText
from tests.catalog.samples import tour, town

MALE = town("Malé", "MV", 4.17, 73.51)
FUNCHAL = town("Funchal", "PT", 32.67, -16.92)


@pytest.fixture
def understood(search):
    return lambda *query, **more: [
        x["label"] for x in search(*query, **more)["understood"]["wishes"]
    ]


def test_an_activity_and_a_place_are_found_in_every_language(operator, understood, found):
    operator("Blue Atoll", [tour("Reef kayak"), tour("Two-tank dive")], MALE)
    operator("Far Away", [tour("Buceo en el lago")], town("Goiânia", "BR", -16.68, -49.25))
    for query in (
        "I want to go diving in the Maldives",
        "buceo en Maldivas",
        "Tauchen auf den Malediven",
        "je voudrais faire de la plongée aux Maldives",
        "mergulho nas Maldivas",
        "immersioni alle Maldive",
        "duiken op de Malediven",
        "дайвинг на Мальдивах",
        "我想去马尔代夫潜水",
        "モルディブでダイビングしたい",
        "몰디브 다이빙 투어",
    ):
        assert understood(query) == ["Maldives", "Diving"], query
        assert found(query)[0] == "Two-tank dive", query


def test_each_part_of_a_query_is_read(directory, understood):
    for query, labels in {
        "food tour in Siena under 100 euros": ["Siena, Italy", "Food", "Up to €100"],
        "one week safari in Tanzania": ["Tanzania", "Wildlife and safaris", "About 1 week"],
        "bird watching Helsinki": ["Helsinki, Finland", "Birdwatching"],
        "jet ski next weekend for 4 people": ["Jet skis", "“4”"],
        "Nile cruise": ["Nile, Egypt", "Boat trips"],
        "Pompeii from Naples": ["Pompeii, Italy", "“Naples”"],
        "Grand Canyon rafting": ["Grand Canyon, United States", "Rafting"],
        "バリ島のATV": ["Bali, Indonesia", "Quads and buggies"],
        "Louvre in Paris": ["Louvre, France"],
        "a nice walk": ["Walking tours", "“nice”"],
        "walking in Nice": ["Nice, France", "Walking tours"],
        "Angeln auf Island": ["Iceland", "Fishing"],
        "boat to an island": ["Boat trips", "“island”"],
        "Bergen without a kayak": ["Bergen, Norway", "No kayaking and canoeing"],
        "Wandern in Südamerika": ["South America", "Hiking"],
    }.items():
        assert understood(query) == labels, query


@pytest.mark.parametrize(
    ("typed", "fitting", "unfitting"),
    [
        ("3 hour tour", 200, 5 * HOUR),
        ("2,5 Stunden", 150, 4 * HOUR),
        ("under 2 hours", 30, 150),
        ("half a day", 4 * HOUR, 8 * HOUR),
        ("day trip", 8 * HOUR, 2 * DAY),
        ("Tagesausflug", DAY, 12 * DAY),
        ("3-day", 3 * DAY, 4 * DAY),
        ("dreitägige Tour", 3 * DAY, 2 * DAY),
        ("4 days 3 nights", 4 * DAY, 6 * DAY),
        ("2泊3日", 3 * DAY, 2 * DAY),
        ("五天", 5 * DAY, 3 * DAY),
        ("3-5 days", 3 * DAY, 6 * DAY),
        ("une semaine", 8 * DAY, 3 * DAY),
        ("на 10 дней", 11 * DAY, 7 * DAY),
        ("at least two weeks", 30 * DAY, 13 * DAY),
    ],
)
def test_lengths(typed, fitting, unfitting):
    length, _ = take_length(TypedText(typed))
    assert [length.above < x <= length.up_to for x in (fitting, unfitting)] == [True, False]


@pytest.mark.parametrize("typed", ["a night tour", "ah", "Sunday", "0 days", "4 hikers", "Samoa"])
def test_what_is_no_length(typed):
    assert take_length(TypedText(typed)) is None


@pytest.mark.parametrize(
    ("typed", "budget"),
    [
        ("under 100 euros", Budget(0, 100, "EUR")),
        ("<$49.50", Budget(0, 49.5, "USD")),
        ("bis 1.500 €", Budget(0, 1500, "EUR")),
        ("max 2k NOK", Budget(0, 2000, "NOK")),
        ("between 50 and 80 pounds", Budget(50, 80, "GBP")),
        ("R$50-80", Budget(50, 80, "BRL")),
        ("до 5 000 рублей", Budget(0, 5000, "RUB")),
        ("1万円以下", Budget(0, 10_000, "JPY")),
        ("over 1,000 dollars", Budget(1000, math.inf, "USD")),
        ("less than 60", Budget(0, 60)),
        ("kids under 10", None),
        ("up to 25 people", None),
        ("try 2 dives", None),
    ],
)
def test_budgets(typed, budget):
    assert (take_budget(TypedText(typed)) or [None])[0] == budget


def test_a_slip_that_is_a_small_towns_name_means_the_place_with_tours(operator, search):
    operator("Ocean", [tour("Madeira coast by boat")], FUNCHAL)
    for asked in ({"near": "Madiera"}, {"q": "boat trip Madiera"}):
        assert search(**asked)["understood"]["place"]["country"] == "PT"


def test_the_namesake_with_such_tours_is_meant(operator, search):
    operator("Qvevri", [tour("Cellars")], town("Telavi", "GE", 41.92, 45.47), ["culinary"])
    operator("Tides", [tour("Inshore")], town("Savannah", "US", 32.08, -81.1), ["fishing"])
    for query, country in (("wine in Georgia", "GE"), ("fishing in Georgia", "US")):
        assert search(query)["understood"]["place"]["country"] == country
