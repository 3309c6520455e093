"""How a page's headings nest, and which of them stand in its menus, reviews and the like."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from classifier.tours.headings import STYLED, Ancestors, Heading

_MAX_SECTIONS = 100
_PART_LABELS = frozenset({"facts", "price_label", "duration_label", "day_label"})
_MENU_TAGS = {"nav", "footer", "blockquote", "template", "noscript"}
_ASIDE_CLASS = re.compile(
    r"(?<![a-z])(?:testimon|review|faq|blog|team|staff|footer|navbar|dropdown|submenu|mega-?menu"
    r"|breadcrumb|cookie|timeline|why|benefit|fleet|vehicle|comment|news(?![a-z])|avis(?![a-z]))"
)


class Outline:
    def __init__(self, headings: list[Heading], plain_titles: list[Heading]) -> None:
        self.headings = headings
        self.plain_titles = plain_titles  # of priced boxes with no heading
        self._asides: dict[int, bool] = {}
        open_sections: list[Heading] = []
        for heading in headings:
            if open_sections and _is_subordinate(heading, open_sections[-1]):
                heading.rank += 0.5
            _file_under(heading, open_sections)
        for title in plain_titles:
            title.above = self.section_of(title.ancestors)

    def section_of(self, ancestors: Ancestors) -> Heading | None:
        """The nearest heading over an element."""
        sections = reversed(self.headings[:_MAX_SECTIONS])
        return next((h for h in sections if h.rank < STYLED and h.holds(ancestors)), None)

    def is_aside(self, ancestors: Ancestors) -> bool:
        """Whether the markup calls one of these elements a menu, a review, a post or the like."""
        for identity, node in ancestors.items():
            if identity not in self._asides:
                self._asides[identity] = _is_aside(node)
            if self._asides[identity]:
                return True
        return False


def _is_aside(node: LexborNode) -> bool:
    if node.tag in _MENU_TAGS:
        return True
    if node.tag in ("body", "html", "#document"):
        return False
    attributes = node.attributes
    labels = f"{attributes.get('class')} {attributes.get('id')}"[:300]
    # Themes put such classes on the wrapper of a whole page, too.
    return _names_aside(labels) and not node.css_first("h1,main")


@lru_cache(maxsize=1024)
def _names_aside(labels: str) -> bool:
    return bool(_ASIDE_CLASS.search(labels.lower()))


def _is_subordinate(heading: Heading, previous: Heading) -> bool:
    """Whether it is "Itinerary" or a subtitle, which may be set as large as the tour's name."""
    name = heading.name
    if heading.rank == 1 or heading.box or name.says_tour:
        return False
    if not name.kinds.isdisjoint(_PART_LABELS) and not (name.possible and " " in name.key):
        return "tours" not in name.kinds
    if previous.rank != heading.rank or not previous.name.is_fit or previous.name.is_plural:
        return False
    beside = heading.node.prev
    if beside is not None and beside.is_empty_text_node:
        beside = beside.prev
    return beside is not None and beside.mem_id == previous.node.mem_id


def _file_under(heading: Heading, open_sections: list[Heading]) -> None:
    while open_sections and open_sections[-1].rank >= heading.rank:
        closed = open_sections.pop()
        closed.after = heading
        if closed.rank == heading.rank:
            heading.before = closed
    if open_sections:
        heading.above = open_sections[-1]
        heading.above.heads_facts |= "facts" in heading.name.kinds
        heading.before = heading.before or heading.above
    open_sections.append(heading)
