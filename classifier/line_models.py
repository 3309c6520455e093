"""Linear models of the runs of letters in a line.

Unlike a word list, such a model knows a word by its parts, weighs a line's words against each
other, and needs no spaces between them.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifier.trees import Floats, shipped_array
from travelsite.core.text import fold

LONGEST_LINE = 160  # characters that are read
SLOT_BITS = 17
SCALE = 12  # the weights are stored as whole numbers, this many times their value

_RUNS = (1, 2, 4, 6)  # letters
_MARGIN = "\0" * (_RUNS[-1] - 1) + " "  # so that no run spans two lines
_DIGITS = re.compile(r"\d+")
_MIXER = np.uint32(2654435761)


class LineModel(NamedTuple):
    name: str
    answers: Sequence[str]

    def chances(self, lines: Sequence[str]) -> Floats:
        """A row for each line, and a column for each answer."""
        slots, starts = slots_of(lines)
        weights = shipped_array(f"line_{self.name}").take(slots.ravel(), axis=0)
        sums = np.add.reduceat(weights, starts * len(_RUNS), dtype=np.float32)
        sizes = np.diff(starts, append=len(slots)).astype(np.float32)
        odds: Floats = np.exp(sums / (SCALE * np.sqrt(sizes))[:, None])
        odds /= odds.sum(axis=1, keepdims=True)
        return odds


# What a line reads like: a tour's name, a thing for hire, a review, a menu item
SENSES = LineModel(
    "senses", "tour trip category part fare goods sight story article pitch site".split()
)
# The built-in type of tour that a name or a sentence speaks of
TYPES = LineModel(
    "types",
    """cruise sailing hiking cycling culinary golf wildlife cultural water fishing winter air
    overland wellness other""".split(),
)


def slots_of(lines: Sequence[str]) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """The weights' rows for the runs that begin at each letter, and each line's first letter."""
    folded = _DIGITS.sub("0", fold("\n".join([x[:LONGEST_LINE].replace("\n", " ") for x in lines])))
    parts = [f"{_MARGIN}{' '.join(x.split())} " for x in folded.split("\n")]
    sizes = np.array([*map(len, parts)])
    letters = np.frombuffer("".join([*parts, _MARGIN]).encode("utf-32-le"), "<u4")
    count, hashes, slots = sizes.sum(), np.uint32(1), []
    for size in range(1, _RUNS[-1] + 1):
        hashes = (hashes ^ letters[size - 1 : size - 1 + count]) * _MIXER
        if size in _RUNS:
            slots.append(hashes >> np.uint32(32 - SLOT_BITS))
    return np.stack(slots, axis=1), sizes.cumsum() - sizes
