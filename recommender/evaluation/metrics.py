"""The paper's measures, with intervals."""

import numpy as np

from recommender.methods.events import Array

_RESAMPLES = 200


def average_precisions(ranked: Array, truth: Array, k: int = 5) -> Array:
    """For each search, 1 over the rank of the booked cluster, or 0 if it is not in the first k."""
    hits = ranked[:, :k] == truth[:, None]
    return np.asarray(hits @ (1 / np.arange(1, hits.shape[1] + 1)))


def measures(ranked: Array, truth: Array, weights: Array) -> dict[str, float]:
    """MAP@5, and precision, recall and F1 of the first choice as means over the clusters."""
    first = ranked[:, 0]
    size = int(max(first.max(), truth.max())) + 1
    given, booked = np.bincount(first, weights, size), np.bincount(truth, weights, size)
    right = np.bincount(truth, weights * (first == truth), size)
    present = (given + booked) > 0
    return {
        "precision": float((right / given.clip(1))[present].mean()),
        "recall": float((right / booked.clip(1))[present].mean()),
        "f1": float((2 * right / (given + booked).clip(1))[present].mean()),
        "map5": float(np.average(average_precisions(ranked, truth), weights=weights)),
    }


def measures_with_intervals(ranked: Array, truth: Array, people: Array) -> dict[str, list[float]]:
    """Each measure with its 95% interval. Whole users are resampled: their bookings are alike."""
    distinct, person = np.unique(people, return_inverse=True)
    random, count = np.random.default_rng(0), len(distinct)
    draws = (
        np.bincount(random.integers(count, size=count), None, count) for _ in range(_RESAMPLES)
    )
    samples = [measures(ranked, truth, times[person]) for times in draws]
    result = {}
    for name, value in measures(ranked, truth, np.ones(len(truth))).items():
        margin = 1.96 * float(np.std([sample[name] for sample in samples]))
        result[name] = [value, max(0.0, value - margin), min(1.0, value + margin)]
    return result
