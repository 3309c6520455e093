import numpy as np
import xgboost

from classifier.fitting.boosting import Settings, fit_trees, fold_of, grow
from classifier.trees import Table, Trees

VALUES = np.random.default_rng(0).random((1500, 3), np.float32)
TABLE = Table(["a", "b", "c"], VALUES)
ANSWERS = VALUES[:, 0] * VALUES[:, 1] > np.random.default_rng(1).random(1500) / 2
ONES = np.ones(1500, np.float32)


def test_numpy_gives_the_answers_of_xgboost(monkeypatch):
    boosters, train = [], xgboost.train
    monkeypatch.setattr(xgboost, "train", lambda *x: boosters.append(train(*x)) or boosters[0])
    trees = Trees.from_json(grow(TABLE, ANSWERS, ONES, Settings(rounds=20)).to_json())
    expected = boosters[0].predict(xgboost.DMatrix(VALUES, base_margin=0 * ONES))
    assert np.allclose(trees.predict(TABLE), expected, atol=1e-3)


def test_features_go_by_name_and_a_missing_one_is_zero():
    trees = grow(TABLE, ANSWERS, ONES, Settings(rounds=20, column_share=1))
    rows = [{"b": 0.9, "a": 0.9, "unknown": 5}, {"a": 0.9, "b": 0.9, "c": 0}, {}]
    first, second, empty = trees.predict(rows)
    assert first == second > 0.8 > 0.2 > empty


def test_held_out_chances_are_calibrated_and_from_the_other_folds():
    sites = [f"site {n % 30}" for n in range(1500)]
    fit = fit_trees(TABLE, ANSWERS, sites, settings=Settings(rounds=30))
    assert abs(fit.held_out.mean() - ANSWERS.mean()) < 0.01
    assert np.allclose(fit.folds[fold_of(sites[0])].predict(TABLE)[0], fit.held_out[0])


def test_new_trees_are_added_to_the_old():
    base = grow(TABLE, ANSWERS, ONES, Settings(rounds=20))
    taught = grow(TABLE, ANSWERS & (VALUES[:, 2] < 0.5), ONES, Settings(column_share=1), base)
    assert taught.trees[:20] == base.trees
    low, high = taught.predict([{"a": 0.9, "b": 0.9, "c": c} for c in (0.1, 0.9)])
    assert low > 0.7 > 0.3 > high
