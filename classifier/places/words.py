"""Cut a text into words, and give each a number that is blind to case and accents.

All of it is array arithmetic: a Python loop over a site's words would cost more than its crawl.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from travelsite.core.text import fold

Keys = NDArray[np.uint64]
Indexes = NDArray[np.intp]

LONGEST_NAME = 12  # words; in Chinese, Japanese, Korean and Thai every character is a word

# What a character is. The last two are written without spaces.
SPACE, COMMA, STOP, DIGIT, SMALL, CAPITAL, CASELESS, IDEOGRAPH, SYLLABLE = range(9)

_SHORT_FORMS = {"st": "saint", "sankt": "saint", "ste": "sainte", "mt": "mount", "ft": "fort"}
# Russian declines names: Байкал, Байкала, на Байкале. Both sides of a match lose the ending.
_RUSSIAN_ENDING = re.compile(
    r"[аеиоуыюяйь](?<=[А-яё]{4})(?:[мх][аеуы]?(?<=[аое].)|м[аеу]|го|[аеиоуыюяйь])?\b"
)
# Marks that part no words: a soft hyphen, and the glottal stop of Lānaʻi however it is typed.
_SILENT_MARKS = "\u00ad\u2060'‘’ʻʼ`"
_AFTER_A_SILENT_MARK = re.compile(
    rf"[{_SILENT_MARKS}](?:(?<=\w[\u00ad\u2060])|(?<=[aeiouāēīōūAEIOU].)(?=[aeiouāēīōū]))"
    rf"[\w\u00ad\u2060]*(?:(?<=[aeiou])[{_SILENT_MARKS}][aeiou]\w*)*"
)
_INITIALS = re.compile(r"\.(?<=\b[A-Z]\.)[A-Z](?:\.[A-Z])?\b")  # from the first dot of N.S.W.
_NO_MARKS = str.maketrans("", "", _SILENT_MARKS + ".")
_CYRILLIC = re.compile("[а-я]")
_LETTER_WEIGHTS = np.frombuffer(hashlib.shake_128(b"letters").digest(8 * 64), "<u8")
_WORD_WEIGHT = np.uint64(0x9E3779B97F4A7C15)


class Words:
    """The words of a text, as parallel arrays."""

    def __init__(self, text: str) -> None:
        if _CYRILLIC.search(text):
            text = _RUSSIAN_ENDING.sub(lambda ending: " " * len(ending[0]), text)
        for pattern in _AFTER_A_SILENT_MARK, _INITIALS:  # spaces at the end keep the offsets
            text = pattern.sub(lambda x: x[0].translate(_NO_MARKS).ljust(len(x[0])), text)
        codes = _codes(f"\n{text}\n")
        kind = _alphabet()[1].take(codes)
        inside = kind >= DIGIT
        joined = inside & (kind < IDEOGRAPH)
        joined = joined[1:] & joined[:-1]
        self.start: Indexes = np.flatnonzero(inside[1:] & ~joined)  # offsets in the text
        self.length: Indexes = np.flatnonzero(inside[:-1] & ~joined) - self.start
        self.kind = kind[self.start + 1]  # of the first character
        self.ends_in_capital = kind[self.start + self.length] == CAPITAL
        # The strongest punctuation between a word and the one before it.
        self.gap = np.maximum.reduceat(kind * ~inside, np.append(0, self.start + 1))
        self.keys = _word_keys(codes[inside], self.length)
        for short, full in _short_forms():
            self.keys[self.keys == short] = full


def extended(keys: Keys, next_words: Keys) -> Keys:
    """The keys of phrases that are one word longer."""
    return keys * _WORD_WEIGHT + next_words


def name_keys(names: Sequence[str]) -> Keys:
    """One key for each name; 0 for one with no words or too many."""
    return name_keys_and_beginnings(names)[0]


def name_keys_and_beginnings(names: Sequence[str]) -> tuple[Keys, Keys]:
    """Also the keys of the names' first words: "rio" and "rio de" for Rio de Janeiro."""
    keys, beginnings = [np.zeros(0, np.uint64)], [np.zeros(0, np.uint64)]
    for batch in _batches(names):
        words = Words("\n".join(batch))
        ends = np.searchsorted(words.start, np.cumsum([len(name) + 1 for name in batch]))
        counts = np.diff(ends, prepend=0)
        first = ends - counts
        counts[counts > LONGEST_NAME] = 0
        found = np.zeros(len(batch), np.uint64)
        for position in range(counts.max()):
            longer = np.flatnonzero(counts > position)
            if position:
                beginnings.append(found[longer])
            found[longer] = extended(found[longer], words.keys[first[longer] + position])
        keys.append(found)
    return np.concatenate(keys), np.concatenate(beginnings)


def look_up(table: Keys, keys: Keys) -> tuple[Indexes, NDArray[np.bool_]]:
    """Each key's row in a sorted table that is not empty, and whether it is really there."""
    if len(keys) > 50 and len(table) > 10_000:
        order = keys.argsort()  # searches in order meet the memory that the last one fetched
        rows = np.empty_like(order)
        rows[order] = table.searchsorted(keys[order])
    else:
        rows = table.searchsorted(keys)
    rows = np.minimum(rows, len(table) - 1)
    return rows, table[rows] == keys


def _batches(names: Sequence[str], size: int = 20_000) -> Iterator[Sequence[str]]:
    return (names[start : start + size] for start in range(0, len(names), size))


def _codes(text: str) -> NDArray[np.uint32]:
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    return np.asarray(np.minimum(codes, 0xFFFF))


def _word_keys(codes: NDArray[np.uint32], lengths: Indexes) -> Keys:
    first = np.cumsum(lengths) - lengths
    letters, seconds = _alphabet()[0].take(codes, axis=1)
    if len(doubled := np.flatnonzero(seconds)):
        letters = np.insert(letters, doubled + 1, seconds[doubled])
        first += doubled.searchsorted(first)
        lengths = np.diff(first, append=len(letters))
    position = np.arange(len(letters)) - np.repeat(first, lengths)
    keys: Keys = np.add.reduceat(letters * _LETTER_WEIGHTS.take(position & 63), first)
    return keys ^ (keys >> np.uint64(29))  # or names that swap letters between words might meet


@cache
def _short_forms() -> Keys:
    words = [word for pair in _SHORT_FORMS.items() for word in pair]
    return _word_keys(_codes("".join(words)), np.array([len(word) for word in words])).reshape(
        -1, 2
    )


@cache
def _alphabet() -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    """For every character, its two folded letters (most have 0 for the second) and its kind."""
    letters = np.zeros((2, 0x10000), np.uint16)
    letters[0] = np.arange(0x10000)
    kinds = np.full(0x10000, STOP, np.uint8)
    kinds[0x590:0x1100] = CASELESS
    kinds[0x3400:0xA000] = kinds[0x3041:0x3097] = kinds[ord("々")] = IDEOGRAPH
    kinds[0x30A1:0x30FD] = kinds[0xAC00:0xD7A4] = kinds[0xE01:0xE4F] = SYLLABLE
    for code in (*range(0x2B0), *range(0x370, 0x590), *range(0x1E00, 0x2000)):
        if (character := chr(code)).isalpha():
            kinds[code] = CAPITAL if character.isupper() else SMALL
            letters[:, code] = [*map(ord, fold(character)), 0, 0][:2]
    kinds[ord("0") : ord("9") + 1] = DIGIT
    kinds[_codes(" \t\xa0\u3000-‐‑'’‘`´ʻʼ_・·&")] = SPACE
    kinds[_codes(",.(،、，（")] = COMMA
    return letters, kinds
