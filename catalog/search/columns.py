"""The few facts that filters and sorting need, as arrays with a row for each tour and operator.

Counting six filters over 100,000 rows takes a database hundreds of milliseconds, and NumPy a few.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Numbers = NDArray[Any]

CODED = ("types", "place", "language", "currency")  # stored as positions in a list of labels
_NUMERIC = {"key": "i8", "operator": "i8", "price": "f8", "minutes": "f4", "quality": "f4"}
_SHUFFLE = 0.02  # of appeal: it decides only between entries that are described equally well


class Columns:
    """Never changed once made, so that threads can share it. Rows are in the order of keys."""

    def __init__(
        self, arrays: dict[str, Numbers] | None = None, labels: dict[str, list[str]] | None = None
    ) -> None:
        kinds = _NUMERIC | dict.fromkeys(CODED, "i8")
        self._arrays = arrays or {name: np.empty(0, kind) for name, kind in kinds.items()}
        self.labels = labels or {name: [""] for name in CODED}
        self.keys = self._arrays["key"]
        self.is_tour: Mask = self.keys > 0

    def __getitem__(self, name: str) -> Numbers:
        return self._arrays[name]

    def updated(self, batches: Iterable[Sequence[Sequence[Any]]], removed: Numbers) -> "Columns":
        """A row has the numeric columns, then the coded ones. It replaces any with its key."""
        codes = {name: {x: n for n, x in enumerate(self.labels[name])} for name in CODED}
        pieces = {name: [array[:0]] for name, array in self._arrays.items()}
        for rows in batches:  # only one batch at a time is held as Python objects
            for name, values in zip(pieces, zip(*rows, strict=True), strict=True):
                if known := codes.get(name):
                    values = tuple([known.setdefault(x or "", len(known)) for x in values])
                pieces[name].append(np.array(values, self[name].dtype))
        keys = np.concatenate(pieces["key"])
        order, kept = keys.argsort(), ~self.holding(np.append(keys, removed))
        is_new = np.zeros(np.count_nonzero(kept) + len(keys), bool)
        is_new[self.keys[kept].searchsorted(keys[order]) + np.arange(len(keys))] = True
        is_old, merged = ~is_new, {}
        for name, old in self._arrays.items():
            merged[name] = array = np.empty(len(is_new), old.dtype)
            array[is_old], array[is_new] = old[kept], np.concatenate(pieces.pop(name))[order]
        return Columns(merged, {name: list(known) for name, known in codes.items()})

    def nothing(self) -> Mask:
        return np.zeros(len(self.keys), bool)

    def holding(self, keys: Numbers) -> Mask:
        mask = self.nothing()
        if len(mask):
            rows = self.keys.searchsorted(keys).clip(max=len(mask) - 1)
            mask[rows[self.keys[rows] == keys]] = True
        return mask

    def where(self, name: str, wanted: Collection[str]) -> Mask:
        """The rows whose label has any of the wanted words: "hiking water" has two."""
        words = set(wanted)
        return self.spread(name, [not words.isdisjoint(x.split()) for x in self.labels[name]])

    def spread(self, name: str, by_label: Any) -> Numbers:
        """From a value for each label to a value for each row."""
        return np.asarray(by_label).take(self[name])

    def tally(self, name: str, mask: Mask) -> Numbers:
        return np.bincount(self[name].compress(mask), minlength=len(self.labels[name]))

    def between(self, values: Numbers, above: float, up_to: float) -> Mask:
        """The tours with such a value."""
        return np.asarray((values > above) & (values <= up_to) & self.is_tour)

    def with_operators(self, mask: Mask) -> Mask:
        """The rows, and the operators of the tours among them."""
        widened = mask.copy()
        widened[self.operator_rows.compress(mask)] = True  # several times as fast as [mask]
        return widened

    def of_operators(self, mask: Mask) -> Mask:
        """The operators among the rows, and all their tours."""
        return mask.take(self.operator_rows)

    @cached_property
    def operator_rows(self) -> Numbers:
        """An operator's is its own. Their keys are negative, so they come first."""
        operators = self.keys[: self.keys.searchsorted(0)]
        if not len(operators):
            return np.zeros(len(self.keys), np.intp)
        # As `searchsorted`, but five times as fast: each search starts where the last one ended.
        return np.interp(self["operator"], operators, np.arange(len(operators))).astype(np.intp)

    @cached_property
    def appeal(self) -> Numbers:
        """From 0 to 1: how complete and certain an entry is, and a little of a fixed shuffle."""
        shuffle = self.keys * 0.6180339887498949
        shuffle -= np.floor(shuffle)
        return np.asarray(self["quality"] * (1 - _SHUFFLE) + shuffle * _SHUFFLE)


def count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def lowest(values: Numbers, number: int) -> Numbers:
    """The positions of the lowest values, in order. Ties go by position."""
    at = np.arange(len(values))
    if 0 < number < len(values):
        at = np.flatnonzero(values <= np.partition(values, number - 1)[number - 1])
    return at[np.argsort(values[at], kind="stable")][:number]
