"""Which clusters each destination has, in a log that tells where its hotels are."""

from typing import Self

import numpy as np

from recommender import columns as c
from recommender.methods.counts import Counts, pair
from recommender.methods.events import Array, Arrays, Events


class Offers:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._seen = Counts.from_arrays("seen", arrays)
        self._are_hotels = arrays["are hotels"]

    @classmethod
    def fit(cls, log: Events, are_hotels: Array) -> Self:
        seen = Counts.tally(log[c.DESTINATION], log[c.CLUSTER], log.cluster_count)
        return cls(seen.to_arrays("seen") | {"are hotels": are_hotels})

    def local_first(self, destinations: Array, ranked: Array) -> Array:
        """Then the kinds that a destination is not known to have, and last the hotels elsewhere."""
        is_absent = np.take_along_axis(self._seen.rows(destinations) == 0, ranked, axis=1)
        lateness = is_absent * (1 + self._are_hotels[ranked].astype(np.int8))
        return np.take_along_axis(ranked, np.argsort(lateness, axis=1, kind="stable"), axis=1)

    def are_possible(self, destinations: Array, clusters: Array) -> Array:
        """For a row of clusters for each destination: False for a hotel that is elsewhere."""
        cells = pair(destinations.repeat(clusters.shape[1]), clusters.ravel(), self._seen.width)
        is_there = np.isin(cells, self._seen.cells).reshape(clusters.shape)
        possible: Array = is_there | ~self._are_hotels[clusters]
        return possible
