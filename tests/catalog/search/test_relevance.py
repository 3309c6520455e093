"""Which tours a query finds, and in which order."""

import pytest

from tests.catalog.samples import recrawl, tour, town

ROME = town("Rome", "IT", 41.89, 12.51)
CAIRO = town("Cairo", "EG", 30.06, 31.25)


@pytest.fixture
def relaxed(search):
    def ask(query, **more):
        wishes = search(query, **more)["understood"]["wishes"]
        return {x["typed"]: x["relaxed"] for x in wishes if x["relaxed"]}

    return ask


def test_a_sight_counts_as_words_and_not_only_as_a_position(operator, search):
    others = [tour(f"Old quarter walk {n}", 40, "EUR", 120) for n in range(8)]
    operator("Roma", [*others, tour("Early Vatican tour")], ROME, ["cultural"])
    for query in ("Vatican museums", "Ватикан"):
        answer = search(query)
        assert answer["results"][0]["name"] == "Early Vatican tour"
        assert answer["close_matches"] == [x["id"] for x in answer["results"][1:]]


def test_a_length_or_a_budget_is_never_contradicted_while_a_tour_fits(operator, search, found):
    tours = [
        tour("12 day trip from Cairo", 900, "EUR", 12 * 1440),
        tour("Oasis", 80, "EUR", 540),
        tour("Old mosques"),
    ]
    operator("Nile Days", tours, CAIRO, ["cultural"])
    assert found("day trip from Cairo") == ["Oasis", "Old mosques"]
    assert len(search("day trip from Cairo")["close_matches"]) == 1
    assert found("Cairo under 100 dollars") == ["Oasis"]


def test_the_weakest_wish_is_relaxed_first(directory, found, relaxed):
    assert relaxed("kayak Bergen 3 hours") == {}
    assert relaxed("kayak Bergen 3 hours under 5 euros") == {"under 5 euros": "dropped"}
    assert found("kayak Bergen under 5 euros")[0] == "Sunset kayaking"
    assert relaxed("unforgettable kayak Bergen") == {"unforgettable": "dropped"}
    assert relaxed("snorkelling Bergen") == {"snorkelling": "loosened"}
    assert relaxed("wine Florence") == {"Florence": "widened"}
    assert relaxed("kayak in Mongolia") == {"Mongolia": "dropped"}
    assert found("Mongolia") == found("unforgettable") == []


def test_one_tour_with_a_foreign_word_does_not_turn_off_its_meaning(directory, operator, found):
    operator("Nurek", [tour("Nurkowanie w zatoce")], town("Gdańsk", "PL", 54.35, 18.65))
    assert "Sunset kayaking" in found("nurkowanie Bergen")


@pytest.mark.parametrize(
    ("name", "language", "query"),
    [
        ("Schneeschuhwanderung am See", "de", "Schneeschuh-Wanderung"),
        ("Fackelwanderung im Winter", "de", "Wanderung"),
        ("Schneeschuhwanderung am See", "de", "Wanderung"),
        ("Nachtwächterrunde", "de", "Wächter"),
        ("Fluisterboottocht door het dorp", "nl", "boottocht"),
        ("Zipline Canopy Tour", "en", "zip line"),
        ("Lighthouse visit", "en", "light house"),
        ("Wind mill visit", "en", "windmill"),
        ("青の洞窟シュノーケリングツアー", "ja", "ベルゲンシュノーケリング"),
        ("熊猫基地半日游", "zh", "卑尔根熊猫基地"),
        ("한옥마을 산책", "ko", "한옥 투어"),
    ],
)
def test_compounds_and_unspaced_scripts(operator, found, name, language, query):
    operator("Oswick", [tour("Something else", 5, "EUR", 60), tour(name)], language=language)
    assert found(query)[0] == name


def test_a_tour_is_what_its_operator_does_unless_it_says_otherwise(operator, search):
    tours = [tour("The Classic"), tour("Whale morning")]
    operator("Harbour Birding", tours, types=["wildlife"])
    answer = search("bird watching")
    assert [x["name"] for x in answer["results"]] == ["The Classic"]


def test_only_prices_for_a_person_are_compared(operator, found, search):
    tours = [
        tour("Kayak by the hour", 10, "EUR", price_per="hour"),
        tour("Kayak for a group", 20, "EUR", price_per="group"),
        tour("Kayak for one", 60, "EUR", price_per="person"),
        tour("Kayak", 70, "EUR"),
    ]
    operator("Oars", tours)
    comparable = ["Kayak for one", "Kayak"]
    assert found(sort="price")[:2] == found(price="-100-EUR", sort="price") == comparable
    assert set(found("kayak under 100 euros")) == set(comparable)


def test_a_tie_favours_complete_tours_from_different_operators(operator, search, client):
    for name in "ABC":
        full = [tour(f"Kayak {name}{n}", 50, "EUR", 120, summary="Calm.") for n in range(40)]
        operator(name, [tour(f"Kayak {name} bare"), *full[: 40 if name == "A" else 2]])
    results = search("kayak", limit=200)["results"]
    assert {x["operator_name"] for x in results[:3]} == set("ABC")
    assert all("bare" in x["name"] for x in results[-3:])
    home = client.get("/").text
    assert "Kayak B" in home and "Kayak C" in home and "bare" not in home


@pytest.mark.parametrize(
    "less", [{"score": 0.8}, {"description": ""}, {"price": None}, {"duration_minutes": None}]
)
def test_among_equals_the_surer_and_fuller_tour_is_first(operator, found, less):
    full = {"price": 50, "currency": "EUR", "score": 0.95, "description": "We go out at dawn."}
    for name, facts in (("A", full | less), ("B", full), ("C", full | less), ("D", full | less)):
        operator(name, [tour(f"Kayak {name}", minutes=120) | facts])
    assert found("kayak")[0] == found("kayak in Bergen")[0] == found()[0] == "Kayak B"


def test_paging_skips_nothing_when_an_earlier_result_goes(operator, search):
    offered = {x: [tour(f"Kayak {x}{n}") for n in range(4)] for x in "ABC"}
    sites = {name: operator(name, tours) for name, tours in offered.items()}
    order = [x["name"] for x in search("kayak")["results"]]
    first = search("kayak", limit=4)
    owner = order[0][-2]
    recrawl(sites[owner], tours=[x for x in offered[owner] if x["name"] != order[0]])
    rest = search("kayak", cursor=first["next_cursor"])
    assert [x["name"] for x in rest["results"]] == order[4:]


def test_a_compound_of_the_typed_word_comes_before_its_translations(operator, found):
    operator("Harbour", [tour(f"Boat tour {n}", 30, "EUR", 60) for n in range(6)], types=["cruise"])
    operator("Dorp", [tour("Fluisterboottocht door het dorp")], language="nl", types=["cultural"])
    assert found("boottocht")[0] == "Fluisterboottocht door het dorp"
