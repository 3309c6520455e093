"""Choose the parts of a document that say where its tours go, and weigh each."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import filterfalse
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from classifier.documents import Document, DocumentPage
from classifier.places import knowledge
from classifier.places.places import country_name
from classifier.tags import Evidence

# Characters read. More did not place more sites, and time grows with it.
MOST_PAGES = 30
HOME_CHARACTERS = 6000
OTHER_PAGES_CHARACTERS = 7000
FOOTER_CHARACTERS = 500
_LONGEST_TITLE = 300
_MOST_THINGS = 30
_LONGEST_SENTENCE = 240
_HIDDEN_WORDS = (
    'meta[name=keywords i],meta[name="geo.placename"],meta[property="og:title"],img[alt]'
)
_TITLE_DIVIDER = re.compile(r" [-–—·•|] |[|｜]")
_SENTENCE_END = re.compile(r"(?<=\w{3}[.!?])\s|[。！？\n]")


class Passage(NamedTuple):
    text: str
    weight: float = 1.0
    page: str = ""


class Reading:
    """Passages joined into one text, so that they are searched in one pass."""

    def __init__(self, passages: Iterable[Passage]) -> None:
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


def read(document: Document, depth: int = 1) -> Reading:
    """`depth` multiplies the amount that is read."""
    if not document.pages:
        return Reading([])
    home, *others = document.pages[:MOST_PAGES]
    seen = set(_title_parts(home).split("\n"))  # a line that every page repeats counts once
    passages = [Passage(home.title[:_LONGEST_TITLE], 5, home.url)]
    if home.html:
        passages += [
            Passage(home.description[:_LONGEST_TITLE], 3, home.url),
            Passage("\n".join(home.headings)[:1000], 1, home.url),
            Passage("\n".join(home.menu)[:600], 1, home.url),
            *(Passage(text, weight, home.url) for text, weight in _declared_places(home)),
        ]
        if depth > 1:
            passages.append(Passage(_unseen_lines(_hidden_words(home), 1500, seen), 0.5, home.url))
    text = _unseen_lines(home.text, depth * HOME_CHARACTERS, seen)
    opening, _, rest = text.partition("\n")
    footer = home.text[-FOOTER_CHARACTERS:].partition("\n")[2]
    passages += [
        Passage(opening, 1.5, home.url),
        Passage(rest, 1, home.url),
        Passage(_unseen_lines(footer, FOOTER_CHARACTERS, seen), 1, home.url),
    ]
    for page in others:
        weight = _page_weight(page)
        length = depth * min(OTHER_PAGES_CHARACTERS // len(others), HOME_CHARACTERS // 2)
        passages += [
            Passage(
                _unseen_lines(_title_parts(page), _LONGEST_TITLE, seen), 1.5 * weight, page.url
            ),
            Passage(_unseen_lines(page.text, length, seen), 0.6 * weight, page.url),
        ]
    if is_placeholder("\n".join(passage.text for passage in passages)):
        passages = list(map(_without_placeholders, passages))
    return Reading(passage for passage in passages if passage.text)


def _hidden_words(page: DocumentPage) -> str:
    """Keywords and the captions of pictures, which may be all that a thin site says."""
    nodes = page.tree.css(_HIDDEN_WORDS)[:_MOST_THINGS]
    return "\n".join(node.attrs.get("content") or node.attrs.get("alt") or "" for node in nodes)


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


def _title_parts(page: DocumentPage) -> str:
    """A line for each part, so that the firm's name in every title is seen to repeat."""
    return _TITLE_DIVIDER.sub("\n", page.title[:_LONGEST_TITLE])


def _unseen_lines(text: str, most: int, seen: set[str]) -> str:
    lines = [line for line in dict.fromkeys(text[: 4 * most].split("\n")) if line not in seen]
    kept = "\n".join(lines)[:most]
    seen.update(kept.split("\n"))
    return kept


def is_placeholder(text: str) -> bool:
    """Whether it holds what a template came with, such as "123 Street, New York"."""
    return any(map(text.__contains__, knowledge.settings("cues")["context"]["placeholders"]))


def _without_placeholders(passage: Passage) -> Passage:
    return passage._replace(text="\n".join(filterfalse(is_placeholder, passage.text.split("\n"))))


def _page_weight(page: DocumentPage) -> float:
    path = unquote(page.url[:500]).lower().split("/", 3)[-1]
    return next((weight for words, weight in _page_kinds() if words.search(path)), 1.0)


@cache
def _page_kinds() -> list[tuple[re.Pattern[str], float]]:
    kinds = knowledge.settings("cues")["pages"]
    return [(re.compile("|".join(kind["words"].split())), kind["weight"]) for kind in kinds]
