"""A heading, and the part of the page that it is the title of."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from classifier.tours.money import PageMoney
from classifier.tours.names import MAX_NAME, Name, read_name
from classifier.tours.trimming import is_badge, is_subtitle

STYLED = 7  # the rank of a title that is no h1 to h6
_MAX_HEADINGS = 600
_MAX_HEADING_TEXT = 200_000  # in all; headings left open would each be read to the end of the page
_MAX_CLIMB = 14
_MAX_SIBLINGS = 60
_MAX_TEXT = 6000
_TITLE_EXTRAS = 30  # characters beside a name, such as its duration, that make no card yet
_RANKS = {f"h{rank}": rank for rank in range(1, 7)}
TITLES = "h1,h2,h3,h4,h5,h6,[class*=itle],[class*=name]"
_STYLED_TAGS = {"div", "span", "p", "a", "strong", "b", "dt", "summary"}
_LANGUAGE_MARKS = frozenset({"lang", "data-lang"})
_TRIMMING = re.compile("icon|symbols|badge|sub|sr-only|hidden")

Ancestors = dict[int, LexborNode]  # by identity: a node itself, then upwards


def ancestors_of(start: LexborNode) -> Ancestors:
    found: Ancestors = {}
    node: LexborNode | None = start
    for _ in range(_MAX_CLIMB):
        if node is None:
            break
        found[node.mem_id] = node
        node = node.parent
    return found


def text_pieces(nodes: list[LexborNode]) -> list[str]:
    """The text nodes in some elements, each on one line."""
    text = "\x1e".join([node.text(separator="\x1e", strip=True) for node in nodes])[:_MAX_TEXT]
    pieces = filter(None, text.split("\x1e"))
    return [" ".join(piece.split()) if "\n" in piece else piece for piece in pieces]


@dataclass(eq=False, slots=True)
class Heading:
    node: LexborNode
    rank: float
    name: Name
    box: LexborNode | None = None  # the one of several priced boxes that it names
    above: "Heading | None" = None  # the nearest earlier one of a higher rank
    before: "Heading | None" = None  # the nearest ones of its own rank or a higher one
    after: "Heading | None" = None
    heads_facts: bool = False  # whether "Itinerary", "What's included" or the like is below it
    _ancestors: Ancestors | None = None
    _block: list[LexborNode] | None = None

    @property
    def ancestors(self) -> Ancestors:
        if self._ancestors is None:
            self._ancestors = ancestors_of(self.node)
        return self._ancestors

    @property
    def block(self) -> list[LexborNode]:
        if self._block is None:
            self._block = [self.box] if self.box else self._own_nodes()
        return self._block

    def holds(self, ancestors: Ancestors) -> bool:
        """Whether the node that has these ancestors is in its block."""
        return any(node.mem_id in ancestors for node in self.block)

    def select(self, selector: str) -> list[LexborNode]:
        return [hit for node in self.block if node.is_element_node for hit in node.css(selector)]

    def _own_nodes(self) -> list[LexborNode]:
        """The widest element that it has to itself and, in flat markup, the run that follows."""
        before = self.before.ancestors if self.before else {}
        after = self.after.ancestors if self.after else {}
        top = self.node
        for identity, node in self.ancestors.items():
            if identity in before or identity in after or node.tag == "body":
                break
            top = node
        nodes = [top]
        if top is self.node or len(top.text(strip=True)) <= len(self.name.text) + _TITLE_EXTRAS:
            sibling = top.next
            while sibling and sibling.mem_id not in after and len(nodes) < _MAX_SIBLINGS:
                nodes.append(sibling)
                sibling = sibling.next
        return nodes


def read_headings(nodes: list[LexborNode], money: PageMoney) -> list[Heading]:
    """In the page's order."""
    headings: list[Heading] = []
    seen: set[int] = set()
    budget = _MAX_HEADING_TEXT
    for node in nodes[:_MAX_HEADINGS]:
        rank: float = _RANKS.get(node.tag or "", STYLED)
        if node.mem_id in seen or (rank == STYLED and not _is_styled_title(node, seen)):
            continue
        text = _title_text(node)
        if (budget := budget - len(text)) < 0:
            break
        if not text or len(text) > 2 * MAX_NAME:
            continue
        seen.add(node.mem_id)
        label = money.strip_from(text) if money.mentions else text
        name = read_name(label)
        # A price or a number set as a heading belongs to the card around it.
        if name.key.strip("0123456789 ") and (label == text or name.possible):
            headings.append(Heading(node, STYLED - 0.5 if name.is_only_duration else rank, name))
    return headings


def _is_styled_title(node: LexborNode, seen: set[int]) -> bool:
    parent = node.parent
    if node.tag not in _STYLED_TAGS or (parent and parent.mem_id in seen):
        return False
    if "sub" in (node.attrs.get("class") or ""):
        return False
    return not any(child.tag in _RANKS or child.tag in ("div", "p") for child in node.iter())


def _title_text(node: LexborNode) -> str:
    """Without a small subtitle, an icon's name, or the same title in a second language."""
    text = node.text(separator=" ", strip=True)
    first = node.first_child
    if first is None or first.next is None or len(text) > 2 * MAX_NAME:
        return text
    parts = [child for child in node.iter() if child.is_element_node][:12]
    translations = [x.mem_id for x in parts if not _LANGUAGE_MARKS.isdisjoint(x.attributes)]
    for part in parts:
        is_trimming = part.tag == "small" or _TRIMMING.search(part.attrs.get("class") or "")
        is_hidden = "display:none" in (part.attrs.get("style") or "").replace(" ", "")
        if is_trimming or is_hidden or part.mem_id in translations[1:]:
            text = text.replace(part.text(separator=" ", strip=True), "", 1).strip() or text
    pieces = [x for x in text_pieces([node]) if x in text]
    if len(pieces) > 1 and is_subtitle(pieces[-1], text.removesuffix(pieces[-1]).strip()):
        text = text.removesuffix(pieces[-1])
    for piece in (pieces[0], pieces[-1]) if len(pieces) > 1 else ():
        text = text.replace(piece, "", 1) if is_badge(piece) else text
    return text.strip()
