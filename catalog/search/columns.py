"""The few facts that filters and sorting need, as arrays with a row for each tour and operator.

Counting six filters over 100,000 rows takes a database hundreds of milliseconds, and NumPy a few.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Numbers = NDArray[Any]

CODED = ("types", "place", "language", "currency")  # stored as positions in a list of labels
_NUMERIC = {"key": "i8", "operator": "i8", "price": "f8", "minutes": "f8", "completeness": "f8"}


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

    def updated(self, rows: Sequence[Sequence[Any]], removed: Collection[int]) -> "Columns":
        """A row has the numeric columns, then the coded ones. It replaces any with its key."""
        added, labels = {}, {}
        cells = list(zip(*rows, strict=True)) or [()] * len(self._arrays)
        for (name, array), values in zip(self._arrays.items(), cells, strict=True):
            if name in CODED:
                codes = {label: code for code, label in enumerate(self.labels[name])}
                values = tuple([codes.setdefault(value or "", len(codes)) for value in values])
                labels[name] = list(codes)
            added[name] = np.array(values, array.dtype)
        kept = ~self.holding(np.append(added["key"], np.array(list(removed), np.int64)))
        merged = {name: np.append(old[kept], added[name]) for name, old in self._arrays.items()}
        order = np.argsort(merged["key"], kind="stable")
        return Columns({name: array[order] for name, array in merged.items()}, labels)

    def holding(self, keys: Numbers) -> Mask:
        return np.isin(self.keys, keys)

    def where(self, name: str, wanted: Collection[str], labels: Sequence[str] = ()) -> Mask:
        """The rows that `counts` counts for any of the wanted words."""
        words, labels = set(wanted), labels or self.labels[name]
        return self.spread(name, [not words.isdisjoint(label.split()) for label in labels])

    def spread(self, name: str, by_label: Any) -> Numbers:
        """From a value for each label to a value for each row."""
        return np.asarray(by_label)[self[name]]

    def tally(self, name: str, mask: Mask) -> Numbers:
        return np.bincount(self[name][mask], minlength=len(self.labels[name]))

    def counts(self, name: str, mask: Mask, labels: Sequence[str] = ()) -> Counter[str]:
        """Rows by label, or by a stand-in for each label. "hiking water" counts for both."""
        tally, labels = self.tally(name, mask), labels or self.labels[name]
        used, counts = np.flatnonzero(tally), Counter[str]()
        for code, count in zip(used.tolist(), tally[used].tolist(), strict=True):
            for word in labels[code].split():
                counts[word] += count
        return counts

    def between(self, values: Numbers, above: float, up_to: float) -> Mask:
        """The tours with such a value, and the operators that have such a tour."""
        return self.with_operators((values > above) & (values <= up_to) & self.is_tour)

    def with_operators(self, mask: Mask) -> Mask:
        """The rows, and the operators of the tours among them."""
        widened = mask.copy()
        widened[self.operator_rows[mask]] = True
        return widened

    @cached_property
    def operator_rows(self) -> Numbers:
        return self.keys.searchsorted(self["operator"]).clip(max=len(self.keys) - 1)

    @cached_property
    def appeal(self) -> Numbers:
        """From 0 to 1: fuller entries first, and a fixed shuffle that mixes the operators."""
        shuffle = (self.keys * 0.6180339887498949) % 1
        return np.asarray(self["completeness"] / 4 + shuffle / 4)


def first_rows(values: Numbers, mask: Mask, count: int) -> Numbers:
    """The masked rows with the lowest values, in order. Ties go by row."""
    rows = np.flatnonzero(mask)
    if 0 < count < len(rows):
        rows = rows[values[rows] <= np.partition(values[rows], count - 1)[count - 1]]
    return rows[np.argsort(values[rows], kind="stable")][:count]
