"""Weigh each passage by how much its position says about what is offered."""

from typing import NamedTuple

from classifier.documents import Document
from classifier.passages import SENTENCE_END, Part, Passage, site_passages
from crawler.urls.page_kind import PageKind

TEXT_CHARACTERS = 8000
LONGEST_LABEL = 70  # a line up to this long reads as a heading, a card's name or a button

HOME_PARTS = {Part.TITLE: 5.0, Part.DESCRIPTION: 4.0, Part.MENU: 2.0, Part.HEADING: 2.0}
INNER_TITLE, LABEL, RUNNING_TEXT = 2.0, 0.5, 0.25
ON_HOME_PAGE = 1.6
PAGE_WEIGHTS = {PageKind.TOUR: 1.3, PageKind.ARTICLE: 0.3, PageKind.SMALL_PRINT: 0.0}
TEXT_NAME, TEXT_BODY = 3.5, 1.0


class Weighted(NamedTuple):
    text: str
    page: str
    weight: float

    @property
    def is_prose(self) -> bool:
        """A site's running text, as against its titles, headings and labels."""
        return self.weight < LABEL and len(self.text) > LONGEST_LABEL


def weighted_passages(document: Document) -> list[Weighted]:
    if not document.is_site:
        parts = (part for page in document.pages for part in (page.title, page.text))
        return weighted_sentences("\n".join(filter(None, parts)))
    passages = site_passages(document)
    return [Weighted(x.text, x.page, weight) for x in passages if (weight := _weight(x))]


def weighted_sentences(text: str) -> list[Weighted]:
    """A loose text usually opens with the name of what it describes."""
    lines = text[:TEXT_CHARACTERS].split("\n")
    sentences = [found for line in lines for found in SENTENCE_END.split(line) if found.strip()]
    passages = [Weighted(sentence, "", TEXT_BODY) for sentence in sentences]
    if passages:
        name_share = min(1.0, LONGEST_LABEL / len(sentences[0]))
        passages[0] = Weighted(sentences[0], "", TEXT_BODY + (TEXT_NAME - TEXT_BODY) * name_share)
    return passages


def _weight(passage: Passage) -> float:
    as_line = LABEL if len(passage.text) <= LONGEST_LABEL else RUNNING_TEXT
    if passage.kind is None:
        return HOME_PARTS.get(passage.part, ON_HOME_PAGE * as_line)
    as_part = INNER_TITLE if passage.part is Part.TITLE else as_line
    return PAGE_WEIGHTS.get(passage.kind, 1) * as_part
