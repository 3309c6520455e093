"""The words of the directory that a searched word may have been meant for."""

from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

_SHORTEST = 4
_TWO_SLIPS_FROM = 7  # letters
_CANDIDATES = 6


def near_words(word: str, known: Sequence[str]) -> list[tuple[str, float]]:
    """Each with its number of slips. A word that was left unfinished counts as one and a half."""
    if len(word) < _SHORTEST or not word.isalpha():
        return []
    slips = 2 if len(word) >= _TWO_SLIPS_FROM else 1
    found = process.extract(word, known, scorer=OSA.distance, score_cutoff=slips, limit=_CANDIDATES)
    near: dict[str, float] = {other: distance for other, distance, _ in found if other != word}
    if 1 not in near.values():
        finished = sorted((x for x in known if x.startswith(word) and x != word), key=len)
        near |= dict.fromkeys(finished[:_CANDIDATES], 1.5)
    return list(near.items())
