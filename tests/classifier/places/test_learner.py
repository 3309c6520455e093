import io

import numpy as np
import pytest

from classifier.documents import Document
from classifier.methods.examples import Example
from classifier.places.tagger import PlaceTagger, train
from classifier.tags import PlaceTag
from tests.classifier.places.support import gazetteer

BERGEN = PlaceTag("", "NO", 60.39, 5.32)
LIMA = PlaceTag("Lima", "PE", -12.05, -77.04)
CAIRNS = PlaceTag("Cairns", "AU", -16.92, 145.77)


def example(text, place, **fields):
    return Example(Document.from_text(text), places=(place,), **fields)


def places(text, examples):
    stored = io.BytesIO()
    np.savez(stored, allow_pickle=False, **train(gazetteer(), examples))
    stored.seek(0)
    return PlaceTagger(gazetteer(), dict(np.load(stored))).tag([Document.from_text(text)])[0]


def main_place(text, examples=()):
    found = places(text, examples)
    return (found[0].name, found[0].country) if found else None


def test_no_labels_change_nothing():
    unplaced = [Example(Document.from_text("Tours in Oslo"), is_operator=True)]
    assert main_place("Tours in Lima") == main_place("Tours in Lima", unplaced) == ("Lima", "PE")


def test_a_word_of_labelled_texts_becomes_a_name():
    examples = [example(f"{verb} up Vidvangtind", BERGEN) for verb in ("Hike", "Run")]
    assert main_place("Sunrise on Vidvangtind") is None
    assert main_place("Sunrise on Vidvangtind", examples) == ("Bergen", "NO")


def test_a_label_s_own_name_is_learned():
    cove = PlaceTag("Quillwort Cove", "CA", 49.3, -126.1, "sight")
    assert main_place("Kayak Quillwort Cove", [example("Boats", cove)]) == ("Quillwort Cove", "CA")


def test_labels_settle_a_namesake():
    there = PlaceTag("", "NI", 11.93, -85.96)
    examples = [example(f"Granada by {means}", there) for means in ("boat", "bike", "foot")]
    assert main_place("Tours in Granada") == ("Granada", "ES")
    assert main_place("Tours in Granada", examples) == ("Granada", "NI")


def test_a_word_used_all_over_the_world_teaches_no_place():
    examples = [example("Book with Zipzorb", place) for place in (BERGEN, LIMA, CAIRNS)]
    assert main_place("Book with Zipzorb", examples) is None


def test_labels_discredit_a_name_that_misleads():
    examples = [example("Paddle a Kelowna canoe", place) for place in (BERGEN, LIMA, CAIRNS) * 9]
    text = "Kelowna tours: a Kelowna boat on Windermere"
    assert main_place(text) == ("Kelowna", "CA")
    assert main_place(text, examples) == ("Windermere", "GB")


def test_one_wrong_label_does_not_move_a_known_place():
    assert main_place("Tours in Paris", [example("Tours in Paris", LIMA)]) == ("Paris", "FR")


def test_one_group_is_one_witness():
    examples = [example("Tours in Paris", LIMA, group="same operator")] * 100
    assert main_place("Tours in Paris", examples) == ("Paris", "FR")


@pytest.mark.parametrize("text", ["Paper Lantern Overnight Junk Cruises", "Canyoning"])
def test_one_site_s_everyday_words_do_not_become_names(text):
    assert main_place(text, [example(text, BERGEN, group="one site")] * 3) is None


def test_everyday_words_of_several_sites_stay_a_faint_guess():
    text = "Paper Lantern Overnight Junk Cruises"
    [guess] = places(text, [example(text, BERGEN)] * 5)
    assert guess.confidence < 0.1


def test_the_words_of_one_label_count_as_one():
    text = "Hike Vidvangtind, Skarvlinuten and Brattgjelet"
    examples = [example(text, BERGEN)]
    [one], [three] = places("Hike Vidvangtind", examples), places(text, examples)
    assert one.name == three.name == "Bergen"
    assert three.confidence == pytest.approx(one.confidence, abs=0.05)


def test_the_words_of_one_label_give_way_to_a_known_name():
    examples = [example("Zipzorb Quillwort Junk Cruises", BERGEN)]
    text = "Zipzorb Quillwort. Zipzorb Junk Cruises. Small-boat Overnight Cruise in Ha Long Bay"
    assert [place.country for place in places(text, examples)] == ["VN"]


def test_a_word_of_one_label_narrows_down_a_country():
    examples = [example("Hike up Vidvangtind", BERGEN)]
    assert main_place("Sunrise on Vidvangtind in Norway", examples) == ("Bergen", "NO")


def test_a_label_s_own_name_may_be_made_of_everyday_words():
    examples = [example("Boats", PlaceTag("Our Own Cove", "NO", 60.4, 5.3, "sight"))]
    assert main_place("Kayak trips in Our Own Cove", examples) == ("Our Own Cove", "NO")
