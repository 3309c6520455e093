"""What every tagging method must do."""

import io
from dataclasses import replace

import numpy as np
import pytest

from classifier.documents import Document, DocumentPage
from classifier.methods.corpus import PLACES, TYPES, VERDICT
from classifier.methods.model import Model
from classifier.methods.registry import METHODS, Background
from classifier.taggers import gazetteer
from classifier.topics.types import built_in_types
from classifier.training.metrics import is_right
from tests.classifier.labelled_texts import KINDS, corpus_of, labelled_texts

ODD_TEXTS = ["", " \n", "1234 !!!", "\ud800", "日本語のテキスト", "kayak " * 6000]


@pytest.fixture(scope="module")
def known():
    return Background(built_in_types(), gazetteer())


@pytest.fixture(scope="module", params=METHODS)
def method(request):
    return METHODS[request.param]


@pytest.fixture(scope="module")
def learned(method, known):
    return method.train(known, corpus_of(labelled_texts(30)))


@pytest.fixture(scope="module")
def model(learned, known):
    """Through storage, as the product loads it."""
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **learned)
    packed.seek(0)
    return Model(known, dict(np.load(packed, allow_pickle=False)))


def test_it_answers_new_texts_of_the_kinds_it_learned(method, learned, model):
    assert method.fields(learned)
    for label, document in corpus_of(list(labelled_texts(36))[30:]):
        [tags] = model.tag([document])
        assert all(is_right(field, label, tags) for field in label.fields)


def test_every_tag_has_a_confidence_and_a_sentence_from_its_page(model):
    text = KINDS[0][3]
    [tags] = model.tag([Document([DocumentPage("https://a.example/", "", text)])])
    assert 0.5 <= tags.verdict.confidence <= 1
    for tag in (tags.verdict, tags.types[0], tags.places[0]):
        assert 0 < tag.confidence <= 1
        assert tag.evidence.sentence in text
        assert tag.evidence.page == "https://a.example/"


def test_odd_texts_get_one_answer_each_whatever_their_company(model):
    documents = [Document.from_text(text) for text in ODD_TEXTS]
    assert model.tag(documents) == [model.tag([document])[0] for document in documents]
    assert model.tag([]) == []
    assert model.tag(documents[:1])[0].places == []


def test_training_again_gives_the_same_arrays(method, known, learned):
    again = method.train(known, corpus_of(labelled_texts(30)))
    assert again.keys() == learned.keys()
    assert all(np.array_equal(again[name], learned[name]) for name in learned)


@pytest.mark.parametrize("count", [0, 1, 4])
def test_labels_that_are_few_or_all_alike_are_no_error(method, known, count):
    learned = method.train(known, corpus_of(labelled_texts(count, KINDS[:1])))
    own = set(method.fields(learned))
    assert own <= {PLACES} if method.needs_labels else own == {VERDICT, TYPES, PLACES}


def test_a_renamed_type_is_given_by_its_new_slug(known, learned):
    types = [
        replace(x, slug="paddling", formerly=("water",)) if x.slug == "water" else x
        for x in known.types
    ]
    model = Model(known._replace(types=types), learned)
    [tags] = model.tag([Document.from_text(KINDS[0][3])], [TYPES])
    assert tags.types[0].slug == "paddling"
