"""A trained recommender: text ids in, cluster ids out, whatever the method."""

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from recommender import columns as c
from recommender.methods import method_class
from recommender.methods.base import Method, by_popularity
from recommender.methods.events import (
    Array,
    Arrays,
    Codebook,
    Events,
    nested,
    pack_text,
    part,
    unpack_text,
)
from recommender.methods.geography import complete, fit_geography
from recommender.methods.offers import Offers
from recommender.serve.trips import SUGGESTIONS

_THREADS = min(4, os.cpu_count() or 1)
_BATCH_CELLS = 50_000  # searches times clusters; small enough to stay in the processor's cache


@dataclass(frozen=True)
class Dataset:
    log: Events
    codebook: Codebook
    destination_features: Mapping[int, Array]  # by destination code
    cluster_titles: Sequence[str] = ()  # of those that were formed, or else empty
    # For each cluster, whether it is a single hotel. None if the log does not tell of hotels.
    are_hotels: Array | None = None


@dataclass(frozen=True)
class Recommender:
    method: Method
    codebook: Codebook
    geography: Arrays
    popular: Array  # all clusters, most booked first; it settles ties
    titles: Sequence[str]
    offers: Offers | None

    @classmethod
    def fit(cls, method: str, data: Dataset) -> Self:
        geography = fit_geography(data.log, data.destination_features)
        chosen = method_class(method)
        # The matrices are small, and on a busy machine threads that wait for each other are slow.
        with threadpool_limits(1):
            fitted = chosen.fit(complete(data.log, geography))
        offers = None if data.are_hotels is None else Offers.fit(data.log, data.are_hotels)
        popular = by_popularity(data.log)
        return cls(fitted, data.codebook, geography, popular, data.cluster_titles, offers)

    def title(self, key: str) -> str:
        return self.titles[self.codebook.code(c.CLUSTER, key)] if any(self.titles) else ""

    def recommend(self, searches: c.Cells) -> list[list[str]]:
        names = self.codebook.ids[c.CLUSTER]
        return [[names[x] for x in row] for row in self.best(self.codebook.encode(searches))]

    def best(self, searches: Events) -> list[list[int]]:
        """The clusters to suggest for each search: fewer where a destination has few hotels."""
        ranked = self.rank(searches, SUGGESTIONS)
        if not self.offers:
            return list(ranked.tolist())
        possible = self.offers.are_possible(searches[c.DESTINATION], ranked)
        return list(map(list, map(compress, ranked.tolist(), possible.tolist())))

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
            ranked = self.popular[np.argsort(-scores, axis=1, kind="stable")]
            if self.offers:
                ranked = self.offers.local_first(searches[c.DESTINATION][rows], ranked)
            return rows, ranked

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
            | nested("vocabulary", self.codebook.to_arrays())
            | nested("geography", self.geography)
            | nested("offers", self.offers.arrays if self.offers else {})
            | {"popular": self.popular, "titles": pack_text("\n".join(self.titles))}
        )

    @classmethod
    def from_arrays(cls, method: str, arrays: Arrays) -> Self:
        return cls(
            method_class(method)(part("method", arrays)),
            Codebook.from_arrays(part("vocabulary", arrays)),
            part("geography", arrays),
            arrays["popular"],
            unpack_text(arrays["titles"]).split("\n") if "titles" in arrays else (),
            Offers(offers) if (offers := part("offers", arrays)) else None,
        )
