"""What the tagging methods read: a crawled site, or a loose text."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from classifier.layout import Layout
from crawler.html.text import text_of
from crawler.html.tree import parse_html
from crawler.urls.normalize import path_within
from crawler.urls.page_kind import PageKind, page_kind
from travelsite.core.text import one_line

# JSON can spell a NUL or half a surrogate pair, and no database can store either.
_ESCAPE = re.compile(r"(\\ud[89ab]\w\w\\ud[c-f]\w\w|\\\\)|\\u0000|\\ud[89a-f]\w\w", re.IGNORECASE)
# Hand-written JSON has comments and commas before a closing bracket. Strings are kept as they are.
_SLIPS = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|$)|,(?=\s*+[]}])', re.DOTALL)
_OPENING = re.compile(r"\{|(?<!CDATA)\[\s*+\{")
_DECODER = json.JSONDecoder(
    strict=False,
    parse_constant=lambda name: None,
    object_pairs_hook=lambda pairs: {key.removeprefix("schema:"): value for key, value in pairs},
)


@dataclass
class DocumentPage:
    url: str = ""
    title: str = ""
    text: str = ""  # one block a line, without menus and cookie banners
    links: list[str] = field(default_factory=list)
    html: bytes = b""  # UTF-8; empty for a loose text
    home: "DocumentPage | None" = field(default=None, init=False, compare=False, repr=False)

    @cached_property
    def tree(self) -> LexborHTMLParser:
        """Parsed once and shared by every reader, so none may change it."""
        return parse_html(self.html)

    @cached_property
    def layout(self) -> Layout:
        """Without the menus and footer that the site's home page has too."""
        return Layout(self.tree, self.home.frames if self.home else ())

    @cached_property
    def frames(self) -> frozenset[str]:
        return self.layout.frames()

    @cached_property
    def description(self) -> str:
        meta = self.tree.css_first('meta[name=description i],meta[property="og:description"]')
        return one_line(meta.attrs.get("content") or "") if meta else ""

    @cached_property
    def headings(self) -> list[str]:
        return self._texts("h1,h2,h3")

    @cached_property
    def menu(self) -> list[str]:
        return self._texts("nav a,header a,[role=navigation] a")

    @cached_property
    def structured(self) -> list[dict[str, Any]]:
        """Every JSON-LD object that has a type, nested ones included."""
        found: list[dict[str, Any]] = []
        for block in self.tree.css('script[type^="application/ld+json" i]'):
            try:
                found += _typed_objects(_parse_json(block.text()))
            except (ValueError, RecursionError):
                continue  # one bad block must not lose the others
        return found

    def forget(self) -> None:
        """Free the parsed page, which is many times the size of its HTML."""
        for name in ("tree", "layout"):
            vars(self).pop(name, None)

    def _texts(self, selector: str) -> list[str]:
        texts = (text_of(node) for node in self.tree.css(selector))
        return list(dict.fromkeys(filter(None, texts)))


@dataclass
class Document:
    pages: list[DocumentPage]  # the home page first
    url: str = ""

    def __post_init__(self) -> None:
        for page in self.pages[1:]:
            page.home = self.pages[0]

    @classmethod
    def from_text(cls, text: str) -> "Document":
        return cls([DocumentPage(text=text)])

    @property
    def is_site(self) -> bool:
        return any(page.html or page.url for page in self.pages)

    def kind_of(self, page: DocumentPage) -> PageKind:
        """By its address within the site: the name of the site's own folder says nothing."""
        return page_kind(path_within(self.pages[0].url, page.url))


def _parse_json(text: str) -> object:
    """The first value, whatever wraps or follows it: a CDATA mark, a semicolon."""
    opening = _OPENING.search(text)
    text = _ESCAPE.sub(r"\1", text[opening.start() :] if opening else text)
    try:
        return _DECODER.raw_decode(text)[0]
    except ValueError:
        return _DECODER.raw_decode(_SLIPS.sub(r"\1", _SLIPS.sub(r"\1", text)))[0]


def _typed_objects(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        if "@type" in value:
            yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _typed_objects(item)
