"""The ensemble's base learners. Each gives its own opinion of every candidate cluster.

- Area counts: shares in the destination, smoothed through market, country and continent.
- Local counts: how a kind of trip differs from the rest in this market or destination.
- Context: Naive Bayes factors for each circumstance, given the market.
- Affinity: clusters that share areas, or guests, with the ones seen here or by this user.
"""

from typing import Self

import numpy as np

from recommender import columns as c
from recommender.events import UNKNOWN, Array, Arrays, Events
from recommender.methods.context import Context, context_of
from recommender.methods.counts import Counts, pair, smooth

CANDIDATES = 32
# From wide to narrow: how many observations the wider area's shares count for.
_STRENGTHS = {c.CONTINENT: 50, c.COUNTRY: 30, c.LOOKALIKES: 100, c.MARKET: 30, c.DESTINATION: 20}
_AFFINITY_POWERS = {c.MARKET: 1.1, c.DESTINATION: 0.3}
_LOCAL = [
    *(
        (c.MARKET, name)
        for name in (c.PACKAGE, "stay", "season", c.DESTINATION_TYPE, c.HOME_COUNTRY)
    ),
    *((c.DESTINATION, name) for name in (c.PACKAGE, "party", "stay")),
]
_LOCAL_STRENGTH = 20
_CONTEXT_STRENGTH = 15
_TASTE_STRENGTH = 8
_HEAD = 256  # dense tables cover only this many clusters, the most popular


class Learners:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        names = [*_STRENGTHS, *(f"{area} by {name}" for area, name in _LOCAL)]
        self._counts = {name: Counts.from_arrays(name, arrays) for name in names}

    @classmethod
    def fit(cls, log: Events, context: Context, weights: Array) -> Self:
        """Rows of weight 0 are left out."""
        clusters, width = log[c.CLUSTER], log.cluster_count
        totals = np.bincount(clusters, weights, width) + 1
        overall = (totals / totals.sum()).astype(np.float32)
        head = np.argsort(-totals, kind="stable")[:_HEAD]
        arrays = {"overall": overall, "head": head}
        tables = {}
        for area in _STRENGTHS:
            known = weights * (log[area] != UNKNOWN)
            tables[area] = Counts.tally(log[area], clusters, width, known)
            arrays |= tables[area].to_arrays(area)
        for area, name in _LOCAL:
            values, size = context[name]
            known = weights * ((log[area] != UNKNOWN) & (values != UNKNOWN))
            local = Counts.tally(pair(log[area], values, size), clusters, width, known)
            arrays |= local.to_arrays(f"{area} by {name}")
        for area in _AFFINITY_POWERS:
            counts = _matrix(tables[area], log.sizes[area])[:, head]
            arrays[f"{area} affinity"] = _affinity(counts, overall[head])
        return cls(arrays | _factors(log, context, weights, head))

    def opinions(self, searches: Events, history: Arrays) -> tuple[Array, Array, Array, Array]:
        """A first score for all clusters; the candidates; opinions of each; facts of the search.

        Opinions have the shape (search, candidate, opinion). The first is the area counts' one.
        """
        context, head = context_of(searches), self.arrays["head"]
        shares = np.tile(self.arrays["overall"], (len(searches), 1))
        shares_by_area, wide, facts = {}, [], []
        for area, strength in _STRENGTHS.items():
            counts = self._counts[area].rows(searches[area])
            if area in _AFFINITY_POWERS:
                total = counts.sum(axis=1, keepdims=True)
                affinity = self._widen(
                    counts[:, head] @ self.arrays[f"{area} affinity"] / (total + 3)
                )
                shares = shares * np.exp(_AFFINITY_POWERS[area] * affinity)
                shares /= shares.sum(axis=1, keepdims=True)
                wide += [affinity, np.log1p(counts), counts / (total + 5)]
                facts.append(np.log1p(total[:, 0]))
            shares = shares_by_area[area] = smooth(counts, shares, strength)

        liked = np.sqrt(history["anywhere"][:, head])
        taste = liked @ self.arrays["taste"] / (liked.sum(axis=1, keepdims=True) + 2)
        wide.append(self._widen(taste))
        for own in history.values():
            total = own.sum(axis=1, keepdims=True)
            wide += [np.log1p(own), own / (total + 1)]
            facts.append(np.log1p(total[:, 0]))

        first = shares + history["recent nearby"] + history["anywhere"] / 100
        candidates = np.argsort(-first, axis=1, kind="stable")[:, :CANDIDATES]
        chosen = (
            pair(np.arange(len(searches))[:, None], np.zeros(1, int), shares.shape[1]) + candidates
        )
        opinions = [np.log(x.take(chosen)) for x in reversed(shares_by_area.values())]
        opinions.append(np.log(self.arrays["overall"])[candidates])
        opinions += [x.take(chosen) for x in wide]
        for area, name in _LOCAL:
            counts = self._counts[f"{area} by {name}"].rows(pair(searches[area], *context[name]))
            ratio = counts.take(chosen) / shares_by_area[area].take(chosen) + _LOCAL_STRENGTH
            opinions.append(np.log(ratio / (counts.sum(axis=1, keepdims=True) + _LOCAL_STRENGTH)))
        for name, (values, _) in context.items():
            opinions.append(self._widen(self.arrays[f"{name} factors"][values]).take(chosen))
        facts += [context[name].values for name in (c.PACKAGE, "party", "stay", c.DESTINATION_TYPE)]
        return first, candidates, np.stack(opinions, axis=2), np.stack(facts, axis=1, dtype="f4")

    def _widen(self, head_values: Array) -> Array:
        values = np.zeros((len(head_values), len(self.arrays["overall"])), np.float32)
        values[:, self.arrays["head"]] = head_values
        return values


