"""A tour's type and place, given the operator's."""

import pytest

from classifier.places.tagger import PlaceTagger
from classifier.tags import Evidence, TypeTag
from classifier.topics.default import TopicTagger, TypeDefinition, built_in_types
from classifier.tour_wording import TourWording
from tests.classifier.places.support import gazetteer
from travelsite.core.geo import km

PAGE = "https://tours.example/tours"


def tour(words):
    """From "name" or "name: text" or "list > name: text"."""
    listed, _, words = words.rpartition(" > ")
    name, _, text = words.partition(": ")
    return TourWording((name, "", listed, text, text), PAGE, listed)


def place(query):
    return gazetteer().search(query, 1)[0]


def places(tours, *operators, overruled=None):
    tagger = PlaceTagger(gazetteer())
    return tagger.tag_tours([*map(tour, tours)], [*map(place, operators)], overruled)


@pytest.fixture(scope="module")
def types():
    tagger = TopicTagger(built_in_types())
    return lambda tours, *slugs: tagger.tag_tours(
        [*map(tour, tours)], [TypeTag(slug, 0.9) for slug in slugs]
    )


@pytest.mark.parametrize(
    ("operator", "tours", "expected"),
    [
        ("overland", ["Wild Atlantic Way: Castles, cliffs and pubs.", "Alps by motorcycle"], None),
        ("cycling", ["National park ride: Forest trails and lakes.", "City bike tour"], None),
        ("fishing", ["Full day tour", "Half day trip", "Fly fishing week"], None),
        ("cultural", ["Mask festival: Monks dance in the temple.", "Valley temples"], None),
        ("cultural", ["Rafting the gorge", "Old town walk", "Castle tour"], "water"),
        ("wildlife", ["Kilimanjaro trek: Hike to the summit.", "Big five safari"], "hiking"),
        (
            "cultural",
            ["Wine tours > The long day", "Wine tours > Tasting", "Old town walk"],
            "culinary",
        ),
    ],
)
def test_the_type_of_the_first_tour(types, operator, tours, expected):
    assert types(tours, operator)[0][0].slug == (expected or operator)


def test_a_type_is_quoted_and_left_out_where_nothing_tells(types):
    [tags] = types(["Morning out: We paddle sea kayaks. Bring a hat."])
    assert tags[0].evidence == Evidence("We paddle sea kayaks.", PAGE)
    assert types(["Option B"]) == [[]]
    assert types([]) == []


def test_a_type_that_a_curator_added_is_a_candidate():
    tagger = TopicTagger([*built_in_types(), TypeDefinition("ghosts", "Ghost tours", "haunted")])
    [tags] = tagger.tag_tours([tour("Ghost tour: Haunted lanes.")], [TypeTag("ghosts", 0.9)])
    assert tags[0].slug == "ghosts"


@pytest.mark.parametrize(
    ("operator", "tours", "expected"),
    [
        ("Marco Island", ["Naples sunset cruise", "Dolphin trip"], "Naples, FL"),
        ("Marco Island", ["Key West day trip: We leave from Naples.", "Dolphins"], "Key West"),
        ("Bergen", ["Sunset kayak", "Island kayak"], "Bergen"),
        ("Delhi", ["BALI", "DUBAI", "THAILAND", "GOA"], "Bali"),
        ("Mumbai", ["Paris: Five nights in the city of light.", "Dubai", "Singapore"], "Paris"),
        ("Leeds", ["Paris: See the Louvre and the Eiffel Tower.", "York by coach"], "Paris"),
        ("Cusco", ["TOUR DE 3 HORAS, DE NOCHE", "Valle Sagrado"], "Cusco"),
        ("Srinagar", ["Kolahoi trek: The Matterhorn of Kashmir.", "Gulmarg day"], "Srinagar"),
        ("Rome", ["The Baths of Diocletian", "Colosseum tour"], "Rome"),
        ("Key West", ["Sunset sail: Step aboard Whistler, our sloop.", "Reef trip"], "Key West"),
        ("Hanoi", ["Sapa tours > Two days in the hills", "Hanoi food walk"], "Sapa"),
    ],
)
def test_the_place_of_the_first_tour(operator, tours, expected):
    given, right = places(tours, operator)[0], place(expected)
    assert km(given.lat, given.lon, right.lat, right.lon) < 100


def test_a_place_is_quoted():
    [given] = places(["Day out: Bring a hat. We paddle around Tofino."], "Vancouver Island")
    assert (given.name, given.evidence) == ("Tofino", Evidence("We paddle around Tofino.", PAGE))
    assert 0.4 < given.confidence <= 1


def test_a_tour_that_names_its_operators_place_keeps_its_own_quote():
    [given] = places(["Tofino by kayak"], "Tofino")
    assert given.evidence == Evidence("Tofino by kayak", PAGE)


def test_no_place_where_nothing_tells():
    assert places(["Gift card", ""]) == [None, None]


def test_a_label_settles_a_namesake():
    [given] = places(["Sydney harbour cruise"], "Sydney, NS", overruled=[place("Sydney")])
    assert given.country == "CA"


def test_no_tour_stays_where_a_label_ruled_out():
    tours = ["Lisbon food walk", "Sintra palaces", "Seville by night"]
    found = places(tours, "Seville", overruled=[place("Lisbon"), place("Seville")])
    assert {given.country for given in found if given} == {"ES"}
