"""Fit a correction by logistic regression, and keep it only if cross-validation shows a gain."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from classifier.topics.correction import Floats, Numbers

FREEDOMS = (2.0, 8.0, 32.0)  # the inverse of the penalty on weights, most cautious first
FOLDS = 4
MOST_VALIDATED = 1500  # rows; more would cost time and hardly change the choice
MOST_STEPS = 60
TRUST_PENALTY = 20.0
LEAST_TRUST = 0.1  # types without labels are still ranked by the built-in knowledge
CERTAINTY = 2.0  # standard errors by which a correction must beat the built-in knowledge
# Its right answers must also reach (1 - CHANCE_SHARE) times the built-in ones, plus MORE_RIGHT.
# So a few labels must show a real gain, and many must show no real loss.
MORE_RIGHT, CHANCE_SHARE = 2, 0.015


@dataclass
class Problem:
    features: csr_array
    built_in: Floats  # log-odds, a column for each answer
    truth: Floats  # 1 or 0, in the same shape
    weights: Floats
    groups: Numbers

    def rows(self, chosen: NDArray[np.bool_]) -> "Problem":
        return Problem(**{name: part[chosen] for name, part in vars(self).items()})

    def losses(self, odds: Floats) -> Floats:
        return np.asarray(self.weights * (np.logaddexp(0, odds) - self.truth * odds).sum(axis=1))

    def right(self, odds: Floats) -> float:
        """The weight of the rows whose verdict, or first type, is right."""
        if odds.shape[1] == 1:
            return float(self.weights @ ((odds > 0) == self.truth)[:, 0])
        return float(self.weights @ self.truth[np.arange(len(odds)), odds.argmax(axis=1)])


def fit(problem: Problem, freedom: float) -> tuple[Floats, float]:
    """The features' weights, and the trust left in the built-in log-odds."""
    shape = (problem.features.shape[1], problem.truth.shape[1])
    # Trust moves in small units, so that one step size suits it and the weights alike.
    unit = 1 / np.sqrt(1 + np.mean(problem.built_in**2) * problem.built_in.size / 10)

    def loss_and_slope(point: Floats) -> tuple[float, Floats]:
        weights, doubt = point[1:].reshape(shape), point[0] * unit
        odds = (1 - doubt) * problem.built_in + problem.features @ weights
        errors = (expit(odds) - problem.truth) * problem.weights[:, None]
        penalty = (weights**2).sum() / freedom + TRUST_PENALTY * doubt**2
        doubt_slope = TRUST_PENALTY * doubt - (errors * problem.built_in).sum()
        slopes = problem.features.T @ errors + weights / freedom
        return problem.losses(odds).sum() + penalty / 2, np.append(doubt_slope * unit, slopes)

    start = np.zeros(1 + shape[0] * shape[1])
    options = {"maxiter": MOST_STEPS, "maxcor": 5, "ftol": 1e-4}
    point = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options=options).x
    return point[1:].reshape(shape), max(LEAST_TRUST, float(1 - point[0] * unit))


def choose_freedom(problem: Problem) -> float | None:
    """The setting that does best on held-out groups; None if none clearly beats no correction."""
    order = np.random.default_rng(0).permutation(problem.groups.max() + 1)
    shuffled = order[problem.groups]
    sample = shuffled <= np.sort(shuffled)[:MOST_VALIDATED][-1]
    problem = problem.rows(sample)
    groups = np.unique(shuffled[sample], return_inverse=True)[1]
    if groups.max() + 1 < FOLDS:
        return None
    least_right = (1 - CHANCE_SHARE) * problem.right(problem.built_in) + MORE_RIGHT
    best, best_gain = None, -np.inf
    for freedom in FREEDOMS:
        odds = _held_out_odds(problem, groups % FOLDS, freedom)
        gains = np.bincount(groups, problem.losses(problem.built_in) - problem.losses(odds))
        if gains.mean() < best_gain:
            break  # more freedom would only fit more noise
        best_gain = gains.mean()
        is_clear = gains.mean() > CERTAINTY * gains.std(ddof=1) / np.sqrt(len(gains))
        if is_clear and problem.right(odds) >= least_right:
            best = freedom
    return best


def _held_out_odds(problem: Problem, folds: NDArray[np.intp], freedom: float) -> Floats:
    odds = np.empty_like(problem.built_in)
    for fold in range(FOLDS):
        held = folds == fold
        weights, trust = fit(problem.rows(~held), freedom)
        odds[held] = trust * problem.built_in[held] + problem.features[held] @ weights
    return odds
