"""The paper's RBF SVM, ranking by pairwise-coupled probabilities (Wu, Lin and Weng, 2004).

scikit-learn fits it. Prediction is done here from the fitted arrays, so that no pickle is stored.
"""

from itertools import product
from typing import Self

import numpy as np

from recommender import columns as c
from recommender.evaluation.metrics import average_precisions
from recommender.methods.base import Method, feature_matrix, sample_bookings, spread
from recommender.methods.events import Array, Arrays, Events

# Fitting grows with the square of the rows and of the clusters.
SAMPLE_SIZE = 2_000
MOST_CLUSTERS = 100
FOLDS = 5
GRID = [(1e-6, 1e-5), *product((1.0, 10.0), (0.01, 0.1))]  # C and gamma; the first is the paper's
_SURE = 1e-7  # no pair's probability comes closer than this to 0 or 1
_BATCH = 200


class Svm(Method):
    @classmethod
    def fit(cls, log: Events) -> Self:
        sample = sample_bookings(log, SAMPLE_SIZE, MOST_CLUSTERS)
        features, labels = feature_matrix(sample).astype(float), sample[c.CLUSTER]
        mean, scale = features.mean(axis=0), features.std(axis=0)
        scale[scale == 0] = np.inf  # a feature that never varied counts for nothing
        features = (features - mean) / scale
        cost, gamma = max(GRID, key=lambda pair: _cross_validate(features, labels, *pair))
        chosen = {"C": np.array(cost), "sample_size": np.array(len(sample))}
        fitted = fit_machine(features, labels, cost, gamma)
        return cls(fitted | chosen | {"mean": mean, "scale": scale})

    def scores(self, searches: Events) -> Array:
        features = (feature_matrix(searches) - self.arrays["mean"]) / self.arrays["scale"]
        found = probabilities(self.arrays, features)
        return spread(found, self.arrays["clusters"], searches.cluster_count)


def fit_machine(features: Array, labels: Array, cost: float, gamma: float) -> Arrays:
    from sklearn.svm import SVC

    machine = {"clusters": np.unique(labels), "gamma": np.array(gamma)}
    if len(machine["clusters"]) == 1:
        return machine
    svc = SVC(C=cost, gamma=gamma, probability=True, random_state=0).fit(features, labels)
    sign = -1 if len(svc.classes_) == 2 else 1  # scikit-learn turns a lone pair around
    return machine | {
        "vectors": svc.support_vectors_,
        "vector_counts": svc.n_support_,
        "coefficients": sign * svc.dual_coef_,
        "intercepts": sign * svc.intercept_,
        "slopes": svc.probA_,
        "offsets": svc.probB_,
    }


def probabilities(machine: Arrays, features: Array) -> Array:
    if len(machine["clusters"]) == 1:
        return np.ones((len(features), 1))
    batches = (features[start : start + _BATCH] for start in range(0, len(features), _BATCH))
    return np.concatenate([_couple(_pairwise(machine, batch)) for batch in batches])


def _pairwise(machine: Arrays, features: Array) -> Array:
    """For each row, the probability of cluster i when the choice is between i and j."""
    vectors, count = machine["vectors"], len(machine["clusters"])
    squares = (features**2).sum(axis=1)[:, None] + (vectors**2).sum(axis=1)
    kernel = np.exp(-machine["gamma"] * (squares - 2 * features @ vectors.T))
    bounds = machine["vector_counts"].cumsum()[:-1]
    blocks = zip(np.hsplit(kernel, bounds), np.hsplit(machine["coefficients"], bounds), strict=True)
    # What the vectors of each cluster add to its decision against each of the others.
    votes = np.stack([near @ coefficients.T for near, coefficients in blocks], axis=1)
    i, j = np.triu_indices(count, 1)
    decisions = votes[:, i, j - 1] + votes[:, j, i] + machine["intercepts"]
    first = (1 - np.tanh((decisions * machine["slopes"] + machine["offsets"]) / 2)) / 2
    wins = np.zeros((len(features), count, count))
    wins[:, i, j] = first.clip(_SURE, 1 - _SURE)
    wins[:, j, i] = 1 - wins[:, i, j]
    return wins


def _couple(wins: Array) -> Array:
    """The probabilities that agree best with all pairs: Wu's second method, solved exactly."""
    rows, count, _ = wins.shape
    system = np.ones((rows, count + 1, count + 1))
    system[:, :count, :count] = -wins * wins.transpose(0, 2, 1)
    system[:, range(count), range(count)] = (wins**2).sum(axis=1)
    system[:, count, count] = 0
    return np.linalg.solve(system, np.eye(count + 1)[count])[:, :count]


def _cross_validate(features: Array, labels: Array, cost: float, gamma: float) -> float:
    if len(labels) < FOLDS:
        return 0
    total = 0.0
    for fold in range(FOLDS):
        held = np.arange(len(labels)) % FOLDS == fold
        machine = fit_machine(features[~held], labels[~held], cost, gamma)
        ranked = machine["clusters"][np.argsort(-probabilities(machine, features[held]))]
        total += average_precisions(ranked, labels[held]).sum()
    return total / len(labels)
