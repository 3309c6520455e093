"""Fit the line models on the model-written lines in written/lines/."""

import re
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from classifier.fitting.labelled_sites import LabelledSite
from classifier.line_models import SCALE, SENSES, SLOT_BITS, TYPES, slots_of

_LINES = Path(__file__).parent / "written" / "lines"
_PASSES, _BATCHES, _RATE, _PENALTY = 10, 12, 0.3, 0.03


def fit(sites: Sequence[LabelledSite], log: Callable[[str], None]) -> dict[str, NDArray[np.int8]]:
    """They learn nothing from the sites, so the models that follow can trust them there."""
    fitted = {}
    for model in (SENSES, TYPES):
        lines = written_lines(_LINES / model.name, model.answers)
        log(f"Fitting {model.name} on {len(lines):,} lines.")
        fitted[f"line_{model.name}"] = fit_weights(lines, len(model.answers))
    return fitted


def written_lines(folder: Path, answers: Sequence[str]) -> list[tuple[str, int]]:
    """Each with the number of its answer."""
    found = (
        (line.strip(), answers.index(answer))
        for path in sorted(folder.glob("*.toml"))
        for answer, lines in tomllib.loads(path.read_text("utf-8")).items()
        for line in re.split(r"[|\n]", lines)
    )
    return [x for x in dict.fromkeys(found) if x[0]]


def fit_weights(lines: Sequence[tuple[str, int]], answers: int) -> NDArray[np.int8]:
    """A logistic regression by Adagrad, with which a rare run learns as fast as a common one."""
    slots, starts = slots_of([line for line, _ in lines])
    sizes, runs = np.diff(starts, append=len(slots)), slots.shape[1]
    values = np.repeat(sizes**-0.5, sizes * runs).astype(np.float32)
    edges = np.append(starts, len(slots)) * runs
    rows = csr_array((values, slots.ravel(), edges), (len(lines), 1 << SLOT_BITS))
    truth = np.eye(answers, dtype=np.float32)[[answer for _, answer in lines]]
    order = np.random.default_rng(0).permutation(len(lines))
    batches = [(rows[x], truth[x]) for x in np.array_split(order, _BATCHES)]
    weights = np.zeros((rows.shape[1], answers), np.float32)
    squares = np.full_like(weights, 0.01)
    for batch, true in batches * _PASSES:
        slope = batch.T @ (softmax(batch @ weights, axis=1) - true)
        slope += _PENALTY / _BATCHES * weights
        squares += slope**2
        weights -= _RATE * slope / np.sqrt(squares)
    return np.asarray((weights * SCALE).round().clip(-127, 127), np.int8)
