"""The paper's four user-similarity methods.

Each finds the 150 rows for the same destination that are most like the search, and lets them vote.
"""

from typing import ClassVar, Self

import numpy as np

from recommender import columns as c
from recommender.methods.base import Method
from recommender.methods.counts import Counts, smooth
from recommender.methods.events import NIGHTS, UNKNOWN, Array, Arrays, Events, nested, part

NEIGHBOURS = 150
TAU = 60
POWER = 5
DISCRETE_SHARE = 0.8  # the mixed kernel's c1
_QUANTITIES = (NIGHTS, *c.COUNTS)
_MOST_PAIRS = 1 << 20  # of searches and rows compared at once
_TIE_BREAK = 1e-9


class SimilarityWeighted(Method):
    """similarity-2: the share of equal features, to the fifth power, is a row's vote."""

    halves: ClassVar[dict[str, int]] = {}  # features that do not weigh two halves

    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays)
        self._features = part("features", arrays)
        self._markets = Counts.from_arrays("markets", arrays)

    @classmethod
    def fit(cls, log: Events) -> Self:
        # By destination; bookings before clicks; newest first. Earlier rows win ties.
        order = np.lexsort((-log.days(), -log[c.BOOKED], log[c.DESTINATION]))
        destinations = log[c.DESTINATION][order]
        codes = np.arange(log.sizes[c.DESTINATION] + 1)
        place = np.arange(len(log)) - destinations.searchsorted(codes)[destinations]
        # Clicks only fill up a destination that has too few bookings.
        rows = log.take(order[(log[c.BOOKED][order] == 1) | (place < NEIGHBOURS)])
        markets = Counts.tally(rows[c.MARKET], rows[c.CLUSTER], log.cluster_count)
        arrays = {"starts": rows[c.DESTINATION].searchsorted(codes), "clusters": rows[c.CLUSTER]}
        return cls(
            arrays | nested("features", rows.paper_features()) | markets.to_arrays("markets")
        )

    def scores(self, searches: Events) -> Array:
        # The paper is silent on places that no neighbour voted for: the market's favourites.
        scores = smooth(self._markets.rows(searches[c.MARKET]), np.zeros(1), 1) * _TIE_BREAK
        features = searches.paper_features()
        order = np.argsort(searches[c.DESTINATION], kind="stable")
        destinations, firsts = np.unique(searches[c.DESTINATION][order], return_index=True)
        for destination, group in zip(
            destinations.tolist(), np.split(order, firsts[1:]), strict=True
        ):
            start, end = self.arrays["starts"][destination : destination + 2]
            if destination == UNKNOWN or start == end:
                continue
            rows = {name: x[start:end] for name, x in self._features.items()}
            step = max(1, _MOST_PAIRS // (end - start))
            for batch in np.split(group, range(step, len(group), step)):
                kernel = self.kernel({name: x[batch] for name, x in features.items()}, rows)
                # On 16-bit integers NumPy's stable sort takes linear time.
                distance = ((1 - kernel) * 65_000).astype(np.uint16)
                nearest = np.argsort(distance, axis=1, kind="stable")[:, :NEIGHBOURS]
                votes = self.votes(np.take_along_axis(kernel, nearest, axis=1))
                np.add.at(scores, (batch[:, None], self.arrays["clusters"][start + nearest]), votes)
        return scores

    def kernel(self, searches: Arrays, rows: Arrays) -> Array:
        """How like each search each row is, from 0 to 1."""
        equal = np.zeros((len(searches[c.USER]), len(rows[c.USER])), np.uint8)
        weights = {name: np.uint8(self.halves.get(name, 2)) for name in searches}
        for name, weight in weights.items():
            # A search's values fit the rows' narrow type, or else match no row.
            values = searches[name].astype(rows[name].dtype)
            fits = np.where(values == searches[name], weight, 0)[:, None]
            equal += (values[:, None] == rows[name]) * fits
        return equal / np.float32(sum(weights.values()))

    def votes(self, similarities: Array) -> Array:
        return similarities**POWER


class RankWeighted(SimilarityWeighted):
    """similarity-1: a row's vote depends only on its rank."""

    def votes(self, similarities: Array) -> Array:
        ranks = np.arange(1, similarities.shape[1] + 1)
        return np.broadcast_to(np.exp(-(ranks**2) / (2 * TAU**2)), similarities.shape)


class MixedKernel(SimilarityWeighted):
    """similarity-3: quantities are compared by their cosine, the other features by equality."""

    def kernel(self, searches: Arrays, rows: Arrays) -> Array:
        discrete = {name: x for name, x in searches.items() if name not in _QUANTITIES}
        cosine = (_unit_quantities(searches) @ _unit_quantities(rows).T).clip(0, 1)
        mixed: Array = (
            DISCRETE_SHARE * super().kernel(discrete, rows) + (1 - DISCRETE_SHARE) * cosine
        )
        return mixed


class MarketAndPackage(SimilarityWeighted):
    """similarity-4: market weighs 2 and package 1.5, as the paper's prose has it.

    Its formula adds those weights to the ordinary one, which would make them 3 and 2.5.
    """

    halves = {c.MARKET: 4, c.PACKAGE: 3}


def _unit_quantities(features: Arrays) -> Array:
    vectors = np.stack([features[name] for name in _QUANTITIES], axis=1, dtype=np.float32).clip(0)
    unit: Array = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1)
    return unit
