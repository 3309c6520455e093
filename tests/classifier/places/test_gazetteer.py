import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from classifier.places import index, knowledge
from classifier.places.gazetteer import country_name
from classifier.places.rows import TOWN
from classifier.places.words import name_keys
from tests.classifier.places.support import gazetteer
from travelsite.core.geo import km


@pytest.mark.parametrize(
    ("query", "name", "country"),
    [
        ("Bergen", "Bergen", "NO"),
        ("bergen, germany", "Bergen", "DE"),
        ("Bergen Norway", "Bergen", "NO"),
        ("TROMSO", "Tromsø", "NO"),
        ("reykj", "Reykjavík", "IS"),
        ("Toskana", "Tuscany", "IT"),
        ("lago di garda", "Lake Garda", "IT"),
        ("Paris, TX", "Paris", "US"),
        ("Granada, NI", "Granada", "NI"),
        ("京都", "Kyoto", "JP"),
        ("Байкал", "Lake Baikal", "RU"),
    ],
)
def test_search_puts_the_best_known_match_first(query, name, country):
    first = gazetteer().search(query, 3)[0]
    assert (first.name, first.country) == (name, country)


@pytest.mark.parametrize("query", ["", " , ", "qqzzxq", "Bergen, Peru", "a" * 999, "\0\ud800"])
def test_search_finds_nothing_for_nonsense(query):
    assert gazetteer().search(query, 5) == []


def test_search_prefers_a_name_to_an_alias_unless_the_name_is_obscure():
    assert all(place.name.startswith(("San", "Sã")) for place in gazetteer().search("san", 8))
    assert gazetteer().search("münch", 1)[0].name == "Munich"


def test_search_keeps_to_its_limit():
    assert len(gazetteer().search("san", 7)) == 7


def test_nearest_prefers_a_city_to_its_quarters():
    assert gazetteer().nearest(48.87, 2.33).name == "Paris"


@pytest.mark.parametrize("position", [(-16.8, -179.99), (90, 0), (-90, 0), (0, -140), (64, -19)])
def test_nearest_agrees_with_a_search_of_every_town(position):
    towns = gazetteer().places[gazetteer().places["level"] == TOWN]
    lat, lon = np.radians(position)
    lats, lons = np.radians(towns["lat"].astype(float)), np.radians(towns["lon"].astype(float))
    cosines = np.sin(lat) * np.sin(lats) + np.cos(lat) * np.cos(lats) * np.cos(lons - lon)
    found = gazetteer().nearest(*position)
    assert km(*position, found.lat, found.lon) < 6371 * np.arccos(cosines.max()) + 8


@pytest.mark.parametrize("position", [(91, 0), (float("nan"), 0), (0, float("inf"))])
def test_nearest_refuses_what_is_no_position(position):
    with pytest.raises(ValueError, match="no position"):
        gazetteer().nearest(*position)


def test_place_names_are_told_from_ordinary_words():
    places = ["lisboa", "paris", "yosemite", "tuscany", "iceland", "hawaii", "california"]
    words = ["reading", "nice", "kayak", "tour", "island", "wine", "safari", "cruise", "playa", ""]
    assert [word for word in places + words if gazetteer().is_place_name(word)] == places


def test_country_names():
    assert [country_name(code) for code in ("no", "HK", "QQ")] == ["Norway", "Hong Kong", "QQ"]


def test_distance_crosses_the_date_line():
    assert km(0, 179.5, 0, -179.5) == pytest.approx(111.2, abs=0.1)
    assert km(10, 20, -10, -160) == pytest.approx(20015, abs=1)


def test_every_listed_resort_is_in_geonames():
    for country, towns in knowledge.rows("resorts.tsv", 2):
        names = [town.split("|")[0].split(",")[0] for town in knowledge.split(towns, ";")]
        owners, rows, _ = gazetteer().names.meanings(name_keys(names))
        at_home = gazetteer().places["country"][rows] == country.encode()
        assert {names[owner] for owner in owners[at_home]} == set(names)


def test_a_bad_row_is_named(tmp_path, monkeypatch):
    (tmp_path / "states.tsv").write_text("# comment\nNO 60 5\n")
    monkeypatch.setattr(knowledge, "FOLDER", tmp_path)
    with pytest.raises(ValueError, match="line 2: expected 5 columns"):
        list(knowledge.rows("states.tsv", 5))


def test_two_builds_at_once_leave_one_index_and_nothing_stale(tmp_path, monkeypatch):
    builds = []

    def build():
        builds.append(time.sleep(0.05))
        return {"numbers": np.arange(3)}

    monkeypatch.setattr(index, "_build", build)
    for stale in ("places-0123456789abcdef", "building-places-killed", "unrelated"):
        (tmp_path / stale).mkdir()
    with ThreadPoolExecutor(2) as pool:
        loaded = list(pool.map(index.load, [tmp_path] * 2))
    assert [arrays["numbers"].tolist() for arrays in loaded] == [[0, 1, 2]] * 2
    assert sorted(path.name[:7] for path in tmp_path.iterdir()) == ["places-", "places.", "unrelat"]
    assert index.load(tmp_path)["numbers"].tolist() == [0, 1, 2]
    assert len(builds) == 1


@pytest.mark.parametrize(
    ("query", "region"),
    [
        ("Manali", "Himachal Pradesh"),
        ("Sydney, NS", "Nova Scotia"),
        ("Portland, ME", "Maine"),
        ("Portland, OR", "Oregon"),
        ("Svolvær", "Lofoten"),
        ("Peru", ""),
        ("Lisbon", ""),
    ],
)
def test_the_region_that_tells_namesakes_apart(query, region):
    assert gazetteer().region_name(gazetteer().search(query, 1)[0]) == region
