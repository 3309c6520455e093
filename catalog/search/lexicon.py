"""The words that the directory has used, to find what a searched word may stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from rapidfuzz import process
from rapidfuzz.distance import OSA

_SHORTEST_MISSPELT = 4
_TWO_SLIPS_FROM = 7  # letters
_CANDIDATES = 6
_SHORTEST_PART = 3  # of a compound
_SHORTEST_INNER = 5  # a shorter word lies inside too many others by chance
_MOST_COMPOUNDS = 30


class Lexicon:
    """Never changed once made. One string for each initial takes a tenth of a list's memory."""

    def __init__(self, by_initial: Mapping[str, str] | None = None) -> None:
        self._by_initial = by_initial or {}

    def extended(self, words: Iterable[str]) -> "Lexicon":
        added = defaultdict(list)
        for word in words:
            added[word[0]].append(f"{word} ")
        longer = {x: self._beginning(x) + "".join(new) for x, new in added.items()}
        return Lexicon({**self._by_initial, **longer})

    def __contains__(self, word: str) -> bool:
        return f" {word} " in self._beginning(word[:1])

    def near(self, word: str) -> dict[str, float]:
        """Each with its number of slips. A word that was left unfinished counts as 1.5."""
        if len(word) < _SHORTEST_MISSPELT or not word.isalpha():
            return {}
        slips = 2 if len(word) >= _TWO_SLIPS_FROM else 1
        known = [x for initial in dict.fromkeys(word[:2]) for x in self._beginning(initial).split()]
        found = process.extract(
            word, known, scorer=OSA.distance, score_cutoff=slips, limit=_CANDIDATES
        )
        near: dict[str, float] = {other: distance for other, distance, _ in found if other != word}
        if 1 not in near.values():
            finished = re.findall(rf" ({word}\w+)", self._beginning(word[0]))
            near |= dict.fromkeys(sorted(finished, key=len)[:_CANDIDATES], 1.5)
        return near

    def compounds(self, word: str) -> list[str]:
        """The longer words that it is a part of: "schneeschuhwanderung" for "wanderung"."""
        if len(word) < _SHORTEST_INNER:
            return []
        texts = (text for text in self._by_initial.values() if word in text)
        found = [
            other
            for text in texts
            for other in _words_around(word, text)
            if len(other) >= len(word) + _SHORTEST_PART
        ]
        return sorted(found, key=len)[:_MOST_COMPOUNDS]

    def halves(self, word: str) -> tuple[str, str] | None:
        """The two words that it may be written as: "zip" and "line"."""
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        for cut in sorted(cuts, key=lambda cut: abs(2 * cut - len(word))):
            if word[:cut] in self and word[cut:] in self:
                return word[:cut], word[cut:]
        return None

    def _beginning(self, initial: str) -> str:
        return self._by_initial.get(initial, " ")


def _words_around(part: str, text: str) -> set[str]:
    starts = (found.start() for found in re.finditer(re.escape(part), text))
    return {text[text.rindex(" ", 0, at) + 1 : text.index(" ", at)] for at in starts}
