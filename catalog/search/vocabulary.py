"""The words and phrases of knowledge/search.toml."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

from travelsite.core.text import UNSPACED, fold

KNOWN = tomllib.loads((Path(__file__).parent.parent / "knowledge/search.toml").read_text("utf-8"))
SIGNS = "$€£¥₩₽₹฿<>~–"  # that a query's amounts keep, though folding drops them

_SPACED_LETTER = r"[a-z\u0370-\u052f]"
WORD_START, WORD_END = f"(?<!{_SPACED_LETTER})", f"(?!{_SPACED_LETTER})"


def _words(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


NEAR, FROM, WITHIN, ARTICLES = (
    _words(KNOWN["before_places"][name]) for name in ("near", "from", "within", "articles")
)
WITHOUT, CHEAP, LANDFORMS = (_words(KNOWN["words"][x]) for x in ("without", "cheap", "landforms"))
FILLER = _words(" ".join(KNOWN["filler"].values())).union(NEAR, FROM, WITHIN, ARTICLES, WITHOUT)


def pattern_of(*lists: str) -> str:
    """A regular expression for any phrase of these lists, the longest first."""
    phrases = {phrase.strip() for text in lists for phrase in text.split(",")}
    return "(?:" + "|".join(map(_pattern, _longest_first(phrases))) + ")"


def _pattern(phrase: str) -> str:
    kept = "".join(x if x in SIGNS + "-" else fold(x) for x in phrase.removesuffix("*"))
    return "[ -]+".join(map(re.escape, kept.split())) + f"{_SPACED_LETTER}*" * phrase.endswith("*")


def _longest_first(phrases: Iterable[str]) -> list[str]:
    return sorted(phrases, key=lambda phrase: (-len(phrase), phrase))


# A Korean syllable that is a particle is also part of many words, so it counts only alone.
UNSPACED_FILLER = re.compile(
    "|".join(
        word
        for word in _longest_first(FILLER)
        if UNSPACED.match(word) and (len(word) > 1 or word < "\uac00")
    )
)
