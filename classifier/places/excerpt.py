"""Choose the parts of a document that say where its tours go, and weigh each."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from classifier.documents import Document, DocumentPage
from classifier.passages import HOME_CHARACTERS, Part, Passage, site_passages
from classifier.places import knowledge
from classifier.tags import Evidence
from crawler.urls.page_kind import PageKind
from travelsite.core.geo import country_name

HOME_PARTS = {Part.TITLE: 5, Part.DESCRIPTION: 3, Part.MENU: 1, Part.HEADING: 2, Part.TEXT: 1}
INNER_PARTS = {Part.TITLE: 1.5, Part.TEXT: 0.6}
PAGE_WEIGHTS = {PageKind.SMALL_PRINT: 0.1, PageKind.OPINIONS: 0.25, PageKind.ARTICLE: 0.5}
TEXT_OPENING = 1.5  # a loose text usually opens with the name of what it describes
_LONGEST_TITLE = 300
_HIDDEN_CHARACTERS = 1500
_MOST_THINGS = 30
_LONGEST_SENTENCE = 240
_HIDDEN_WORDS = (
    'meta[name=keywords i],meta[name="geo.placename"],meta[property="og:title"],img[alt]'
)
_SENTENCE_END = re.compile(r"(?<=\w{3}[.!?])\s|[。！？\n]")


class Weighted(NamedTuple):
    text: str
    weight: float = 1.0
    page: str = ""


class Excerpt:
    """Passages joined into one text, so that they are searched in one pass."""

    def __init__(self, passages: Iterable[Weighted]) -> None:
        self.passages = list(passages)
        # Composed form, because a separate accent would cut a word in two.
        texts = [unicodedata.normalize("NFC", passage.text) for passage in self.passages]
        self.text = "\n".join(texts)
        self.ends = np.cumsum([len(text) + 1 for text in texts], dtype=int)
        self.weights = np.array([passage.weight for passage in self.passages])

    def evidence(self, offset: int) -> Evidence:
        """The sentence around a character, cut short if it is long."""
        start, end = max(0, offset - _LONGEST_SENTENCE // 2), offset + _LONGEST_SENTENCE // 2
        for stop in _SENTENCE_END.finditer(self.text, start, end):
            if stop.end() > offset:
                end = stop.end()
                break
            start = stop.end()
        passage = self.passages[self.ends.searchsorted(offset, "right")]
        return Evidence(self.text[start:end].strip(), passage.page)


def read(document: Document, depth: int = 1) -> Excerpt:
    """`depth` multiplies the amount that is read."""
    if not document.pages:
        return Excerpt([])
    home = document.pages[0]
    if not document.is_site:
        lines = dict.fromkeys(home.text[: depth * HOME_CHARACTERS].split("\n"))
        passages = [Weighted(home.title, HOME_PARTS[Part.TITLE])]
        passages += [Weighted(line, 1 if n else TEXT_OPENING) for n, line in enumerate(lines)]
    else:
        passages = [Weighted(x.text, _weight(x), x.page) for x in site_passages(document, depth)]
        passages += [Weighted(text, weight, home.url) for text, weight in _declared_places(home)]
        if depth > 1:
            passages.append(Weighted(_hidden_words(home), 0.5, home.url))
    if is_placeholder("\n".join(passage.text for passage in passages)):
        passages = [passage for passage in passages if not is_placeholder(passage.text)]
    return Excerpt(passage for passage in passages if passage.text)


def _weight(passage: Passage) -> float:
    if passage.kind is None:
        return HOME_PARTS[passage.part]
    return PAGE_WEIGHTS.get(passage.kind, 1) * INNER_PARTS[passage.part]


def _hidden_words(page: DocumentPage) -> str:
    """Keywords and the captions of pictures, which may be all that a thin site says."""
    nodes = page.tree.css(_HIDDEN_WORDS)[:_MOST_THINGS]
    texts = (node.attrs.get("content") or node.attrs.get("alt") or "" for node in nodes)
    return "\n".join(dict.fromkeys(texts))[:_HIDDEN_CHARACTERS]


def _declared_places(page: DocumentPage) -> Iterator[tuple[str, float]]:
    """From schema.org data: the area served counts fully, and the office's address less."""
    for thing in page.structured[:_MOST_THINGS]:
        address = (thing.get(f"address{part}") for part in ("Locality", "Region", "Country"))
        for values, weight in ((address, 0.5), ([thing.get("areaServed")], 3)):
            yield ", ".join(_names_in(list(values)))[:_LONGEST_TITLE], weight


def _names_in(values: list[object]) -> Iterator[str]:
    for value in values:
        for item in value if isinstance(value, list) else [value]:
            name = item.get("name") if isinstance(item, dict) else item
            if isinstance(name, str):
                yield country_name(name) if value is values[-1] and len(name) == 2 else name


def is_placeholder(text: str) -> bool:
    """Whether it holds what a template came with, such as "123 Street, New York"."""
    return any(map(text.__contains__, knowledge.settings("cues")["context"]["placeholders"]))
