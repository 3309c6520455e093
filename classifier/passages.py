"""Cut a document into the passages that the taggers read. Each tagger weighs them its own way."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from classifier.documents import Document, DocumentPage
from crawler.urls.page_kind import PageKind
from travelsite.core.text import title_parts

# Reading more than this did not tag more sites right, and time grows with it.
MOST_PAGES = 40
HOME_CHARACTERS = 6000
FOOTER_CHARACTERS = 800
OTHER_PAGES_CHARACTERS = 9000  # shared among them
MOST_LABELS = 60
LONGEST_PASSAGE = 600

SENTENCE_END = re.compile(r"(?<=\w\w[.!?])\s+|(?<=[。！？])")


class Part(Enum):
    TITLE = "title"
    DESCRIPTION = "description"
    MENU = "menu"
    HEADING = "heading"
    TEXT = "text"


class Passage(NamedTuple):
    text: str
    part: Part = Part.TEXT
    page: str = ""  # its address
    kind: PageKind | None = None  # None on the home page


def site_passages(document: Document, depth: int = 1) -> list[Passage]:
    """Each text once, so that a footer on every page counts once. `depth` multiplies the amount."""
    home, *others = document.pages[:MOST_PAGES]
    found: dict[str, Passage] = {}
    for text, part in _home_lines(home, depth * HOME_CHARACTERS):
        found.setdefault(text, Passage(text[:LONGEST_PASSAGE], part, home.url))
    kinds = [document.kind_of(page) for page in others]
    sharers = max(1, len(kinds) - kinds.count(PageKind.SMALL_PRINT))
    for page, kind in zip(others, kinds, strict=True):
        for text in title_parts(page.title[:LONGEST_PASSAGE]):
            found.setdefault(text, Passage(text, Part.TITLE, page.url, kind))
        room = depth * min(HOME_CHARACTERS, OTHER_PAGES_CHARACTERS // sharers)
        for line in page.text[: depth * OTHER_PAGES_CHARACTERS].split("\n"):
            if line not in found:
                found[line] = Passage(line[:LONGEST_PASSAGE], Part.TEXT, page.url, kind)
                room -= len(found[line].text)
                if room <= 0:
                    break
    return [passage for passage in found.values() if passage.text]


def _home_lines(home: DocumentPage, characters: int) -> Iterator[tuple[str, Part]]:
    """Only the home page's HTML is parsed: the other pages' titles stand in for their headings."""
    yield from ((part, Part.TITLE) for part in title_parts(home.title[:LONGEST_PASSAGE]))
    yield home.description, Part.DESCRIPTION
    yield from ((label, Part.MENU) for label in home.menu[:MOST_LABELS])
    yield from ((heading, Part.HEADING) for heading in home.headings[:MOST_LABELS])
    footer = home.text[characters:][-FOOTER_CHARACTERS:]
    yield from ((line, Part.TEXT) for line in f"{home.text[:characters]}\n{footer}".split("\n"))
