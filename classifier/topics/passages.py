"""Cut a document into passages, each weighted by how much its place says about what is offered."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from classifier.documents import Document, DocumentPage
from classifier.topics.markup import page_kind

MAX_PAGES = 40
HOME_CHARACTERS = 6000
FOOTER_CHARACTERS = 800
INNER_CHARACTERS = 9000  # shared by all other pages
TEXT_CHARACTERS = 8000
LONGEST_LABEL = 70  # a line up to this long reads as a heading, a card's name or a button
LONGEST_PASSAGE = 600
MAX_LABELS = 60

HOME_TITLE, DESCRIPTION, MENU, HEADING, INNER_TITLE = 5.0, 4.0, 2.0, 2.0, 2.0
LABEL, RUNNING_TEXT = 0.5, 0.25
ON_HOME_PAGE = 1.6
PAGE_WEIGHTS = {"tour": 1.3, "article": 0.3, "small_print": 0.0, "": 1.0}
TEXT_NAME, TEXT_BODY = 3.5, 1.0

SENTENCE_END = re.compile(r"(?<=\w\w[.!?])\s+|(?<=[。！？])")
_TITLE_BREAK = re.compile(r" [-|–—·•] |[|｜]")


class Passage(NamedTuple):
    text: str
    page: str
    weight: float

    @property
    def is_prose(self) -> bool:
        """A site's running text, as against its titles, headings and labels."""
        return self.weight < LABEL and len(self.text) > LONGEST_LABEL


def is_site(document: Document) -> bool:
    return any(page.html or page.url for page in document.pages)


def passages_of(document: Document) -> list[Passage]:
    if not is_site(document):
        parts = (part for page in document.pages for part in (page.title, page.text))
        return text_passages("\n".join(filter(None, parts)))
    home, *others = document.pages[:MAX_PAGES]
    found: dict[str, Passage] = {}  # by text, so that a footer on every page counts once
    for text, weight in _home_lines(home):
        found.setdefault(text, Passage(text[:LONGEST_PASSAGE], home.url, weight))
    weighted = [(page, weight) for page in others if (weight := PAGE_WEIGHTS[page_kind(page.url)])]
    for page, weight in weighted:
        for text in _TITLE_BREAK.split(page.title[:LONGEST_PASSAGE]):
            found.setdefault(text, Passage(text, page.url, weight * INNER_TITLE))
        room = min(HOME_CHARACTERS, INNER_CHARACTERS // len(weighted))
        for line in page.text[:TEXT_CHARACTERS].split("\n"):
            if line not in found:
                found[line] = Passage(line[:LONGEST_PASSAGE], page.url, weight * _line_weight(line))
                room -= len(found[line].text)
                if room <= 0:
                    break
    return [passage for passage in found.values() if passage.text]


def text_passages(text: str) -> list[Passage]:
    """A loose text usually opens with the name of what it describes."""
    lines = text[:TEXT_CHARACTERS].split("\n")
    sentences = [found for line in lines for found in SENTENCE_END.split(line) if found.strip()]
    passages = [Passage(sentence, "", TEXT_BODY) for sentence in sentences]
    if passages:
        name_share = min(1.0, LONGEST_LABEL / len(sentences[0]))
        passages[0] = Passage(sentences[0], "", TEXT_BODY + (TEXT_NAME - TEXT_BODY) * name_share)
    return passages


def _home_lines(home: DocumentPage) -> Iterator[tuple[str, float]]:
    """Only the home page's HTML is parsed: the other pages' titles stand in for their headings."""
    yield from ((part, HOME_TITLE) for part in _TITLE_BREAK.split(home.title[:LONGEST_PASSAGE]))
    yield home.description, DESCRIPTION
    yield from ((label, MENU) for label in home.menu[:MAX_LABELS])
    yield from ((heading, HEADING) for heading in home.headings[:MAX_LABELS])
    footer = home.text[HOME_CHARACTERS:][-FOOTER_CHARACTERS:]
    for line in f"{home.text[:HOME_CHARACTERS]}\n{footer}".split("\n"):
        yield line, ON_HOME_PAGE * _line_weight(line)


def _line_weight(line: str) -> float:
    return LABEL if len(line) <= LONGEST_LABEL else RUNNING_TEXT
