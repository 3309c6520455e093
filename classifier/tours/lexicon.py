"""Lists of words by kind, and finding their entries in a text."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import ahocorasick

from travelsite.core.text import UNSPACED, fold_words


def entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split(",")]


class Lexicon:
    """Each table gives one language's entries by kind. "*" stands for the rest of a word."""

    def __init__(
        self, tables: Iterable[Mapping[str, str]], spellings: Iterable[tuple[str, str]] = ()
    ) -> None:
        """`spellings` are further entries with their kinds, folded and with their edges spaced."""
        kinds_of = defaultdict(set)
        for spelling, kind in spellings:
            kinds_of[spelling].add(kind)
        for table in tables:
            for kind, listed in table.items():
                for entry in entries(listed):
                    start, end = ("" if edge == "*" else " " for edge in (entry[0], entry[-1]))
                    word = fold_words(entry)
                    kinds_of[word if UNSPACED.search(word) else start + word + end].add(kind)
        self._automaton = ahocorasick.Automaton()
        for pattern, kinds in kinds_of.items():
            self._automaton.add_word(pattern, (len(pattern), frozenset(kinds)))
        self._automaton.make_automaton()

    def kinds_in(self, text: str) -> frozenset[str]:
        found = self._automaton.iter(f" {fold_words(text)} ")
        return frozenset().union(*[kinds for _, (_, kinds) in found])

    def matches(self, folded: str) -> list[tuple[int, int, frozenset[str]]]:
        """Start, end and kinds. A span takes in the spaces around its word."""
        found = self._automaton.iter(f" {folded} ")
        return [(end - size if end > size else 0, end, kinds) for end, (size, kinds) in found]
