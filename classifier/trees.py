"""Boosted trees over named features, with calibrated answers.

XGBoost fits them (fitting/boosting.py), but takes over a second to import, so NumPy applies them.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

SHIPPED = Path(__file__).parent / "knowledge" / "models"
_ROWS_AT_ONCE = 512

Features = Mapping[str, float]  # a feature that is left out is 0
Floats = NDArray[np.float32]


class Table(NamedTuple):
    """A row for each example, and a column for each name."""

    names: Sequence[str]
    values: Floats

    @classmethod
    def of(cls, rows: "Rows", names: Sequence[str] | None = None) -> "Table":
        """With just these `names`, or else with all that the rows have."""
        if isinstance(rows, Table):
            return rows if names is None else rows._select(names)
        names = sorted({name for row in rows for name in row}) if names is None else names
        columns = {name: n for n, name in enumerate(names)}
        values = np.zeros((len(rows), len(names) + 1), np.float32)  # the last takes unknown names
        places = [columns.get(name, -1) for row in rows for name in row]
        numbers = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        values[numbers, places] = [value for row in rows for value in row.values()]
        return cls(names, values[:, :-1])

    @classmethod
    def in_batches(cls, rows: Iterator[Features]) -> "Table":
        """For more rows than memory would hold as dictionaries."""
        return cls.joined([*map(cls.of, iter(lambda: list(islice(rows, _ROWS_AT_ONCE)), []))])

    @classmethod
    def joined(cls, tables: Sequence["Table"]) -> "Table":
        """One under another."""
        names = list(dict.fromkeys(name for table in tables for name in table.names))
        parts = [table._select(names).values for table in tables]
        return cls(names, np.vstack(parts)) if parts else cls.of([])

    def take(self, rows: Sequence[int] | NDArray[np.generic]) -> "Table":
        return Table(self.names, self.values[np.asarray(rows, int)])

    def _select(self, names: Sequence[str]) -> "Table":
        columns = {name: n for n, name in enumerate(self.names)}
        known = [n for n, name in enumerate(names) if name in columns]
        values = np.zeros((len(self.values), len(names)), np.float32)
        values[:, known] = self.values[:, [columns[names[n]] for n in known]]
        return Table(names, values)


Rows = Sequence[Features] | Table


class Tree(TypedDict):
    """As in XGBoost's JSON. A leaf has no children (-1), and its value for a condition."""

    left_children: list[int]
    right_children: list[int]
    split_indices: list[int]
    split_conditions: list[float]


@dataclass(frozen=True, eq=False)
class Trees:
    names: Sequence[str]
    trees: Sequence[Tree]
    slope: float = 1.0  # these two turn the sum of the leaves into calibrated log-odds
    intercept: float = 0.0

    def predict(self, rows: Rows) -> Floats:
        """For each row, the chance that the answer is yes."""
        return chances(self.log_odds(rows))

    def log_odds(self, rows: Rows) -> Floats:
        values = Table.of(rows, self.names).values
        sums = np.zeros(len(values), np.float32)
        for start in range(0, len(values) if self.trees else 0, _ROWS_AT_ONCE):
            sums[start : start + _ROWS_AT_ONCE] = self._sums(values[start : start + _ROWS_AT_ONCE])
        return self.slope * sums + np.float32(self.intercept)

    def to_json(self) -> str:
        return json.dumps({x: getattr(self, x) for x in self.__match_args__}, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> "Trees":
        return cls(**json.loads(text))

    def _sums(self, values: Floats) -> Floats:
        roots, left, columns, limits, leaves, depth = self._nodes
        flat = np.ascontiguousarray(values).ravel()
        rows = np.arange(len(values))[:, None] * values.shape[1]
        at = np.broadcast_to(roots, (len(values), len(roots)))
        for _ in range(depth):
            at = left.take(at) + (flat.take(rows + columns.take(at)) >= limits.take(at))
        sums: Floats = leaves.take(at).sum(axis=1)
        return sums

    @cached_property
    def _nodes(self) -> "_Nodes":
        sizes = [len(tree["left_children"]) for tree in self.trees]
        roots = np.cumsum([0, *sizes[:-1]])
        left = np.concatenate([tree["left_children"] for tree in self.trees])
        columns = np.concatenate([tree["split_indices"] for tree in self.trees])
        numbers = np.concatenate([x["split_conditions"] for x in self.trees], dtype=np.float32)
        # A leaf leads to itself. XGBoost puts each right child after its left one.
        is_leaf = left < 0
        left = np.where(is_leaf, np.arange(len(left)), left + np.repeat(roots, sizes))
        depth, level = 0, roots
        while len(level := level[~is_leaf[level]]):
            depth, level = depth + 1, np.concatenate([left[level], left[level] + 1])
        limits = np.where(is_leaf, np.float32("nan"), numbers)
        return _Nodes(roots, left, columns, limits, numbers, depth)


class _Nodes(NamedTuple):
    """All trees' nodes in one run."""

    roots: NDArray[np.intp]
    left: NDArray[np.intp]
    columns: NDArray[np.intp]
    limits: Floats
    leaves: Floats
    depth: int


def chances(log_odds: Floats) -> Floats:
    found: Floats = 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))
    return found


@cache
def shipped(name: str) -> Trees:
    return Trees.from_json((SHIPPED / f"{name}.json").read_bytes())


@cache
def shipped_array(name: str) -> NDArray[np.int8]:
    return np.asarray(np.load(SHIPPED / f"{name}.npy"))


def ship(name: str, model: Trees | NDArray[np.int8]) -> None:
    if isinstance(model, np.ndarray):
        np.save(SHIPPED / f"{name}.npy", model)
    else:
        (SHIPPED / f"{name}.json").write_text(model.to_json() + "\n", "utf-8")
    shipped.cache_clear()
    shipped_array.cache_clear()
