"""A page's headings, and the part of the page that each one is the title of."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from classifier.tours.currencies import SiteCurrencies
from classifier.tours.names import MAX_NAME, Name, read_name
from classifier.tours.prices import without_price

STYLED = 7  # the rank of an element that only its class makes a title
MAX_HEADINGS = 600
_MAX_CLIMB = 14
_MAX_SIBLINGS = 60
_MAX_TEXT = 6000
_RANKS = {f"h{rank}": rank for rank in range(1, 7)}
_TITLES = "h1,h2,h3,h4,h5,h6,[class*=title],[class*=name]"
_STYLED_TAGS = {"div", "span", "p", "a", "strong", "b", "dt", "summary"}
_PART_LABELS = frozenset({"facts", "price_label", "duration_label", "day_label"})
_MENU_TAGS = {"nav", "footer", "blockquote", "template", "noscript"}
_ASIDE_CLASS = re.compile(
    r"(?<![a-z])(?:testimon|review|faq|blog|team|staff|footer|navbar|dropdown|submenu|mega-?menu"
    r"|breadcrumb|cookie|timeline|why|benefit|fleet|vehicle|comment|news(?![a-z])|avis(?![a-z]))"
)


def text_pieces(nodes: list[LexborNode]) -> list[str]:
    """The text nodes in some elements, each on one line."""
    text = "\x1e".join([node.text(separator="\x1e", strip=True) for node in nodes])[:_MAX_TEXT]
    pieces = filter(None, text.split("\x1e"))
    return [" ".join(piece.split()) if "\n" in piece else piece for piece in pieces]


def ancestors_of(start: LexborNode) -> dict[int, LexborNode]:
    """By identity: the node itself, then upwards."""
    found: dict[int, LexborNode] = {}
    node: LexborNode | None = start
    while node is not None and len(found) < _MAX_CLIMB and node.tag != "body":
        found[node.mem_id] = node
        node = node.parent
    return found


@dataclass(eq=False)
class Heading:
    node: LexborNode
    rank: float
    name: Name
    above: "Heading | None" = None  # the nearest earlier one of a higher rank
    before: "Heading | None" = None  # the nearest ones of its own rank or a higher one
    after: "Heading | None" = None
    heads_facts: bool = False  # whether "Itinerary", "What's included" or the like is below it

    @cached_property
    def ancestors(self) -> dict[int, LexborNode]:
        return ancestors_of(self.node)

    @cached_property
    def block(self) -> list[LexborNode]:
        """The widest element that it has to itself and, in flat markup, the run that follows."""
        before = self.before.ancestors if self.before else {}
        after = self.after.ancestors if self.after else {}
        top = self.node
        for identity, node in self.ancestors.items():
            if identity in before or identity in after:
                break
            top = node
        nodes = [top]
        if top is self.node or len(top.text(strip=True)) <= len(self.name.text) + 12:
            sibling = top.next
            while sibling and sibling.mem_id not in after and len(nodes) < _MAX_SIBLINGS:
                nodes.append(sibling)
                sibling = sibling.next
        return nodes

    def holds(self, other: "Heading") -> bool:
        return any(node.mem_id in other.ancestors for node in self.block)

    def select(self, selector: str) -> list[LexborNode]:
        return [hit for node in self.block if node.is_element_node for hit in node.css(selector)]


@dataclass
class Outline:
    headings: list[Heading]
    _asides: dict[int, bool] = field(default_factory=dict)

    def is_aside(self, ancestors: dict[int, LexborNode]) -> bool:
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
    attributes = node.attributes
    labels = f"{attributes.get('class')} {attributes.get('id')}"[:300]
    # Themes put such classes on the wrapper of a whole page, too.
    return _names_aside(labels) and not node.css_first("h1,main")


@lru_cache(maxsize=1024)
def _names_aside(labels: str) -> bool:
    return bool(_ASIDE_CLASS.search(labels.lower()))


def read_outline(tree: LexborHTMLParser, currencies: SiteCurrencies | None) -> Outline:
    """`currencies` is None for a page with no money on it."""
    headings: list[Heading] = []
    open_sections: list[Heading] = []
    seen: set[int] = set()
    for node in tree.css(_TITLES)[:MAX_HEADINGS]:
        rank: float = _RANKS.get(node.tag or "", STYLED)
        if node.mem_id in seen or (rank == STYLED and not _is_styled_title(node, seen)):
            continue
        text = node.text(separator=" ", strip=True)
        if not text or len(text) > 2 * MAX_NAME:
            continue
        seen.add(node.mem_id)
        label = without_price(text, currencies) if currencies else text
        name = read_name(label)
        # A price or a number set as a heading belongs to the card around it.
        if not name.key.strip("0123456789 ") or (label is not text and not name.is_fit):
            continue
        # So does "Itinerary", even if it is set as large as the tour's name.
        if not name.says_tour and not name.kinds.isdisjoint(_PART_LABELS) and not name.minutes:
            rank += 0.5 if rank > 1 and not name.is_fit else 0
        headings.append(heading := Heading(node, rank, name))
        _file_under(heading, open_sections)
    return Outline(headings)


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


def _is_styled_title(node: LexborNode, seen: set[int]) -> bool:
    parent = node.parent
    if node.tag not in _STYLED_TAGS or (parent and parent.mem_id in seen):
        return False
    if "sub" in (node.attrs.get("class") or ""):
        return False
    return not any(child.tag in _RANKS or child.tag in ("div", "p") for child in node.iter())
