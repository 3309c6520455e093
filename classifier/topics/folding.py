"""Bring text to the plain form in which phrases and words are compared."""

import re
import unicodedata
from collections import Counter
from functools import cache

import numpy as np
import Stemmer
from numpy.typing import NDArray

STEM_LENGTH = 7  # cutting here stands in for a stemmer in languages other than English

# Alphabets with case or accents, punctuation and symbols, and their full-width forms.
_FOLDED_RANGES = (
    (0, 0x530),
    (0x1E00, 0x2C00),
    (0x3000, 0x3005),
    (0x3008, 0x3020),
    (0xFF00, 0xFF66),
)
# Thai, kana, Chinese characters and Hangul: no space shows where a word (or its stem) ends.
UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_STEMMER_CACHE = 0  # its cache is slower than stemming again


def fold(text: str) -> str:
    """Lower case without accents; punctuation becomes spaces and each currency sign a "$".

    One character gives one, so a position in the result is a position in `text`.
    """
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
    return _table().take(codes, mode="clip").tobytes().decode("utf-32-le")


def count_stems(folded: str) -> Counter[str]:
    """Word stems, and pairs of characters in the scripts that have no spaces."""
    runs = [] if folded.isascii() else UNSPACED.findall(folded)
    words = (UNSPACED.sub(" ", folded) if runs else folded).split()
    stemmer = Stemmer.Stemmer("english", _STEMMER_CACHE)
    stems = Counter([stem[:STEM_LENGTH] for stem in stemmer.stemWords(filter(str.isalpha, words))])
    stems.update(run[at : at + 2] for run in runs for at in range(len(run) - 1))
    return stems


@cache
def _table() -> NDArray[np.uint32]:
    table = np.arange(0x10000, dtype="<u4")
    for start, stop in _FOLDED_RANGES:
        table[start:stop] = [ord(_plain(chr(code))) for code in range(start, stop)]
    table[[0x30FB, 0xFE0F, 0xFEFF, 0xFFFF]] = ord(" ")  # the last stands for emoji and all above
    table[ord("\n")] = ord("\n")
    table[ord("ı")] = ord("i")
    return table


def _plain(character: str) -> str:
    if character.isalnum():
        return unicodedata.normalize("NFKD", character)[0].lower()[0]
    return "$" if unicodedata.category(character) == "Sc" else " "
