import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.clustering import METHODS, cluster_texts
from classifier.clustering.vocabulary import most_varied
from classifier.terms import count_terms

pytestmark = pytest.mark.django_db

WORDS = {
    "cycling": "bicycles cycling pedalling helmets saddle gears",
    "wine": "wineries tastings vineyards cellars grapes sommelier",
    "pottery": "pottery glazes kiln ceramics clay potter",  # no type covers these two
    "stars": "telescopes planets galaxies astronomer nebula constellations",
}


def texts_of(kinds, each=12):
    chance = random.Random(0)
    towns = ["Lisbon, Lisbon", "Nairobi, Nairobi", "Kyoto, Kyoto"]
    return [
        f"Tours in {towns[n % 3]}: {' '.join(chance.sample(WORDS[kind].split(), 4))}"
        for kind in kinds
        for n in range(each)
    ]


def groups(assignments, each=12):
    return [set(assignments[start : start + each]) for start in range(0, len(assignments), each)]


@pytest.mark.parametrize("method", METHODS)
def test_it_groups_by_kind_not_by_place_and_names_with_whole_words(method):
    found = cluster_texts(texts_of(WORDS), 4, method)
    assert sorted(map(sorted, groups(found.assignments))) == [[0], [1], [2], [3]]
    for words, [number] in zip(WORDS.values(), groups(found.assignments), strict=True):
        assert len(found.terms[number]) >= 3
        assert set(found.terms[number]) <= set(words.split())


@pytest.mark.parametrize("kinds", [["pottery", "stars"], ["wine", "pottery", "stars"], [*WORDS]])
def test_the_default_chooses_the_number(kinds):
    found = cluster_texts(texts_of(kinds))
    assert sorted(map(sorted, groups(found.assignments))) == [[n] for n in range(len(kinds))]


@pytest.mark.parametrize(
    "boilerplate",
    [
        "Home. Contact. Duration: 3 hours. Price per person. View details. Book now",
        "Startseite. Kontakt. Dauer: 3 Stunden. Preis pro Person. Mehr erfahren. Jetzt buchen",
        "ホーム 所要時間 料金 予約する",
    ],
)
def test_the_default_names_no_cluster_after_menus_and_buttons(boilerplate):
    texts = [f"{text}. {boilerplate}" for text in texts_of(["pottery"])] + texts_of(["stars"])
    found = cluster_texts(texts, 2)
    name = found.terms[found.assignments[0]]
    assert len(name) >= 3
    assert set(name) <= set(WORDS["pottery"].split())


def test_the_default_joins_one_kind_of_tour_across_languages():
    bikes = ["Guided bike tours", "Rutas en bicicleta", "Geführte Radtouren", "サイクリングツアー"]
    fishing = ["Fishing charters", "Salidas de pesca", "Angeltouren", "Рыбалка с гидом"]
    found = cluster_texts(bikes + fishing, 2)
    assert sorted(map(sorted, groups(found.assignments, 4))) == [[0], [1]]


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=25)
@given(
    texts=st.lists(st.sampled_from(["", "?", "kayak", "kayak tour", "wine", "温泉"]), max_size=12),
    count=st.none() | st.integers(1, 6),
)
def test_any_texts_get_clusters_numbered_by_size(method, texts, count):
    found = cluster_texts(texts, count, method)
    sizes = [found.assignments.count(n) for n in range(len(found.terms))]
    assert sum(sizes) == len(texts)
    assert sizes == sorted(filter(None, sizes), reverse=True)
    assert len(sizes) <= min(count or len(texts), len(set(texts)))


def test_terms_are_ranked_by_variance_not_by_frequency():
    texts = [["steady"] * 3] * 5 + [["bursty"] * 6, ["bursty"]] + [["rare"]] + [["other"]] * 2
    terms = count_terms([*words, "bland"] for words in texts)
    assert [terms.words[n] for n in most_varied(terms)] == ["bursty", "steady", "other"]


def test_a_cluster_is_named_after_its_subject_or_not_at_all():
    found = cluster_texts(texts_of(["cycling", "wine", "pottery"]), 3)
    assert [found.names[number] for [number] in groups(found.assignments)] == [
        "Cycling",
        "Wine",
        "",
    ]


def test_a_clusters_words_are_of_one_language():
    english = ["We take you on a bicycle with a helmet and a saddle for the whole of the day"] * 5
    italian = [
        "Vi portiamo in bicicletta con il casco e la sella per tutti i giorni che volete"
    ] * 4
    found = cluster_texts(english + italian + texts_of(["wine"]), 2)
    assert found.names[found.assignments[5]] == "Cycling"
    assert set(found.terms[found.assignments[5]]) <= set(english[0].split())
