"""The word lists in knowledge/tours/words, and finding their entries in a short text."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from classifier.topics.knowledge import LIKELY, load_knowledge
from classifier.tours.lexicon import Lexicon
from classifier.trees import Floats
from travelsite.core.text import UNSPACED, fold_words

_NUMBER = re.compile(r"(?:\d+[a-z]{0,3})+|[dhmn]")  # with its unit: "2h30", "4d3n", "5km"
_LISTS = Path(__file__).parent.parent / "knowledge" / "tours" / "words"

# A set of kinds is a number with a bit for each, so that a page's worth is one array.
KINDS = """
    tour activity tours vague filler adjective pitch pronoun part never goods wares aside facts
    group service related book more price_from price_each price_label not_price fee duration_label
    day_label time joiner badge detail fare wrapping tier
    pursuit selling other_trade reporting business
""".split()
# The topic tagger's phrases are kinds too: those of every type are a "pursuit".
_ROLES = {
    **dict.fromkeys(("offer", "operator", "tour_talk"), "selling"),
    **dict.fromkeys(("lodging", "restaurant", "rental", "shop"), "other_trade"),
    **dict.fromkeys(("blog", "publication", "destination_guide"), "reporting"),
    **dict.fromkeys(("business", "club"), "business"),
}


@lru_cache(maxsize=4096)
def kinds(*names: str) -> int:
    return sum(1 << KINDS.index(name) for name in names)


def as_columns(sets: Sequence[int], count: int = len(KINDS)) -> Floats:
    """A row for each set, and a column for each bit."""
    octets = np.array(sets, "<u8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=count, bitorder="little").astype(np.float32)


@cache
def word_lists() -> list[dict[str, str]]:
    """For each language, its entries by kind."""
    return [tomllib.loads(path.read_text("utf-8")) for path in sorted(_LISTS.glob("*.toml"))]


@cache
def _lexicon() -> Lexicon:
    knowledge = load_knowledge()
    topics = [("pursuit", topic) for topic in knowledge.types.values()]
    topics += [(_ROLES[name], x) for name, x in knowledge.roles.items() if name in _ROLES]
    spellings = [(y, kind) for kind, x in topics for y, n in x.spellings.items() if n >= LIKELY]
    return Lexicon(word_lists(), spellings)


@cache
def _bits(names: frozenset[str]) -> int:
    return kinds(*names)


@lru_cache(maxsize=8192)
def matches(text: str) -> tuple[str, list[tuple[int, int, int]]]:
    """The folded text, and the start, end and kinds of each entry in it."""
    folded = fold_words(text)
    return folded, [(start, end, _bits(names)) for start, end, names in _lexicon().matches(folded)]


@lru_cache(maxsize=8192)
def kinds_in(text: str) -> int:
    found = 0
    for _, _, its_kinds in matches(text)[1]:
        found |= its_kinds
    return found


@lru_cache(maxsize=8192)
def words_beyond(text: str, ignored: int) -> str:
    """What is left of the folded text without numbers and words of these kinds."""
    rest, found = matches(text)
    for start, end, its_kinds in found:
        if its_kinds & ignored:
            rest = rest[:start] + " " * len(rest[start:end]) + rest[end:]
    return " ".join(word for word in rest.split() if not _NUMBER.fullmatch(word))


def width(text: str) -> int:
    """About how many letters it would take in English."""
    return len(text) * (3 if not text.isascii() and UNSPACED.search(text, 0, 20) else 1)
