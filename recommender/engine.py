"""A trained recommender: text ids in, cluster ids out, whatever the method."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender import columns as c
from recommender.events import Array, Arrays, Events, Vocabulary, nested, part
from recommender.geography import complete, fit_geography
from recommender.methods import method_class
from recommender.methods.base import Method, by_popularity
from recommender.trips import SUGGESTIONS

_BATCH_CELLS = 100_000  # searches times clusters; small enough to stay in the processor's cache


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
        fitted = method_class(method).fit(complete(data.log, geography))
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
        for start in range(0, len(searches), step):
            rows = slice(start, start + step)
            scores = self.method.scores(searches.take(rows))[:, self.popular]
            yield rows, self.popular[np.argsort(-scores, axis=1, kind="stable")]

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
