"""The word lists in knowledge/tours/words, and finding their entries in a short text."""

import re
import tomllib
import unicodedata
from collections import Counter, defaultdict
from functools import cache, lru_cache
from pathlib import Path

import ahocorasick

KNOWLEDGE = Path(__file__).parent.parent / "knowledge" / "tours"
UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")  # scripts that put no space between words

_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
# Dashes, quotes, signs and emoji only part words, so a text with no more than those folds quickly.
_FOREIGN = re.compile(
    "[^\x00-\xa9\xb7\u2000-\u206f\u20ac\u2190-\u21ff\u2500-\u2775\ufe0f\U0001f300-\U0001faff]"
)
_ASCII_WORDS = bytes(ord(c.lower()) if c.isalnum() else 32 for c in map(chr, range(128))).ljust(256)

_NONE: frozenset[str] = frozenset()

# Start, end and kinds. The span takes in the spaces around the word, so the first starts at -1.
Match = tuple[int, int, frozenset[str]]


def fold(text: str) -> str:
    """Lower-case words without accents or punctuation, a space apart."""
    if text.isascii() or not _FOREIGN.search(text):
        return b" ".join(text.encode().translate(_ASCII_WORDS).split()).decode()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(_WORD.findall(unicodedata.normalize("NFC", bare)))


def width(text: str) -> int:
    """About how many letters it would take in English."""
    return len(text) * (3 if UNSPACED.search(text, 0, 20) else 1)


def entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split(",")]


@cache
def word_lists() -> dict[str, list[list[str]]]:
    """For each kind of word, the list of every language."""
    lists = defaultdict(list)
    for path in sorted((KNOWLEDGE / "words").glob("*.toml")):
        for kind, listed in tomllib.loads(path.read_text("utf-8")).items():
            lists[kind].append(entries(listed))
    return lists


@cache
def _automaton() -> ahocorasick.Automaton:
    kinds_of = defaultdict(set)
    for kind, languages in word_lists().items():
        for language in languages:
            for entry in language:
                start, end = ("" if edge == "*" else " " for edge in (entry[0], entry[-1]))
                word = fold(entry)
                kinds_of[word if UNSPACED.search(word) else start + word + end].add(kind)
    automaton = ahocorasick.Automaton()
    for pattern, kinds in kinds_of.items():
        automaton.add_word(pattern, (len(pattern), frozenset(kinds)))
    automaton.make_automaton()
    return automaton


def matches(folded: str) -> list[Match]:
    found = _automaton().iter(f" {folded} ")
    return [(end - size, end, kinds) for end, (size, kinds) in found]


def read_kinds(text: str) -> frozenset[str]:
    """The kinds of word that a text holds."""
    return _NONE.union(*[kinds for _, (_, kinds) in _automaton().iter(f" {fold(text)} ")])


def count_kinds(text: str) -> Counter[str]:
    return Counter(
        [kind for _, (_, kinds) in _automaton().iter(f" {fold(text)} ") for kind in kinds]
    )


kinds_in = lru_cache(maxsize=4096)(read_kinds)  # for labels, which are short and come again
