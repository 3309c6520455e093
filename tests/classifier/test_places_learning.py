import io

import numpy as np

from classifier.documents import Document
from classifier.examples import Example
from classifier.places.tagger import PlaceTagger, train
from classifier.tags import PlaceTag
from tests.classifier.places_support import gazetteer

BERGEN = PlaceTag("", "NO", 60.39, 5.32)
LIMA = PlaceTag("Lima", "PE", -12.05, -77.04)
CAIRNS = PlaceTag("Cairns", "AU", -16.92, 145.77)


def example(text, place, **fields):
    return Example(Document.from_text(text), places=(place,), **fields)


def main_place(text, examples=()):
    stored = io.BytesIO()
    np.savez(stored, allow_pickle=False, **train(gazetteer(), examples))
    stored.seek(0)
    found = PlaceTagger(gazetteer(), dict(np.load(stored))).tag([Document.from_text(text)])[0]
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
