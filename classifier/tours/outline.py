"""What each element of a page inherits from those around it, and the page's links and pictures."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from typing import NamedTuple
from zlib import crc32

from classifier.documents import DocumentPage
from classifier.layout import Element
from classifier.tours.likeness import page_key
from classifier.tours.styles import styles_of
from crawler.urls.normalize import MAX_URL_LENGTH, host_of, resolve, resolve_route
from crawler.urls.page_kind import NOT_A_PAGE

PLAIN = 7  # the rank of text that is no heading
_RANKS = {f"h{rank}": rank for rank in range(1, PLAIN)}
_NOT_PHOTO = re.compile(r"logo|icon|\.svg|flag|avatar|placeholder|^data:")
_LANGUAGE_CLASS = re.compile(
    r"(?:lang-|t-)?(?:e[ns]|de|fr|it|pt|ru|ja|zh)|lang-\w+|\w{3,4}(?:ish|sian)"
)
_SIZE = re.compile(r"[-_]\d+x\d+|\.\w{3,4}$")
_WHOLE_PAGE = 0.9  # of its text; the classes of such a wrapper say nothing about any part


class Link(NamedTuple):
    element: int  # its index
    url: str  # empty unless it leads to another page of the site
    is_external: bool


class Outline:
    """The lists have an entry for each of `layout.elements`."""

    def __init__(self, page: DocumentPage) -> None:
        self.page, self.layout = page, page.layout
        elements, text = self.layout.elements, self.layout.text
        self.styles = [styles_of(x.tag, x.classes) for x in elements]
        self.zones = [0]  # the styles of the element and all around it
        self.paths = [0]  # equal for elements under the same run of tags
        self.headings: list[Element | None] = [None]  # the one that it is or is in
        self.anchors: list[Element | None] = [None]  # likewise
        self.boxes: list[Element | None] = [None]  # the nearest that has siblings of its kind
        self.links: dict[int, Link] = {}
        self.pictures: dict[int, str] = {}  # a file's name, by the index of its element
        self.panes: dict[int, Element] = {}  # what a tab or a link within the page opens
        self.languages: dict[int, str] = {}  # of the elements that declare one
        self._base = _base_of(page)
        self._targets: dict[str, tuple[str, bool]] = {}

        firsts = [x.classes.partition(" ")[0] for x in elements]
        uses = Counter(firsts)  # a word that only one element has is its id, not its kind
        self.kinds = [(x.tag, y if uses[y] > 1 else "") for x, y in zip(elements, firsts)]  # noqa: B905
        siblings = Counter(zip((x.parent for x in elements), self.kinds, strict=True))
        columns: Counter[int] = Counter()
        for x in elements[1:]:
            up = x.parent.index if x.parent else 0
            is_wrapper = x.end - x.start > _WHOLE_PAGE * len(text)
            self.zones.append(self.zones[up] | (0 if is_wrapper else self.styles[x.index]))
            if x.tag in ("td", "th") and text.count("\n", x.start, min(x.end, x.start + 300)) < 2:
                columns[up] += 1  # cells of several lines are cards, not columns
            self.paths.append(crc32(f"{x.tag}{columns.get(up)}".encode(), self.paths[up]))
            self.headings.append(x if x.tag in _RANKS else self.headings[up])
            self.anchors.append(x if x.tag == "a" else self.anchors[up])
            is_box = siblings[x.parent, self.kinds[x.index]] > 1 and x.last > x.index + 1
            self.boxes.append(
                x if is_box and text.find("\n", x.start, x.end) > 0 else self.boxes[up]
            )
        self._read_attributes()
        self.link_indexes, self.picture_indexes = list(self.links), list(self.pictures)

    def rank(self, element: Element) -> int:
        heading = self.headings[element.index]
        return _RANKS[heading.tag] if heading else PLAIN

    def links_in(self, first: int, last: int, most: int) -> list[Link]:
        low, high = bisect_left(self.link_indexes, first), bisect_right(self.link_indexes, last)
        return [self.links[x] for x in self.link_indexes[low : min(high, low + most)]]

    def picture_in(self, first: int, last: int) -> str:
        at = bisect_left(self.picture_indexes, first)
        is_inside = at < len(self.pictures) and self.picture_indexes[at] <= last
        return self.pictures[self.picture_indexes[at]] if is_inside else ""

    def inner_address(self, href: str) -> str:
        """Empty unless it leads to another page of the site."""
        return self._target(href)[0] if href else ""

    def _read_attributes(self) -> None:
        named: dict[str, Element] = {}
        opened: dict[int, str] = {}
        for element in self.layout.elements:
            if not (attributes := element.attributes):
                continue
            get = attributes.get
            if name := get("id"):
                named.setdefault(name, element)
            if language := get("lang") or get("data-lang") or _language_in(element.classes):
                self.languages[element.index] = language
            href = get("href") or ""
            if pane := get("aria-controls") or get("data-bs-target") or get("data-target"):
                opened[element.index] = pane.removeprefix("#")
            elif href.startswith("#") and not href.startswith(("#/", "#!")):
                opened[element.index] = href[1:]
            elif href and element.tag == "a":
                self.links[element.index] = Link(element.index, *self._target(href))
            if element.tag == "img":
                source = get("data-src") or get("data-lazy-src") or get("src") or ""
            else:
                source = (get("style") or "").partition("url(")[2].partition(")")[0]
            if source and not _NOT_PHOTO.search(source := source[:MAX_URL_LENGTH].lower()):
                file = source.strip("'\" ").partition("?w")[0].rpartition("/")[2]
                self.pictures[element.index] = _SIZE.sub("", file)
        self.panes = {index: named[name] for index, name in opened.items() if name in named}

    def _target(self, href: str) -> tuple[str, bool]:
        if href not in self._targets:
            url = resolve_route(self._base, href) if len(href) <= MAX_URL_LENGTH else None
            is_external = bool(url and host_of(url) != host_of(self.page.url))
            is_page = url and not is_external and not NOT_A_PAGE.search(url)
            is_other = url and is_page and page_key(url) != page_key(self.page.url)
            self._targets[href] = (url if url and is_other else "", is_external)
        return self._targets[href]


def _language_in(classes: str) -> str:
    return classes if _LANGUAGE_CLASS.fullmatch(classes) else ""


def _base_of(page: DocumentPage) -> str:
    base = next(iter(page.tree.tags("base")), None)
    return (base and resolve(page.url, base.attrs.get("href") or "")) or page.url
