"""The interface of every method."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np

from recommender import columns as c
from recommender.methods.events import Array, Arrays, Events


class Method(ABC):
    """A fitted method is nothing but its arrays: `type(method)(method.arrays)` is its equal."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays

    @classmethod
    @abstractmethod
    def fit(cls, log: Events) -> Self:
        """Learn from a log of at least one row. The same log gives the same model."""

    @abstractmethod
    def scores(self, searches: Events) -> Array:
        """A row for each search and a column for each cluster; higher is likelier."""

    def parameters(self) -> dict[str, float]:
        """The settings that fitting chose, for the record."""
        return {name: x.item() for name, x in self.arrays.items() if x.ndim == 0}


def booking_counts(log: Events) -> Array:
    return np.bincount(log[c.CLUSTER][log.booking_rows()], minlength=log.cluster_count)


def by_popularity(log: Events) -> Array:
    return np.argsort(-booking_counts(log), kind="stable")


def sample_bookings(log: Events, size: int, most_clusters: int) -> Events:
    """At most `size` random bookings of the most popular clusters."""
    rows = log.booking_rows()
    rows = rows[np.isin(log[c.CLUSTER][rows], by_popularity(log)[:most_clusters])]
    return log.take(np.random.default_rng(0).permutation(rows)[:size])


def feature_matrix(events: Events) -> Array:
    return np.stack(list(events.paper_features().values()), axis=1, dtype=np.float32)


def spread(probabilities: Array, clusters: Array, cluster_count: int) -> Array:
    """Probabilities of some clusters as scores for all."""
    scores = np.zeros((len(probabilities), cluster_count))
    scores[:, clusters] = probabilities
    return scores


def softmax(scores: Array) -> Array:
    powers: Array = np.exp(scores - scores.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers
