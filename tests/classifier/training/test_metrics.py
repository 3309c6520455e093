from dataclasses import replace

import pytest
from scipy.stats import binomtest

from classifier.methods.corpus import FIELDS, PLACES, TYPES, VERDICT, Labelled
from classifier.tags import Tags, TypeTag, Verdict
from classifier.training.metrics import field_scores, proportion
from classifier.training.trials import TaggedLabel, is_worse, judged
from tests.classifier.labelled_texts import BERGEN, CUSCO, corpus_of, labelled_texts

YES = Verdict(True, 0.9)


def keys(corpus):
    return {label.key for label in corpus.labels}


@pytest.mark.parametrize(("hits", "total"), [(0, 5), (7, 10), (300, 300)])
def test_intervals_are_wilsons(hits, total):
    low, high = binomtest(hits, total).proportion_ci(method="wilson")
    expected = {"value": hits / total, "low": low, "high": high}
    assert proportion(hits, total) == pytest.approx(expected, abs=1e-3)


def test_type_scores_by_class_and_their_confusion():
    said = [(("air",), ["air"]), (("air", "golf"), ["golf"]), (("air",), ["golf"]), (("golf",), [])]
    scores = field_scores(
        TYPES,
        [
            (Labelled(0, "", types=true), Tags(YES, [TypeTag(slug, 1) for slug in given]))
            for true, given in said
        ],
    )
    assert scores["accuracy"]["value"] == 0.5
    assert scores["f1"]["low"] < scores["f1"]["value"] == 0.5 < scores["f1"]["high"]
    air = scores["classes"][0]
    assert (air["name"], air["precision"]["value"], air["recall"]["value"]) == ("air", 1, 0.3333)
    assert scores["confusion"] == {
        "classes": ["air", "golf", "(none)"],
        "rows": [[1, 1, 0], [0, 1, 1], [0, 0, 0]],
    }


def test_only_the_first_place_counts_and_none_is_a_miss():
    label = Labelled(0, "", places=(BERGEN,))
    given = [[BERGEN], [CUSCO, BERGEN], [], [replace(BERGEN, lat=70)]]
    scores = field_scores(PLACES, [(label, Tags(YES, [], places)) for places in given])
    assert (scores["accuracy"]["value"], scores["country_right"]["value"]) == (0.25, 0.5)


def test_a_group_stays_on_one_side_and_new_labels_move_no_old_one():
    pairs = [(replace(x, group=f"g{x.key // 2}"), text) for x, text in labelled_texts(600)]
    small, large = corpus_of(pairs[:200]).hold_out(), corpus_of(pairs).hold_out()
    assert keys(small.held_out) == keys(large.held_out) & set(range(200))
    assert {key // 2 for key in keys(large.held_out)}.isdisjoint(
        k // 2 for k in keys(large.training)
    )
    assert len(large.held_out) == pytest.approx(180, abs=40)


def test_folds_hold_out_every_label_once():
    folds = corpus_of(labelled_texts(50)).folds(5)
    assert sorted(key for fold in folds for key in keys(fold.held_out)) == list(range(50))
    assert all(keys(fold.training) == set(range(50)) - keys(fold.held_out) for fold in folds)


def test_a_less_trusted_field_weighs_less_and_judges_only_in_want_of_trusted_ones():
    doubted = Labelled(0, "a", True, ("air",), less_trusted=(TYPES,))
    examples = corpus_of([(doubted, "")]).examples(FIELDS)
    assert [(x.is_operator, x.types, x.weight) for x in examples] == [
        (None, ("air",), 0.3),
        (True, (), 1),
    ]
    answer = TaggedLabel(doubted, Tags(YES), doubted.fields)
    answers = [answer] * 3 + [replace(answer, label=replace(doubted, less_trusted=()))] * 10
    assert [len(judged(answers, field)) for field in (TYPES, VERDICT)] == [10, 13]
    assert len(judged(answers[:5], TYPES)) == 5


@pytest.mark.parametrize(
    ("types", "places", "expected"),
    [
        ((0, 0), (0, 0), False),
        ((3, 4), (0, 0), True),
        ((3, 4), (9, 0), False),
        ((0, 9), (30, 0), True),
    ],
)
def test_worse_is_a_loss_in_all_or_a_clear_loss_on_one_field(types, places, expected):
    steps = {TYPES: types, PLACES: places}
    changed = {name: {"gained": gained, "lost": lost} for name, (gained, lost) in steps.items()}
    assert is_worse(changed) is expected
