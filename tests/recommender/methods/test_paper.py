"""The paper's formulas, against values worked out another way."""

import math

import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support
from sklearn.svm import SVC

from recommender import columns as c
from recommender.evaluation.metrics import average_precisions, measures, measures_with_intervals
from recommender.methods import method_class, svm
from tests.recommender.logs import cells, dataset

SEARCH = {c.DESTINATION: "d", c.MARKET: "m", c.PACKAGE: 1, c.ADULTS: 2}
FEATURES = 21


def scores(method, rows):
    data = dataset([SEARCH | row for row in rows])
    found = method_class(method).fit(data.log).scores(data.codebook.encode(cells([SEARCH])))
    return dict(zip(data.codebook.ids[c.CLUSTER], found[0], strict=True))


@pytest.mark.parametrize(
    ("method", "change", "expected"),
    [
        ("similarity-1", {c.MARKET: "x"}, math.exp(-(2**2) / (2 * 60**2))),
        ("similarity-2", {c.MARKET: "x"}, (1 - 1 / FEATURES) ** 5),
        ("similarity-3", {c.CHILDREN: 2}, (0.8 + 0.2 * math.sqrt(0.5)) ** 5),
        ("similarity-4", {c.MARKET: "x"}, (1 - 2 / (FEATURES + 1.5)) ** 5),
        ("similarity-4", {c.PACKAGE: 0}, (1 - 1.5 / (FEATURES + 1.5)) ** 5),
    ],
)
def test_the_vote_of_a_row_that_differs(method, change, expected):
    found = scores(method, [{c.CLUSTER: "other"} | change, {c.CLUSTER: "same"}])
    assert found["other"] == pytest.approx(expected, rel=1e-5)


def test_only_the_nearest_150_of_the_same_destination_vote():
    rows = [{c.CLUSTER: "far", c.PACKAGE: 0}] * 9 + [{c.CLUSTER: "near"}] * 200
    found = scores("similarity-2", [*rows, {c.CLUSTER: "away", c.DESTINATION: "e"}])
    assert found == pytest.approx({"near": 150, "far": 0, "away": 0}, abs=1e-6)


def test_date_features():
    stays = [{c.CHECK_IN: "2014-12-31", c.CHECK_OUT: "2015-01-03"}, {}]
    found = dataset([x | {c.CLUSTER: "a"} for x in stays]).log.date_features()
    assert {name: x.tolist() for name, x in found.items()} == {
        "nights": [3, -1],
        "month": [12, -1],
        "year": [2014, -1],
        "week": [52, -1],
    }


@pytest.mark.parametrize("classes", [2, 5])
def test_coupled_probabilities_are_those_of_libsvm(classes):
    random = np.random.default_rng(0)
    labels = random.integers(classes, size=120)
    features = random.normal(size=(120, 3)) + labels[:, None]
    expected = SVC(C=2, gamma=0.3, probability=True, random_state=0).fit(features, labels)
    found = svm.probabilities(svm.fit_machine(features, labels, 2, 0.3), features)
    assert found == pytest.approx(expected.predict_proba(features), abs=0.01)


def test_average_precision():
    ranked = np.tile(np.arange(7), (3, 1))
    assert average_precisions(ranked, np.array([0, 3, 5])).tolist() == [1, 0.25, 0]


def test_precision_recall_and_f1_are_macro_averages():
    random = np.random.default_rng(0)
    ranked, truth = random.integers(6, size=(200, 5)), random.integers(2, 9, size=200)
    found = measures(ranked, truth, np.ones(200))
    expected = precision_recall_fscore_support(
        truth, ranked[:, 0], average="macro", zero_division=0
    )
    assert [found["precision"], found["recall"], found["f1"]] == pytest.approx(expected[:3])


def test_one_users_repeats_do_not_narrow_the_interval():
    truth, ranked = np.arange(400) // 10 % 2, np.zeros((400, 1), int)
    _, low, high = measures_with_intervals(ranked, truth, np.arange(400) // 10)["map5"]
    assert high - low == pytest.approx(2 * 1.96 * 0.5 / math.sqrt(40), rel=0.2)
