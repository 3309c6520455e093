"""What any stretch of a page reads like, and how many labels, values, links and pictures it has."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from classifier.line_models import LONGEST_LINE, SENSES
from classifier.tours.candidates import Area, Candidate
from classifier.tours.fields.values import PageValues
from classifier.tours.outline import Outline
from classifier.tours.words import KINDS, as_columns, kinds_in

SHORT_LINE = 40  # characters; a longer line is a sentence, not a label
_LABELS = "tour tours pursuit time facts book more day_label price_each aside goods wares".split()
_COUNTS = [*(f"label_{x}" for x in _LABELS), "long_lines"]
_SENSES = [f"sense_{x}" for x in SENSES.answers]

Columns = dict[str, Sequence[float] | NDArray[np.generic]]
Offsets = Sequence[int] | NDArray[np.int_]


def sense_columns(prefix: str, senses: NDArray[np.floating]) -> Columns:
    """With the sum of the first three, which speak for tours."""
    columns: Columns = {prefix + x: y for x, y in zip(_SENSES, senses.T, strict=True)}
    return columns | {f"{prefix}sense_for": senses[:, :3].sum(axis=1)}


def numbered(keys: Iterable[Hashable]) -> NDArray[np.intp]:
    """For each key a number from 0 up, the same for equal ones."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)


class Tally:
    """Running totals, so that a count takes no longer for a long stretch."""

    def __init__(self, outline: Outline, values: PageValues) -> None:
        layout, lines = outline.layout, outline.layout.text.split("\n")
        self._values = values
        self.starts = np.array(layout.line_starts)
        self.sizes = np.diff(self.starts)
        self.senses = SENSES.chances(lines)
        kinds = as_columns([kinds_in(x) if len(x) < SHORT_LINE else 0 for x in lines])
        voices = np.sqrt(np.minimum(self.sizes, 2 * LONGEST_LINE))[:, None]
        labels = kinds[:, [*map(KINDS.index, _LABELS)]]
        by_line = np.column_stack([labels, self.sizes > 2 * SHORT_LINE, self.senses * voices])
        self._totals = np.vstack([np.zeros_like(by_line[:1]), by_line.cumsum(axis=0)])
        self.offsets = {
            "amounts": np.array([x.start for x in values.amounts], int),
            "lengths": np.array([x.start for x in values.lengths], int),
        }
        links, elements = outline.links.values(), layout.elements
        self._indexes = {
            "pictures": np.array(outline.picture_indexes, int),
            "links": np.array([x.element for x in links if x.url], int),
            "outward_links": np.array([x.element for x in links if x.is_external], int),
            "headings": np.array(
                [x.index for x in elements if outline.headings[x.index] is x], int
            ),
            "items": np.array([x.index for x in elements if x.tag == "li"], int),
        }

    def line_of(self, offsets: Offsets) -> NDArray[np.intp]:
        return np.minimum(self.starts.searchsorted(offsets, "right"), len(self.sizes)) - 1

    def within(self, prefix: str, areas: Sequence[Area]) -> Columns:
        start, end, first, last = map(np.array, zip(*areas, strict=True))
        low = self.line_of(start)
        high = np.where(end > start, self.line_of(end - 1) + 1, low)
        sums = self._totals[high] - self._totals[low]
        senses = sums[:, len(_COUNTS) :]
        columns: Columns = dict(zip(_COUNTS, sums.T, strict=False))
        columns |= sense_columns("", senses / (senses.sum(axis=1, keepdims=True) + 1))
        columns |= {"size": end - start, "lines": high - low}
        columns |= {k: x.searchsorted(end) - x.searchsorted(start) for k, x in self.offsets.items()}
        for name, indexes in self._indexes.items():
            columns[name] = indexes.searchsorted(last, "right") - indexes.searchsorted(first)
        return {f"{prefix}.{name}": column for name, column in columns.items()}

    def first_values(self, x: Candidate) -> tuple[float, int]:
        if x.markup:
            return x.markup.price or 0, x.markup.minutes or 0
        amounts, lengths = self._values.amounts, self._values.lengths
        a = bisect_left(amounts, (x.card.start,))
        b = bisect_left(lengths, (x.span.start,))
        b = (
            b
            if b < len(lengths) and lengths[b].start < x.span.end
            else bisect_left(lengths, (x.card.start,))
        )
        return (
            amounts[a].value if a < len(amounts) and amounts[a].start < x.card.end else 0,
            lengths[b].minutes if b < len(lengths) and lengths[b].start < x.card.end else 0,
        )
