"""The word lists in knowledge/tours/words, and finding their entries in a short text."""

import re
import tomllib
from collections import Counter, defaultdict
from functools import cache, lru_cache
from pathlib import Path

import ahocorasick

from travelsite.core.text import fold_words

KNOWLEDGE = Path(__file__).parent.parent / "knowledge" / "tours"
UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")  # scripts that put no space between words


_NONE: frozenset[str] = frozenset()

# Start, end and kinds. The span takes in the spaces around the word, so the first starts at -1.
Match = tuple[int, int, frozenset[str]]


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
                word = fold_words(entry)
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
    return _NONE.union(*[kinds for _, (_, kinds) in _automaton().iter(f" {fold_words(text)} ")])


def count_kinds(text: str) -> Counter[str]:
    return Counter(
        [kind for _, (_, kinds) in _automaton().iter(f" {fold_words(text)} ") for kind in kinds]
    )


kinds_in = lru_cache(maxsize=4096)(read_kinds)  # for labels, which are short and come again
