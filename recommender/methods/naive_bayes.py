"""Categorical Naive Bayes over the paper's features, with Laplace smoothing."""

from typing import Self

import numpy as np

from recommender import columns as c
from recommender.methods.base import Method, booking_counts
from recommender.methods.counts import Counts
from recommender.methods.events import DATE_FEATURES, MISSING, Array, Arrays, Events

_FEATURES = (*c.IDS, *c.COUNTS, *c.FLAGS, *DATE_FEATURES)


class NaiveBayes(Method):
    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays)
        self._counts = {name: Counts.from_arrays(name, arrays) for name in _FEATURES}

    @classmethod
    def fit(cls, log: Events) -> Self:
        bookings = log.take(log.booking_rows())
        arrays, distinct = {"clusters": booking_counts(log)}, []
        for name, keys in _keys(bookings).items():
            arrays |= Counts.tally(keys, bookings[c.CLUSTER], log.cluster_count).to_arrays(name)
            distinct.append(len(np.unique(keys)))
        return cls(arrays | {"distinct": np.array(distinct)})

    def scores(self, searches: Events) -> Array:
        clusters = self.arrays["clusters"]
        scores = np.tile(np.log1p(clusters), (len(searches), 1))
        for (name, keys), distinct in zip(
            _keys(searches).items(), self.arrays["distinct"], strict=True
        ):
            counts = self._counts[name].rows(keys)
            seen = counts.any(axis=1, keepdims=True)  # an unseen value would favour rare clusters
            scores += seen * (np.log1p(counts) - np.log(clusters + distinct))
        return scores


def _keys(events: Events) -> Arrays:
    return {name: x.astype(np.int64) - MISSING for name, x in events.paper_features().items()}
