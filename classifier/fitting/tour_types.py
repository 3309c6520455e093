"""Fit the choice of a tour's type: a logistic regression in which the types compete."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from classifier.fitting.boosting import FOLDS, fold_of
from classifier.fitting.catalogues import Catalogue, figures
from classifier.linear import Linear
from classifier.topics.default import TopicTagger
from classifier.topics.tour_choice import CONFIDENCE_MODEL, MODEL, Floats, shares_of

# Each weight is drawn towards a guess, since a few large sites would otherwise set it.
EXPECTED = {
    **dict.fromkeys(["name_score", "name_share", "sure_name", "list_score", "list_share"], 2.0),
    **dict.fromkeys(["silent_operator", "silent_same_list"], 2.0),
    **dict.fromkeys(["operator", "operators_share", "same_list"], 0.5),
    "is_specialists_sights": -3.0,
}
PENALTY = 1.0  # on the square of a weight's distance from its guess


def fit_types(
    tagger: TopicTagger, sites: Sequence[Catalogue], log: Callable[[str], None]
) -> dict[str, Linear]:
    choices = [tagger.tour_choice(site.tours, site.tags.types) for site in sites]
    names, slugs = choices[0].table.names, choices[0].slugs
    values = np.concatenate([x.table.values for x in choices]).reshape(-1, len(slugs), len(names))
    labels = [label for site in sites for label in site.labels]
    truth = np.array([[bool(x and slug in x.types) for slug in slugs] for x in labels])
    weights = np.concatenate([site.weights for site in sites]) * truth.any(axis=1)
    folds = np.array([fold_of(site.site) for site in sites for _ in site.tours])
    parts = [_regression(names, values, truth, weights * (folds != n)) for n in range(FOLDS)]
    held_out = [
        parts[fold_of(x.site)].log_odds(y.table) for x, y in zip(sites, choices, strict=True)
    ]
    shares = np.concatenate(
        [x.log_shares(y).values for x, y in zip(choices, held_out, strict=True)]
    )
    # Calibrated where it matters: among the types that have some chance.
    says = np.repeat(weights, len(slugs)) * (shares[:, 0] > -2)
    line = LogisticRegression().fit(shares, truth.ravel(), says)
    confidence = Linear(
        {"share": round(float(line.coef_[0, 0]), 3)}, round(float(line.intercept_[0]), 3)
    )
    given = [
        [types[0] if types else None for types in choice.chosen(scores, confidence)]
        for choice, scores in zip(choices, held_out, strict=True)
    ]
    log(f"Tours' types: {figures(sites, given, lambda label, tag: tag.slug in label.types)}")
    return {MODEL: _regression(names, values, truth, weights), CONFIDENCE_MODEL: confidence}


def _regression(
    names: Sequence[str], values: Floats, truth: NDArray[np.bool_], weights: Floats
) -> Linear:
    """A tour is right by the chance of all the types that its label allows."""
    expected = np.array([EXPECTED.get(x, not x.startswith("is_")) for x in names], float)

    def loss_and_slope(point: Floats) -> tuple[float, Floats]:
        chances = shares_of(values @ point)
        right = (chances * truth).sum(axis=1) + 1e-9
        errors = weights[:, None] * chances * (1 - truth / right[:, None])
        loss = PENALTY / 2 * np.sum((point - expected) ** 2) - weights @ np.log(right)
        return float(loss), PENALTY * (point - expected) + np.einsum("ts,tsf->f", errors, values)

    signs = [(None if name.startswith("is_") else 0, None) for name in names]
    best = minimize(loss_and_slope, expected, jac=True, bounds=signs).x
    return Linear(dict(zip(names, best.round(3).tolist(), strict=True)))
