"""A trained recommender: text ids in, cluster ids out, whatever the method."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from recommender import columns as c
from recommender.methods import method_class
from recommender.methods.base import Method, by_popularity
from recommender.methods.events import Array, Arrays, Events, Vocabulary, nested, part
from recommender.methods.geography import complete, fit_geography
from recommender.serve.trips import SUGGESTIONS

_THREADS = min(4, os.cpu_count() or 1)
_BATCH_CELLS = 50_000  # searches times clusters; small enough to stay in the processor's cache


@dataclass(frozen=True)
class Dataset:
    log: Events
    vocabulary: Vocabulary
    destination_features: Mapping[int, Sequence[float]]  # by destination code


@dataclass(frozen=True)
class Recommender:
    method: Method
    vocabulary: Vocabulary
    geography: Arrays
    popular: Array  # all clusters, most booked first; it settles ties

    @classmethod
    def fit(cls, method: str, data: Dataset) -> Self:
        geography = fit_geography(data.log, data.destination_features)
        chosen = method_class(method)
        # The matrices are small, and on a busy machine threads that wait for each other are slow.
        with threadpool_limits(1):
            fitted = chosen.fit(complete(data.log, geography))
        return cls(fitted, data.vocabulary, geography, by_popularity(data.log))

    def recommend(self, searches: c.Cells) -> list[list[str]]:
        names = self.vocabulary.ids[c.CLUSTER]
        ranked = self.rank(self.vocabulary.encode(searches), SUGGESTIONS)
        return [[names[cluster] for cluster in row] for row in ranked.tolist()]

    def rank(self, searches: Events, count: int) -> Array:
        """The codes of the best `count` clusters for each search."""
        # Searches for one destination go together, so that its rows are gone through once.
        order = np.argsort(searches[c.DESTINATION], kind="stable")
        ranked = np.empty((len(searches), min(count, len(self.popular))), np.int32)
        for rows, batch in self.full_rankings(searches.take(order)):
            ranked[order[rows]] = batch[:, :count]
        return ranked

    def full_rankings(self, searches: Events) -> Iterator[tuple[slice, Array]]:
        """All clusters in order for each search, a batch at a time."""
        searches = complete(searches.as_searches(), self.geography)
        step = max(1, _BATCH_CELLS // len(self.popular))
        batches = [slice(start, start + step) for start in range(0, len(searches), step)]

        def rank(rows: slice) -> tuple[slice, Array]:
            scores = self.method.scores(searches.take(rows))[:, self.popular]
            return rows, self.popular[np.argsort(-scores, axis=1, kind="stable")]

        if len(batches) == 1:
            yield rank(batches[0])
            return
        # NumPy and XGBoost release the GIL. A few batches at a time keep the memory small.
        with threadpool_limits(1), ThreadPoolExecutor(_THREADS) as pool:
            for start in range(0, len(batches), 8 * _THREADS):
                yield from pool.map(rank, batches[start : start + 8 * _THREADS])

    def to_arrays(self) -> Arrays:
        return (
            nested("method", self.method.arrays)
            | nested("vocabulary", self.vocabulary.to_arrays())
            | nested("geography", self.geography)
            | {"popular": self.popular}
        )

    @classmethod
    def from_arrays(cls, method: str, arrays: Arrays) -> Self:
        return cls(
            method_class(method)(part("method", arrays)),
            Vocabulary.from_arrays(part("vocabulary", arrays)),
            part("geography", arrays),
            arrays["popular"],
        )
