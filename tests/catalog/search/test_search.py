from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.catalog.samples import EAST_OF_THE_LINE, WEST_OF_THE_LINE, recrawl, tour, town

BERGEN_KAYAKS = {"Øygarden kayak day", "Sunset kayaking", "River paddle"}


def test_words_are_stemmed_in_each_language_and_blind_to_accents(directory, found):
    assert set(found("KAYAKS")) == BERGEN_KAYAKS | {"Arctic kayak week"}
    assert found("oygarden") == ["Øygarden kayak day"]
    assert found("cafe") == found("Cafe\u0301") == ["Café and wine walk"]
    assert found("grosse") == ["Wanderungen zur Großen Alm"]
    assert found("寺社") == found("寺") == ["早朝の寺社めぐり"]


def test_a_word_in_the_name_comes_first(directory, found):
    assert found("kayak")[-1] == "River paddle"


def test_words_of_praise_or_thrift_exclude_nothing(directory, found):
    assert found("best kayak tours") == found("kayak") != []
    cheap = found("cheap kayak tours")
    assert set(cheap) == set(found("kayak")) and cheap[0] == "Sunset kayaking"


def test_places_are_understood(directory, found):
    assert set(found("kayak near Bergen")) == BERGEN_KAYAKS
    assert set(found("kayak", near="Bergen, Norway", km=100)) == BERGEN_KAYAKS
    assert found("kayak tromso") == ["Arctic kayak week"]
    assert len(found("wine tours in Tuscany")) == len(found("Italia")) == 2
    assert set(found("Mediterranean", type="sailing")) == {"Yacht charter", "Yacht regatta"}
    assert found("asia") == ["早朝の寺社めぐり"]


def test_a_qualifier_or_the_directory_chooses_among_namesakes(operator, search):
    operator("Lobster Walks", [tour("Harbour walk")], town("Portland", "US", 43.66, -70.26))
    assert search("near Portland")["totals"]["tours"] == 1
    assert search("near Portland, Oregon")["totals"]["tours"] == 0


def test_slips_are_forgiven_but_real_words_are_not_changed(directory, search, found):
    assert search("kayk near Bergen")["understood"]["corrected"] == {"kayk": "kayak"}
    assert found("reggatta") == found("regat") == ["Yacht regatta"]
    assert found("wanderung near Insbruk") == ["Wanderungen zur Großen Alm"]
    assert found("mine") == []


def test_types_are_understood(directory, search, found):
    hikes = {"Ridge walk", "Wanderungen zur Großen Alm"}
    assert set(found("hiking")) == set(found("trekking")) == set(found("senderismo")) == hikes
    assert search("snorkelling")["understood"]["broadened"] == {"snorkelling": "water"}


def test_a_length_in_days_finds_the_tours_that_last_so_long(directory, found):
    assert set(found("day trips from Bergen")) >= {"Sunset kayaking", "Ridge walk"}
    assert found("half-day kayak") == ["River paddle"]
    assert found("full day kayak") == ["Øygarden kayak day"]
    assert found("7 days kayak") == ["Arctic kayak week"]
    assert found("day yacht") == ["Yacht regatta"]


def test_operators_are_found_even_without_tours(directory, search, found):
    assert search("quiet anglers")["kind"] == "operators"
    assert found("regatta", kind="operators") == ["Jadran Sails"]
    assert found(kind="operators", duration="week") == ["Arctic Oars"]


def test_every_count_is_what_choosing_it_gives(directory, search):
    for asked in (
        {"near": "Bergen", "type": "water"},
        {"price": "-100-EUR"},
        {"kind": "operators"},
    ):
        asked = {"kind": "tours"} | asked
        facets = search(**asked)["facets"]
        assert facets["type"] and facets["price"] and facets["duration"] and facets["language"]
        for name, choices in facets.items():
            for choice in filter(lambda x: x["value"], choices):
                totals = search(**asked | {name: choice["value"]})["totals"]
                assert totals[asked["kind"]] == choice["count"], (name, choice)


def test_prices_are_compared_by_value(directory, found):
    cheapest = ["Café and wine walk", "早朝の寺社めぐり", "Sunset kayaking"]
    assert found(sort="price")[:3] == cheapest
    assert found(price="-40-EUR", sort="price") == cheapest[:2]
    assert found(sort="-price")[0] == "Arctic kayak week"
    assert found(sort="price")[-1] == found(sort="-price")[-1] == "Ridge walk"


def test_a_currency_without_a_rate_is_compared_only_with_itself(operator, found):
    operator("Far Walks", [tour("Walk", 10, "ETB")])
    assert found(price="-100-EUR") == []
    assert found(price="-100-ETB") == ["Walk"]


def test_distances_and_the_map_cross_the_date_line(operator, search, client):
    operator("East", [tour("East dive")], EAST_OF_THE_LINE)
    operator("West", [tour("West dive")], WEST_OF_THE_LINE)
    results = search(near="-16.8,179.95", km=25, sort="distance")["results"]
    assert [round(x["distance_km"]) for x in results] == [0, 15]
    nearby = client.get(f"/api/v1/tours/{results[0]['id']}").json()
    assert [x["name"] for x in nearby["similar"] + nearby["nearby"]] == ["East dive"]

    view = {"west": 170, "east": 190, "south": -20, "north": -10}
    close, far = (client.get("/api/v1/map", view | {"zoom": x}).json() for x in (11, 4))
    assert sorted(x["lon"] for x in close["markers"]) == [179.95, 180.05]
    assert [x["count"] for x in far["markers"]] == [2]
    assert far["extent"][2] - far["extent"][0] < 1
    box = ",".join(map(str, far["markers"][0]["bounds"]))
    assert search(box=box)["totals"]["tours"] == 2


def test_search_follows_changes_at_once(directory, found):
    assert len(found("wine")) == 2
    recrawl(directory["Cantina Rossa"], tours=[tour("Truffle hunt", 80, "CHF")])
    assert found("cafe") == []
    assert found("trufle", price="50-100-CHF") == ["Truffle hunt"]


def test_remembered_words_are_forgotten_on_a_change(directory, found):
    assert len(found("yacht")) == len(found("yacht")) == 2
    recrawl(directory["Arctic Oars"], tours=[tour("Yacht week")])
    assert len(found("yacht")) == 3


def test_an_empty_directory_can_be_searched(db, client):
    for path in ("/", "/search/?q=kayak+near+Bergen", "/map/", "/places/", "/api/v1/map"):
        assert client.get(path).status_code == 200


SYNTAX = ['"', "'", "*", " OR ", "NEAR(", ":*", "&", "|", "\\", "%s", "\0", "near ", "Bergen ", ","]


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(SYNTAX) | st.text(max_size=6), max_size=8).map("".join))
def test_any_text_is_a_valid_search(directory, client, text):
    for names in (["q", "theme"], ["near"], ["place", "type", "km", "price", "page", "box"]):
        assert client.get("/search/", dict.fromkeys(names, text)).status_code == 200


def test_a_query_that_unfolds_past_the_limit_is_cut(directory, client):
    text = "ﷺ" * 200
    assert client.get("/search/", {"q": text, "near": text}).status_code == 200