def _matrix(counts: Counts, height: int) -> Array:
    from scipy.sparse import csr_array

    matrix: Array = csr_array(
        (counts.values, np.divmod(counts.cells, counts.width)), (height, counts.width)
    )
    return matrix


def _scale_rows(matrix: Array, factors: Array) -> Array:
    scaled: Array = (matrix * factors[:, None]).tocsr()  # type: ignore[attr-defined]
    return scaled


def _dense(matrix: Array) -> Array:
    return np.asarray(matrix.toarray())  # type: ignore[attr-defined]


def _affinity(counts: Array, overall: Array) -> Array:
    """How much likelier each cluster is in an area where another was chosen, as a logarithm."""
    shares = _scale_rows(counts, 1 / counts.sum(axis=1).clip(1))
    together = _dense(shares.T @ counts)
    itself = (shares * counts.minimum(1)).sum(axis=0)  # type: ignore[attr-defined]
    np.fill_diagonal(together, (together.diagonal() - itself).clip(0))
    return np.log(smooth(together, overall, 2) / overall, dtype=np.float32)


def _factors(log: Events, context: Context, weights: Array, head: Array) -> Arrays:
    """Logarithms of observed over expected choices, where the market sets the expectation."""
    area = c.MARKET if log.sizes[c.MARKET] > 1 else c.DESTINATION

    def table(rows: Array, height: int, columns: Array, width: int) -> Array:
        return _matrix(Counts.tally(rows, columns, width, weights * (rows != UNKNOWN)), height)

    def choices(rows: Array, height: int) -> Array:
        return table(rows, height, log[c.CLUSTER], log.cluster_count)[:, head]

    counts = choices(log[area], log.sizes[area])
    shares = _scale_rows(counts, 1 / counts.sum(axis=1).clip(1e-9))
    factors = {}
    for name, (values, size) in context.items():
        expected = table(values, size, log[area], log.sizes[area]) @ shares
        observed = choices(values, size)
        factors[f"{name} factors"] = _log_ratio(observed, expected, _CONTEXT_STRENGTH)

    users, user_count = log[c.USER], log.sizes[c.USER]
    liked = choices(users, user_count).minimum(1)  # type: ignore[attr-defined]
    visits = table(users, user_count, log[area], log.sizes[area])
    total = liked.sum(axis=1)
    visits = _scale_rows(visits, total / visits.sum(axis=1).clip(1e-9))
    # Only users with several choices tell which clusters go together.
    votes = _scale_rows(liked, (total > 1.2) / np.sqrt(total.clip(1))).T
    factors["taste"] = _log_ratio(votes @ liked, votes @ visits @ shares, _TASTE_STRENGTH)
    np.fill_diagonal(factors["taste"], 0)
    return factors


def _log_ratio(observed: Array, expected: Array, strength: float) -> Array:
    return np.log((_dense(observed) + strength) / (_dense(expected) + strength), dtype=np.float32)
