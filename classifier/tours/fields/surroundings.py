"""What stands around a spot of a page: its heading, its table cell, its box."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property, lru_cache
from itertools import islice

from classifier.layout import Element, Layout
from classifier.tours.fields.cues import cues_in
from classifier.tours.fields.tables import Cell, cells_of

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "summary", "legend", "caption"})
LONGEST_TITLE = 80
DEEPEST = 40  # ancestors that are looked at

_FRAME = re.compile(r"(?<![a-z])(?:footer|navbar|nav|menu|dropdown|breadcrumbs?|cookies?)(?![a-z])")
_LARGEST_TEASER = 700  # characters


_names_frame = lru_cache(maxsize=4096)(_FRAME.search)


class Surroundings:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.headings = [x for x in layout.elements if x.tag in HEADINGS and x.end > x.start]
        self._heading_starts = [heading.start for heading in self.headings]
        self._teasers: dict[Element, bool] = {}

    def title(self, element: Element) -> str:
        return self.layout.text[element.start : min(element.end, element.start + LONGEST_TITLE)]

    def heading_above(self, offset: int) -> Element | None:
        after = bisect_right(self._heading_starts, offset)
        return self.headings[after - 1] if after else None

    def headings_between(self, start: int, end: int) -> int:
        return bisect_right(self._heading_starts, end) - bisect_left(self._heading_starts, start)

    def own_end(self, start: int) -> int:
        """Where "Related tours" begin, after `start`."""
        return next((x for x in self._related if x > start), len(self.layout.text))

    def cell(self, element: Element) -> Cell | None:
        around = islice(element.lineage(), 5) if self._cells else ()
        return next((self._cells[x] for x in around if x in self._cells), None)

    def is_in_frame(self, element: Element) -> bool:
        """Whether it is part of a menu or the footer."""
        frame = bisect_right(self._frames, element.index, key=lambda x: x.index)
        return frame > 0 and self._frames[frame - 1].holds(element)

    def teaser(self, element: Element) -> Element | None:
        """The small box around it that has a title or picture and leads to another page."""
        for box in islice(element.lineage(), DEEPEST):
            if box.end - box.start > _LARGEST_TEASER or box.last - box.index > _LARGEST_TEASER:
                break
            if box not in self._teasers:
                parts = [box, *self.layout.inside(box)]
                is_titled = any(x.tag in HEADINGS or x.tag == "img" for x in parts)
                self._teasers[box] = is_titled and any(map(self._leads_on, parts))
            if self._teasers[box]:
                return box
        return None

    def _leads_on(self, element: Element) -> bool:
        href = (element.attributes.get("href") or "#") if element.tag == "a" else "#"
        is_page = not href.startswith(("#", "mailto:", "tel:", "https://wa.me", "javascript:"))
        return is_page and "book" not in cues_in(self.title(element))

    def _is_frame(self, element: Element) -> bool:
        """A card has a footer too, and themes put such classes on the wrapper of a whole page."""
        size = element.end - element.start
        is_of_card = (
            "footer" in f"{element.tag} {element.classes}" and element.depth > 3 and size < 150
        )
        return element.tag == "nav" or (size < len(self.layout.text) / 2 and not is_of_card)

    @cached_property
    def _frames(self) -> list[Element]:
        """The outermost ones."""
        frames: list[Element] = []
        for x in self.layout.elements:
            is_named = x.tag in ("nav", "footer") or _names_frame(x.classes)
            if is_named and not (frames and frames[-1].holds(x)) and self._is_frame(x):
                frames.append(x)
        return frames

    @cached_property
    def _related(self) -> list[int]:
        return [x.start for x in self.headings if "related" in cues_in(self.title(x))]

    @cached_property
    def _cells(self) -> dict[Element, Cell]:
        return {cell.element: cell for cell in cells_of(self.layout)}
