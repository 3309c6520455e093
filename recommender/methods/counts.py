"""A sparse table of how often each cluster went with each key."""

from typing import Self

import numpy as np

from recommender.methods.events import UNKNOWN, Array, Arrays, narrow, nested, part


class Counts:
    def __init__(self, cells: Array, values: Array, width: int) -> None:
        self.cells = cells  # key * width + cluster, sorted
        self.values = values
        self.width = width

    @classmethod
    def tally(cls, keys: Array, clusters: Array, width: int, weights: Array | None = None) -> Self:
        cells = pair(keys, clusters, width)
        if cells.max(initial=0) < 4 * len(cells):  # counting in place is faster than sorting
            sums = np.bincount(cells, weights)
            cells = np.arange(len(sums))
        else:
            cells, positions = np.unique(cells, return_inverse=True)
            sums = np.bincount(positions, weights)
        return cls(cells[sums > 0], sums[sums > 0].astype(np.float32), width)

    def rows(self, keys: Array) -> Array:
        """The counts of each key, as a dense row."""
        first = keys.astype(np.int64) * self.width
        row, found = ranges(
            self.cells.searchsorted(first), self.cells.searchsorted(first + self.width)
        )
        dense = np.zeros((len(keys), self.width), np.float32)
        dense[row, self.cells[found] - first[row]] = self.values[found]
        return dense

    def to_arrays(self, name: str) -> Arrays:
        # The steps between cells compress far better than the cells.
        steps = narrow(np.diff(self.cells, prepend=0))
        return nested(
            name, {"steps": steps, "values": self.values, "width": np.array([self.width])}
        )

    @classmethod
    def from_arrays(cls, name: str, arrays: Arrays) -> Self:
        own = part(name, arrays)
        return cls(own["steps"].cumsum(dtype=np.int64), own["values"], int(own["width"][0]))


def pair(left: Array, right: Array, width: int) -> Array:
    """One key for each pair of values; those on the right are below `width`."""
    keys = left.astype(np.int64)
    keys *= width
    keys += right
    return keys


def ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Every index from each start up to its end, and beside it the number of its range."""
    lengths = ends - starts
    numbers = np.repeat(np.arange(len(starts)), lengths)
    return numbers, np.arange(len(numbers)) + (ends - lengths.cumsum())[numbers]


def usual(keys: Array, size: int, values: Array, width: int) -> Array:
    """For each key below `size`, its commonest known value. Values are below `width`."""
    known = values != UNKNOWN
    counts = Counts.tally(keys[known], values[known], width)
    keys, values = np.divmod(counts.cells[np.argsort(-counts.values, kind="stable")], width)
    distinct, most_frequent = np.unique(keys, return_index=True)
    table = np.zeros(size, np.int64)
    table[distinct] = values[most_frequent]
    return narrow(table)


def medians(keys: Array, values: Array, size: int) -> Array:
    """For each key below `size`, the lower median of its values. NaN stands for a missing one."""
    keys, values = keys[~np.isnan(values)], values[~np.isnan(values)]
    counts = np.bincount(keys, minlength=size)
    ordered = np.append(values[np.lexsort((values, keys))], np.nan)
    middles: Array = ordered[np.where(counts, counts.cumsum() - counts // 2 - 1, -1)]
    return middles


def smooth(counts: Array, prior: Array, strength: float) -> Array:
    """Shares of each row, drawn toward the prior as if by `strength` more observations."""
    shares: Array = (counts + strength * prior) / (counts.sum(axis=1, keepdims=True) + strength)
    return shares
