"""A page's headings, and the part of the page that each one is the title of."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from classifier.tours.names import MAX_NAME, Name, read_name

STYLED = 7  # the rank of an element that only its class makes a title
MAX_HEADINGS = 600
_MAX_CLIMB = 14
_MAX_SIBLINGS = 40
_MAX_TEXT = 6000
_RANKS = {f"h{rank}": rank for rank in range(1, 7)}
_TITLES = "h1,h2,h3,h4,h5,h6,[class*=title],[class*=name]"
_STYLED_TAGS = {"div", "span", "p", "a", "strong", "b", "dt", "summary"}
_FURNITURE_TAGS = {"nav", "footer", "blockquote", "select", "template", "noscript", "button"}
_FURNITURE_CLASS = re.compile(
    r"(?<![a-z])(?:testimon|review|faq|blog|team|staff|footer|navbar|dropdown|submenu|mega-?menu"
    r"|breadcrumb|cookie|timeline|why|benefit|fleet|vehicle|comment|news(?![a-z])|avis(?![a-z]))"
)


@dataclass
class Heading:
    node: LexborNode
    rank: int
    name: Name
    above: "Heading | None" = None  # the title of the section that it stands in
    before: "Heading | None" = None  # the nearest ones of its own rank or a higher one
    after: "Heading | None" = None
    below: list["Heading"] = field(default_factory=list)

    @cached_property
    def ancestors(self) -> dict[int, LexborNode]:
        """By identity: itself, then upwards."""
        found: dict[int, LexborNode] = {}
        node: LexborNode | None = self.node
        for _ in range(_MAX_CLIMB):
            if node is None or node.tag == "body":
                break
            found[node.mem_id] = node
            node = node.parent
        return found

    @cached_property
    def block(self) -> list[LexborNode]:
        """The widest element that it has to itself or, in flat markup, the run that follows it."""
        before = self.before.ancestors if self.before else {}
        after = self.after.ancestors if self.after else {}
        top = self.node
        for identity, node in self.ancestors.items():
            if identity in before or identity in after:
                break
            top = node
        nodes = [top]
        if top is self.node or len("".join(top.text().split())) <= len(self.name.text) + 12:
            sibling = top.next
            while sibling and sibling.mem_id not in after and len(nodes) < _MAX_SIBLINGS:
                nodes.append(sibling)
                sibling = sibling.next
        return nodes

    @cached_property
    def lines(self) -> list[str]:
        """The pieces of text in its block."""
        text = "\x1e".join([node.text(separator="\x1e", strip=True) for node in self.block])
        return [" ".join(piece.split()) for piece in text[:_MAX_TEXT].split("\x1e") if piece]

    def select(self, selector: str) -> list[LexborNode]:
        return [
            found for node in self.block if node.is_element_node for found in node.css(selector)
        ]


class Outline:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self.headings = _headings(tree)
        self._furniture: dict[int, bool] = {}

    def is_furniture(self, heading: Heading) -> bool:
        """Whether it stands in a menu, a footer, a review or the like."""
        for identity, node in heading.ancestors.items():
            if identity not in self._furniture:
                self._furniture[identity] = _is_furniture(node)
            if self._furniture[identity]:
                return True
        return False


def _is_furniture(node: LexborNode) -> bool:
    if node.tag in _FURNITURE_TAGS:
        return True
    attributes = node.attributes
    labels = f"{attributes.get('class')} {attributes.get('id')}"[:300].lower()
    # Themes put such classes on the wrapper of a whole page, too.
    return bool(_FURNITURE_CLASS.search(labels)) and not node.css_first("h1,main")


def _headings(tree: LexborHTMLParser) -> list[Heading]:
    headings: list[Heading] = []
    open_sections: list[Heading] = []
    seen: set[int] = set()
    for node in tree.css(_TITLES)[: 2 * MAX_HEADINGS]:
        rank = _RANKS.get(node.tag or "", STYLED)
        if node.mem_id in seen or (rank == STYLED and not _is_styled_title(node, seen)):
            continue
        text = node.text(separator=" ", strip=True)
        if not text or len(text) > 2 * MAX_NAME:
            continue
        seen.add(node.mem_id)
        heading = Heading(node, rank, read_name(text))
        # A price or a number set as a heading belongs to the card around it.
        if _is_figure(heading.name):
            continue
        while open_sections and open_sections[-1].rank >= rank:
            closed = open_sections.pop()
            closed.after = heading
            if closed.rank == rank:
                heading.before = closed
        if open_sections:
            heading.above = open_sections[-1]
            heading.above.below.append(heading)
            heading.before = heading.before or heading.above
        open_sections.append(heading)
        headings.append(heading)
    return headings[:MAX_HEADINGS]


def _is_styled_title(node: LexborNode, seen: set[int]) -> bool:
    parent = node.parent
    if node.tag not in _STYLED_TAGS or (parent and parent.mem_id in seen):
        return False
    if "sub" in (node.attrs.get("class") or ""):
        return False
    return not any(child.tag in _RANKS or child.tag in ("div", "p") for child in node.iter())


def _is_figure(name: Name) -> bool:
    if name.strength >= 2 or name.kinds & {"day_label", "activity"} or name.minutes:
        return False
    return len(name.text) < 32 and bool(_MONEY_OR_COUNT.search(name.text))


_MONEY_OR_COUNT = re.compile(
    r"[$€£¥₹₽] ?\d|\d ?(?:[$€£円₽]|[A-Z]{3}\b)|^(?:[A-Za-z/.]{1,3} ?)?[\d.,]+\W*$"
)
