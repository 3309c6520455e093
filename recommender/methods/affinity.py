"""Which clusters go together, and with which circumstances. Only `head` clusters are covered."""

from typing import Any

import numpy as np

from recommender import columns as c
from recommender.methods.context import Context
from recommender.methods.counts import Counts, smooth
from recommender.methods.events import UNKNOWN, Array, Arrays, Events

_CONTEXT_STRENGTH = 15
_TASTE_STRENGTH = 8

Sparse = Any  # SciPy's, which has no type annotations


def fit_affinity(table: Counts, height: int, head: Array, overall: Array) -> Array:
    """How much likelier each cluster is in an area where another was chosen, as a logarithm."""
    counts = _matrix(table, height)[:, head]
    shares = _scale_rows(counts, 1 / counts.sum(axis=1).clip(1))
    together = (shares.T @ counts).toarray()
    itself = (shares * counts.minimum(1)).sum(axis=0)
    np.fill_diagonal(together, (together.diagonal() - itself).clip(0))
    return np.asarray(np.log(smooth(together, overall[head], 2) / overall[head]), np.float32)


def fit_factors(log: Events, context: Context, weights: Array, head: Array) -> Arrays:
    """Logarithms of observed over expected choices, where the market sets the expectation."""
    area = log.market_column()

    def table(rows: Array, height: int, columns: Array, width: int) -> Sparse:
        return _matrix(Counts.tally(rows, columns, width, weights * (rows != UNKNOWN)), height)

    def choices(rows: Array, height: int) -> Sparse:
        return table(rows, height, log[c.CLUSTER], log.cluster_count)[:, head]

    counts = choices(log[area], log.sizes[area])
    shares = _scale_rows(counts, 1 / counts.sum(axis=1).clip(1e-9))
    factors = {}
    for name, (values, size) in context.items():
        expected = table(values, size, log[area], log.sizes[area]) @ shares
        observed = choices(values, size)
        factors[f"{name} factors"] = _log_ratio(observed, expected, _CONTEXT_STRENGTH)

    users, user_count = log[c.USER], log.sizes[c.USER]
    liked = choices(users, user_count).minimum(1)
    visits = table(users, user_count, log[area], log.sizes[area])
    total = liked.sum(axis=1)
    visits = _scale_rows(visits, total / visits.sum(axis=1).clip(1e-9))
    # Only users with several choices tell which clusters go together.
    votes = _scale_rows(liked, (total > 1.2) / np.sqrt(total.clip(1))).T
    factors["taste"] = _log_ratio(votes @ liked, votes @ visits @ shares, _TASTE_STRENGTH)
    np.fill_diagonal(factors["taste"], 0)
    return factors


def _log_ratio(observed: Sparse, expected: Sparse, strength: float) -> Array:
    ratio = (observed.toarray() + strength) / (expected.toarray() + strength)
    return np.asarray(np.log(ratio), np.float32)


def _matrix(counts: Counts, height: int) -> Sparse:
    from scipy.sparse import csr_array

    return csr_array((counts.values, np.divmod(counts.cells, counts.width)), (height, counts.width))


def _scale_rows(matrix: Sparse, factors: Array) -> Sparse:
    return (matrix * factors[:, None]).tocsr()
