"""The paper's classifiers: fitted by scikit-learn, kept as plain arrays, and applied from those."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import logit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from classifier.methods.examples import Example, Learned
from classifier.methods.registry import Background
from classifier.paper.bag_of_words import (
    Thresholds,
    choose_terms,
    hashed_counts,
    text_of,
    with_terms,
)
from classifier.terms import unit_rows

OPERATOR, NOT_OPERATOR = "operator", "not operator"
_CALIBRATION_FOLDS = 3
_LEAF = -1  # scikit-learn's mark in place of a child


@dataclass
class Counted:
    """Labelled documents as term counts."""

    counts: csr_array
    classes: list[tuple[str, ...]]  # of each document, main one first
    weights: NDArray[np.float64]

    def rows(self, chosen: list[int]) -> "Counted":
        return Counted(self.counts[chosen], [self.classes[n] for n in chosen], self.weights[chosen])


Fit = Callable[[Counted], Learned]


def train(fit: Fit, data: Counted, thresholds: Thresholds) -> Learned:
    """Empty when there are not two classes to tell apart, or no terms to do it by."""
    main = [classes[0] for classes in data.classes]
    if len(set(main)) < 2 or not len(terms := choose_terms(data.counts, main, thresholds)):
        return {}
    chosen = Counted(with_terms(data.counts, terms), data.classes, data.weights)
    return fit(chosen) | {"terms": terms}


def log_odds(learned: Learned, hashed: csr_array) -> NDArray[np.float64]:
    """A row for each document, and a column for each of learned["classes"]."""
    counts = with_terms(hashed, learned["terms"])
    if "left" in learned:
        return np.array([_leaf_odds(learned, row) for row in counts])
    if "scaled" in learned:
        counts = unit_rows(counts.log1p())
    return np.asarray(counts @ learned["weights"] + learned["biases"], float)


def one_against_all_bayes(data: Counted) -> Learned:
    """A multinomial Naive Bayes for each class against the rest. Its log-odds are linear."""
    names = sorted({name for classes in data.classes for name in classes})
    weights, biases = {}, []
    for name in names:
        truth = [name in classes for classes in data.classes]
        if all(truth):  # nothing stands against it, except as a main type
            truth = [name == classes[0] for classes in data.classes]
        if any(truth):
            model = MultinomialNB().fit(data.counts, truth, data.weights)
            weights[name] = np.diff(model.feature_log_prob_, axis=0)[0].astype(np.float32)
            biases.append(np.diff(model.class_log_prior_)[0])
    return {
        "classes": np.array([*weights]),
        "weights": np.stack([*weights.values()], axis=1),
        "biases": np.array(biases),
    }


def support_vector_machine(data: Counted) -> Learned:
    """For two classes. Held-out margins are scaled to log-odds by Platt's method."""
    vectors = unit_rows(data.counts.log1p())
    truth = np.array([classes[0] for classes in data.classes])
    model, slope = LinearSVC(random_state=0), 1.0
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        if np.unique(truth, return_counts=True)[1].min() >= _CALIBRATION_FOLDS:
            margins = cross_val_predict(
                model, vectors, truth, cv=_CALIBRATION_FOLDS, method="decision_function"
            )
            platt = LogisticRegression(fit_intercept=False).fit(margins[:, None], truth)
            slope = max(platt.coef_.item(), 0.1)
        model.fit(vectors, truth, data.weights)
    sides = np.array([-slope, slope], np.float32)
    return {
        "classes": model.classes_,
        "weights": model.coef_.T.astype(np.float32) * sides,
        "biases": model.intercept_ * sides,
        "scaled": np.array(True),
    }


def decision_tree(data: Counted) -> Learned:
    model = DecisionTreeClassifier(random_state=0)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # many small classes
        model.fit(data.counts, [classes[0] for classes in data.classes], data.weights)
    tree = model.tree_
    # Leaves are grown pure, so unsmoothed they would all claim certainty.
    shares = tree.value[:, 0] * tree.weighted_n_node_samples[:, None] + 1 / len(model.classes_)
    return {
        "classes": model.classes_,
        "left": tree.children_left,
        "right": tree.children_right,
        "term": tree.feature,
        "limit": tree.threshold,
        "odds": logit(shares / shares.sum(axis=1, keepdims=True)).astype(np.float32),
    }


def counted(examples: Iterable[Example]) -> Counted:
    """Examples that say their verdict, or else their types."""
    classes, weights = [], []

    def texts() -> Iterator[str]:
        for example in examples:
            verdict = OPERATOR if example.is_operator else NOT_OPERATOR
            classes.append(example.types if example.is_operator is None else (verdict,))
            weights.append(example.weight)
            yield text_of(example.document)

    return Counted(hashed_counts(texts()), classes, np.array(weights))


def _leaf_odds(tree: Learned, row: csr_array) -> Any:
    counts, node = dict(zip(row.indices.tolist(), row.data.tolist(), strict=True)), 0
    while tree["left"][node] != _LEAF:
        side = "left" if counts.get(tree["term"][node], 0) <= tree["limit"][node] else "right"
        node = tree[side][node]
    return tree["odds"][node]


def _learner(fit: Fit, background: Background, examples: Iterable[Example]) -> Learned:
    return train(fit, counted(examples), Thresholds())


train_bayes_verdict = train_bayes_types = partial(_learner, one_against_all_bayes)
train_svm_verdict = partial(_learner, support_vector_machine)
train_tree_types = partial(_learner, decision_tree)
