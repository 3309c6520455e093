"""Count the words, values, links and pictures in any stretch of a page."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from classifier.tours.candidates import Area, Candidate
from classifier.tours.fields.values import PageValues
from classifier.tours.outline import Outline
from classifier.tours.words import KINDS, as_columns, kinds_in

_READ_OF_LINE = 300  # characters
_SHORT_LINE = 40
_LABELS = "tour tours facts book more related day_label price_each aside goods wares".split()
_IN_TEXT = "tour activity time price_each wares goods pursuit selling other_trade".split()

Columns = dict[str, Sequence[float] | NDArray[np.generic]]


class Tally:
    """Running totals, so that a count takes no longer for a long stretch."""

    def __init__(self, outline: Outline, values: PageValues) -> None:
        layout = outline.layout
        self._values = values
        self.starts = np.array(layout.line_starts)
        self.sizes = np.diff(self.starts)
        lines = (
            layout.text[a : min(b - 1, a + _READ_OF_LINE)] for a, b in pairwise(layout.line_starts)
        )
        self.kinds = as_columns([*map(kinds_in, lines)])
        labels = self.kinds[:, [*map(KINDS.index, _LABELS)]] * (self.sizes <= _SHORT_LINE)[:, None]
        by_line = np.c_[labels, self.kinds[:, [*map(KINDS.index, _IN_TEXT)]], self.sizes > 80]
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

    def line_of(self, offsets: Sequence[int] | NDArray[np.int_]) -> NDArray[np.intp]:
        return np.minimum(self.starts.searchsorted(offsets, "right"), len(self.sizes)) - 1

    def within(self, prefix: str, areas: Sequence[Area]) -> Columns:
        start, end, first, last = (np.array(column) for column in zip(*areas, strict=True))
        low = self.line_of(start)
        high = np.where(end > start, self.line_of(end - 1) + 1, low)
        names = [*(f"label_{x}" for x in _LABELS), *(f"text_{x}" for x in _IN_TEXT), "long_lines"]
        columns: Columns = dict(zip(names, (self._totals[high] - self._totals[low]).T, strict=True))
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
