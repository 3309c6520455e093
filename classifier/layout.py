"""A page's text as a reader sees it, and the part of it that each element holds."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from travelsite.core.text import UNSPACED

MAX_ELEMENTS = 30_000
MAX_TEXT = 300_000

_UNSEEN = frozenset("script style svg noscript textarea template title".split())
_INLINE = frozenset(
    "a abbr b bdi bdo big cite code data del em font i img input ins label mark nobr picture q ruby"
    " s small source span strike strong sub sup time tt u var wbr".split()
)
_STRUCK = frozenset({"del", "s", "strike"})
_HIDDEN_CLASS = re.compile(
    r"(?:^| )(?:hidden|hide|d-none|sr-only|visually-hidden|screen-reader-\w+) "
)
_SHOWN_WHEN_WIDE = re.compile(r"(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid|table)")
_STRUCK_CLASS = re.compile(
    r"line-through|strike|crossed|(?:old|was)[-_]?price|price[-_]*(?:old|was)"
)
_FRAME = re.compile("nav|menu|header|footer")
_FEWEST_MENU_LINKS, _DEEPEST_MENU = 4, 14
_SHORTEST_MENU, _LONGEST_MENU = 20, 20_000  # characters
_CENTS_CLASS = re.compile(r"cents|decimal|fraction")
_CENTS = re.compile(r"\d\d(?: ?[^\w\s])?")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")


@dataclass(slots=True, eq=False)
class Element:
    node: LexborNode
    tag: str
    parent: "Element | None"
    depth: int
    index: int  # in document order
    attributes: dict[str, str | None]
    classes: str  # its classes and id, in lower case
    is_hidden: bool  # when the page loads; tabs and dialogs are, too
    is_struck: bool
    last: int = MAX_ELEMENTS  # the index of its last descendant
    start: int = -1  # in the text; one without text stands at the text that follows it
    end: int = -1

    def holds(self, other: "Element") -> bool:
        return self.index <= other.index <= self.last

    def lineage(self) -> Iterator["Element"]:
        """Itself, its parent, and so on."""
        element: Element | None = self
        while element:
            yield element
            element = element.parent


class Layout:
    """`text` has one block a line, menus and closed panels included. `elements[0]` is the body.

    A menu or footer that is among the `known_frames` is left empty.
    """

    def __init__(self, tree: LexborHTMLParser, known_frames: Collection[str] = ()) -> None:
        self._known_frames = known_frames
        self.elements: list[Element] = []
        self._run_starts: list[int] = []  # a run is the text of one text node
        self._run_owners: list[Element] = []
        self.text = self._read(tree.body or tree.create_node("body"))

    def frames(self) -> frozenset[str]:
        """The raw texts of its menus and footers, which a site repeats on every page."""
        links = [x.index for x in self.elements if x.tag == "a"]
        return frozenset(
            x.node.text()
            for x in self.elements
            if bisect_right(links, x.last) - bisect_right(links, x.index) >= _FEWEST_MENU_LINKS
            and _SHORTEST_MENU < x.end - x.start < _LONGEST_MENU
            and x.depth < _DEEPEST_MENU
            and _is_frame(x.tag, x.classes)
        )

    def element(self, node: LexborNode) -> Element:
        """The nearest element around it for a node that is not shown."""
        around: LexborNode | None = node
        while around is not None and around.mem_id not in self._by_node:
            around = around.parent
        return self.elements[0] if around is None else self._by_node[around.mem_id]

    def element_at(self, offset: int) -> Element:
        """The innermost one."""
        run = bisect_right(self._run_starts, offset)
        return self._run_owners[run - 1] if run else self.elements[0]

    def inside(self, element: Element) -> list[Element]:
        return self.elements[element.index + 1 : element.last + 1]

    def span(self, node: LexborNode) -> tuple[int, int]:
        element = self._by_node.get(node.mem_id)
        return (element.start, element.end) if element else (0, 0)

    def text_of(self, node: LexborNode) -> str:
        """On one line."""
        start, end = self.span(node)
        return self.text[start:end].replace("\n", " ")

    def line_at(self, offset: int) -> tuple[int, int]:
        starts = self.line_starts
        line = bisect_right(starts, offset, hi=len(starts) - 1)
        return starts[line - 1], starts[line] - 1

    @cached_property
    def line_starts(self) -> list[int]:
        """Ends with where a further line would start."""
        return [0, *(found.end() for found in re.finditer("\n", self.text)), len(self.text) + 1]

    @cached_property
    def _by_node(self) -> dict[int, Element]:
        return {element.node.mem_id: element for element in self.elements}

    def _read(self, body: LexborNode) -> str:
        elements, owners = self.elements, self._run_owners
        current = Element(body, "body", None, 0, 0, {}, "", is_hidden=False, is_struck=False)
        elements.append(current)
        parts: list[str] = []
        length, gap = 0, ""
        placed = 0  # the elements before this one know their start
        stack = [(current, body.iter(include_text=True))]
        while stack:
            current, children = stack[-1]
            for node in children if length < MAX_TEXT and len(elements) < MAX_ELEMENTS else ():
                tag = node.tag
                if tag == "-text":
                    raw = node.text_content or ""
                    run = " ".join((raw if raw.isascii() else _INVISIBLE.sub("", raw)).split())
                    if not run:
                        gap = gap or (" " if raw.isspace() else "")
                        continue
                    if not parts:
                        gap = ""
                    elif gap != "\n" and _is_cents(parts[-1], run, current):
                        gap = "."
                    elif not gap:
                        gap = (
                            " " if raw[0].isspace() else _joint(parts[-1], owners[-1], run, current)
                        )
                    parts += gap, run[:MAX_TEXT]
                    length += len(gap)
                    self._run_starts.append(length)
                    owners.append(current)
                    for element in elements[placed:]:
                        element.start = length
                    placed = len(elements)
                    length += len(parts[-1])
                    gap = " " if raw[-1].isspace() else ""
                elif tag and tag[0] != "-" and tag not in _UNSEEN:
                    child = _element(node, tag, current, len(elements))
                    elements.append(child)
                    gap = gap if tag in _INLINE else "\n"
                    inside = iter(()) if self._is_mute(child) else node.iter(include_text=True)
                    stack.append((child, inside))
                    break
            else:
                stack.pop()
                current.last, current.end = len(elements) - 1, length
                gap = gap if current.tag in _INLINE else "\n"
        for element in elements:
            element.start = length if element.start < 0 else element.start
            element.end = max(element.start, element.end)
        return "".join(parts)

    def _is_mute(self, x: Element) -> bool:
        """The text of an icon is its name."""
        if x.tag == "iframe" or _is_icon(x.classes):
            return True
        may_be_known = self._known_frames and x.depth < _DEEPEST_MENU
        return bool(
            may_be_known and _is_frame(x.tag, x.classes) and x.node.text() in self._known_frames
        )


def _element(node: LexborNode, tag: str, parent: Element, index: int) -> Element:
    classes, is_hidden, is_struck = "", False, False
    if attributes := node.attributes:
        get = attributes.get
        classes, is_hidden, is_struck = _looks(get("class"), get("id"), get("style"))
        is_hidden = is_hidden or "hidden" in attributes
    is_hidden = is_hidden or parent.is_hidden
    is_struck = is_struck or parent.is_struck or tag in _STRUCK
    return Element(
        node, tag, parent, parent.depth + 1, index, attributes, classes, is_hidden, is_struck
    )


@lru_cache(maxsize=4096)
def _looks(classes: str | None, name: str | None, style: str | None) -> tuple[str, bool, bool]:
    """Its classes and id, whether it is hidden, and whether it is struck out."""
    words = " ".join(f"{classes or ''} {name or ''}"[:400].lower().split())
    style = (style or "")[:1000].lower().replace(" ", "")
    is_hidden = bool(_HIDDEN_CLASS.search(f"{words} ")) and not _SHOWN_WHEN_WIDE.search(words)
    is_struck = "line-through" in style or bool(_STRUCK_CLASS.search(words))
    return words, is_hidden or "display:none" in style or "visibility:hidden" in style, is_struck


@lru_cache(maxsize=4096)
def _is_frame(tag: str, classes: str) -> bool:
    return tag in ("nav", "header", "footer") or (
        tag in ("div", "ul") and bool(_FRAME.search(classes))
    )


def _is_icon(classes: str) -> bool:
    return "material-icons" in classes or "material-symbols" in classes


def _is_cents(before: str, run: str, element: Element) -> bool:
    """As in $59<sup>95</sup>."""
    if not (before[-1].isdigit() and _CENTS.fullmatch(run)):
        return False
    return element.tag in ("sup", "small") or bool(_CENTS_CLASS.search(element.classes))


def _joint(before: str, left: Element, after: str, right: Element) -> str:
    """What to put between two runs that only a tag divides: it may split a word, or two labels."""
    last, first = before[-1], after[0]
    if left is right:
        return ""
    if left.is_struck != right.is_struck or left.is_hidden != right.is_hidden:
        return " "
    are_apart = not (left.holds(right) or right.holds(left))
    are_alike = left.classes == right.classes and left.tag == right.tag != "a"
    if last.isdigit() and first.isdigit():
        is_one_number = after.replace(",", "").replace(".", "").isdigit() and right.tag != "sup"
        return "" if is_one_number and (are_alike or not are_apart) else " "
    if last.isalpha() and first.isalpha():
        goes_on = first.islower() or UNSPACED.match(first)
        is_one_word = len(before) == 1 or (goes_on and (are_alike or not are_apart))
        return "" if is_one_word else " "
    if first in ".,:;!?)%’'。、）" or last in "($€£¥‘'“（" or right.tag == "sup":
        return ""
    if last in ".," and first.isdigit() and before[-2:-1].isdigit():
        return ""
    return " " if are_apart or (last.isalnum() and first.isalnum() and last.isascii()) else ""
