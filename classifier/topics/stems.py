"""The word stems of a folded text."""

from collections import Counter

import Stemmer

from travelsite.core.text import UNSPACED

STEM_LENGTH = 7  # cutting here stands in for a stemmer in languages other than English

_STEMMER_CACHE = 0  # its cache is slower than stemming again


def count_stems(folded: str) -> Counter[str]:
    """Word stems, and pairs of characters in the scripts that have no spaces."""
    runs = [] if folded.isascii() else UNSPACED.findall(folded)
    words = (UNSPACED.sub(" ", folded) if runs else folded).split()
    stemmer = Stemmer.Stemmer("english", _STEMMER_CACHE)
    stems = Counter([stem[:STEM_LENGTH] for stem in stemmer.stemWords(filter(str.isalpha, words))])
    stems.update(run[at : at + 2] for run in runs for at in range(len(run) - 1))
    return stems
