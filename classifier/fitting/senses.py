"""Fit the model of what a line reads like, on the model-written lines in written/lines/."""

import re
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from classifier.fitting.labelled_sites import LabelledSite
from classifier.senses import MODEL, SCALE, SENSES, SLOT_BITS, slots_of

_LINES = Path(__file__).parent / "written" / "lines"
_PASSES, _BATCHES, _RATE, _PENALTY = 10, 12, 0.3, 0.03


def fit(sites: Sequence[LabelledSite], log: Callable[[str], None]) -> dict[str, NDArray[np.int8]]:
    """It learns nothing from the sites, so the models that follow can trust it on them."""
    lines = written_lines()
    log(f"Fitting senses on {len(lines):,} lines.")
    return {MODEL: fit_senses(lines)}


def written_lines(folder: Path = _LINES) -> list[tuple[str, int]]:
    """Each with the number of its sense."""
    found = (
        (line.strip(), SENSES.index(sense))
        for path in sorted(folder.glob("*.toml"))
        for sense, lines in tomllib.loads(path.read_text("utf-8")).items()
        for line in re.split(r"[|\n]", lines)
    )
    return [x for x in dict.fromkeys(found) if x[0]]


def fit_senses(lines: Sequence[tuple[str, int]]) -> NDArray[np.int8]:
    """A logistic regression by Adagrad, with which a rare run learns as fast as a common one."""
    slots, starts = slots_of([line for line, _ in lines])
    sizes, runs = np.diff(starts, append=len(slots)), slots.shape[1]
    values = np.repeat(sizes**-0.5, sizes * runs).astype(np.float32)
    edges = np.append(starts, len(slots)) * runs
    rows = csr_array((values, slots.ravel(), edges), (len(lines), 1 << SLOT_BITS))
    truth = np.eye(len(SENSES), dtype=np.float32)[[sense for _, sense in lines]]
    order = np.random.default_rng(0).permutation(len(lines))
    batches = [(rows[x], truth[x]) for x in np.array_split(order, _BATCHES)]
    weights = np.zeros((rows.shape[1], len(SENSES)), np.float32)
    squares = np.full_like(weights, 0.01)
    for batch, answers in batches * _PASSES:
        slope = batch.T @ (softmax(batch @ weights, axis=1) - answers)
        slope += _PENALTY / _BATCHES * weights
        squares += slope**2
        weights -= _RATE * slope / np.sqrt(squares)
    return np.asarray((weights * SCALE).round().clip(-127, 127), np.int8)
