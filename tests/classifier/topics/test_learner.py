import io
import random

import numpy as np
import pytest

from classifier.documents import Document, DocumentPage
from classifier.methods.examples import Example
from classifier.topics.default import TopicTagger, TypeDefinition, built_in_types, train

TYPES = built_in_types()
FILLER = ["amber", "birch", "cobalt", "dusk", "ember", "fern", "garnet", "hazel", "indigo", "jade"]


def as_site(text):
    return Document([DocumentPage("https://example.org/", "", text)], "https://example.org/")


def examples(word, count=30, make=Document.from_text, **label):
    words = random.Random(word)
    texts = (f"{' '.join(words.sample(FILLER, 3))}. Try {word} here." for _ in range(count))
    return [Example(make(text), **label) for text in texts]


def jargon(**options):
    """Made-up words, of which the built-in knowledge can know nothing."""
    return [
        *examples("zorvik", is_operator=True, types=("sailing",), **options),
        *examples("plimbo", is_operator=False, types=("golf",), **options),
    ]


def answer(learned, document, types=TYPES):
    return TopicTagger(types, learned).tag([document])[0]


@pytest.fixture(scope="module")
def learned():
    return train(TYPES, iter(jargon()))


def test_labels_teach_new_words_and_show_them_as_evidence(learned):
    verdict, types = answer(learned, Document.from_text("Good morning. A zorvik awaits."))
    assert verdict.is_operator
    assert types[0].slug == "sailing"
    assert verdict.evidence.sentence == types[0].evidence.sentence == "A zorvik awaits."


def test_types_without_labels_keep_their_knowledge(learned):
    _, types = answer(learned, Document.from_text("Skydiving over the lake"))
    assert types[0].slug == "air"


def test_what_is_learned_is_stored_without_a_pickle(learned):
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **learned)
    file.seek(0)
    document = Document.from_text("zorvik")
    assert answer(dict(np.load(file)), document) == answer(learned, document)


def test_labels_on_texts_leave_sites_alone_and_the_reverse(learned):
    site, text = as_site("zorvik by bike"), Document.from_text("zorvik by bike")
    assert answer(learned, site) == answer(None, site)
    from_sites = train(TYPES, jargon(make=as_site))
    assert answer(from_sites, text) == answer(None, text)
    assert answer(from_sites, site) != answer(None, site)


def test_a_type_renamed_after_training_keeps_what_was_learned(learned):
    types = [TypeDefinition("yachts", "Yachts", "", formerly=("sailing",)), *TYPES[2:]]
    assert answer(learned, Document.from_text("zorvik"), types)[1][0].slug == "yachts"


def test_labels_teach_an_added_type_against_the_built_in_knowledge():
    types = [*TYPES, TypeDefinition("club", "Programme K", "")]
    labels = [*examples("zorvik hiking", types=("club",)), *examples("hiking", types=("hiking",))]
    taught = train(types, labels)
    texts = ["Try zorvik hiking here.", "Try hiking here."]
    assert [found[0].slug for found in TopicTagger(types, taught).tag_types(texts)] == [
        "club",
        "hiking",
    ]


@pytest.mark.parametrize(
    "labels",
    [
        pytest.param([], id="none"),
        pytest.param(jargon(count=4), id="too few"),
        pytest.param(examples("zorvik", 60, is_operator=True, types=("golf",)), id="all alike"),
        pytest.param(jargon(group="one site"), id="one group"),
        pytest.param(jargon(weight=0), id="no weight"),
        pytest.param(examples("zorvik", types=("retired",)), id="unknown type"),
    ],
)
def test_labels_that_prove_nothing_change_nothing(labels):
    assert train(TYPES, labels) == {}


def test_a_few_wrong_labels_do_not_overturn_the_knowledge():
    labels = [
        *examples("our guided kayak tours", 20, is_operator=True),
        *examples("our hotel rooms", 20, is_operator=False),
        *examples("our guided bike tours", 2, is_operator=False),
    ]
    verdict, _ = answer(train(TYPES, labels), Document.from_text("Try our guided bike tours"))
    assert verdict.is_operator
