"""Find the names in a text, and judge from the words around each whether it means a place."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from classifier.places import knowledge
from classifier.places.frequencies import Frequencies
from classifier.places.names import Names
from classifier.places.reading import Reading
from classifier.places.words import (
    CAPITAL,
    COMMA,
    IDEOGRAPH,
    SMALL,
    SPACE,
    STOP,
    SYLLABLE,
    Indexes,
    Keys,
    Words,
    look_up,
    name_keys,
)

Floats = NDArray[np.float64]

_SHORT_TEXT = 400  # words; in a longer text that has capitals, only they can begin a name
_SET_PHRASE = 1.5  # Zipf; words that make a name meet more often than chance would have it


@dataclass(slots=True)
class Mentions:
    """One entry for each time that a name occurs, in the order of the text."""

    keys: Keys
    offsets: Indexes
    ends: Indexes
    weights: Floats  # how much the passage counts
    cues: Floats  # log10 of the factor by which its surroundings change the odds of a place
    zipfs: Floats  # how common its words are, as a place or not
    qualifies: NDArray[np.bool_]  # it directly follows the last mention: Paris, *Texas*


class Scan:
    """A reading cut into words."""

    def __init__(self, reading: Reading, frequencies: Frequencies) -> None:
        self.reading, self._frequencies = reading, frequencies
        self.words = Words(reading.text)
        self.language = frequencies.language(self.words.keys)

    def mentions(self, names: Names) -> Mentions:
        kind = self.words.kind
        inner_capitals = ((kind == CAPITAL) & (self.words.gap[:-1] == SPACE)).sum()
        uncased = inner_capitals <= 0.005 * len(kind)
        every_word = uncased or len(kind) < _SHORT_TEXT
        starts = np.flatnonzero(kind >= (SMALL if every_word else CAPITAL))
        return self.describe(*_longest(*names.find(self.words, starts)), uncased=uncased)

    def describe(
        self, firsts: Indexes, sizes: Indexes, keys: Keys, uncased: bool = False
    ) -> Mentions:
        words, lasts = self.words, firsts + sizes - 1
        offsets = words.start[firsts]
        weights = self.reading.weights[self.reading.ends.searchsorted(offsets, "right")]
        cues, aside = self._cues(firsts, lasts, keys, uncased)
        qualifies = np.zeros(len(keys), bool)
        qualifies[1:] = (firsts[1:] == lasts[:-1] + 1) & (words.gap[firsts[1:]] < STOP)
        aside[1:] = np.where(qualifies[1:], np.minimum(aside[1:], aside[:-1]), aside[1:])
        ends = words.start[lasts] + words.length[lasts]
        zipfs = self._zipfs(firsts, sizes, keys)
        return Mentions(keys, offsets, ends, weights * aside, cues, zipfs, qualifies)

    def _zipfs(self, firsts: Indexes, sizes: Indexes, keys: Keys) -> Floats:
        zipfs = self._frequencies.zipf(keys, self.language).astype(float)
        phrases = np.flatnonzero((sizes > 1) & (self.words.kind[firsts] < IDEOGRAPH))
        if len(phrases):
            counts = sizes[phrases]
            runs = np.cumsum(counts) - counts
            parts = np.arange(counts.sum()) + np.repeat(firsts[phrases] - runs, counts)
            chances = self._frequencies.zipf(self.words.keys[parts], self.language) - 9
            together = 9 + np.add.reduceat(chances + _SET_PHRASE, runs) - _SET_PHRASE
            zipfs[phrases] = np.maximum(zipfs[phrases], together)
        return zipfs

    def _cues(
        self, firsts: Indexes, lasts: Indexes, keys: Keys, uncased: bool
    ) -> tuple[Floats, Floats]:
        """The cue for each mention, and a factor below 1 for a place that is not a destination."""
        words = self.words
        before, after = firsts - 1, np.minimum(lasts + 1, len(words.keys) - 1)
        joins_before, joins_after = words.gap[firsts] == SPACE, words.gap[lasts + 1] == SPACE
        kind, single = words.kind[firsts], firsts == lasts
        previous, following = words.keys[before], words.keys[after]
        cue_before = _values("before", previous) * joins_before
        cue_after = _values("after", following) * joins_after

        # Part of a longer proper name, often a person's: John Denver, Victoria Smith.
        for neighbour, joins, cue in (
            (before, joins_before, cue_before),
            (after, joins_after, cue_after),
        ):
            proper = joins & (words.kind[neighbour] == CAPITAL) & (cue == 0)
            cue -= 0.4 * (proper & single)
        cues = cue_before + cue_after + _values("names", keys)
        small = (kind == SMALL) & (words.kind[lasts] == SMALL)
        cues -= small * (0.5 if uncased else 2.5)
        cues -= 0.7 * (~single & (kind == CAPITAL) & (words.kind[lasts] == SMALL))
        cues -= 1.0 * (single & (words.length[firsts] < 4))
        cues -= 2.0 * (single & (words.length[firsts] < 3))
        cues += 0.3 * (single & (words.gap[firsts] <= COMMA) & (kind == CAPITAL))
        # Scripts without spaces: a short name in the middle of a longer word is chance.
        sizes, spelled = lasts - firsts + 1, kind == SYLLABLE
        cues -= 3.0 * (spelled & joins_before & (words.kind[before] == SYLLABLE) & (sizes < 5))
        cues -= 2.0 * (spelled & joins_after & (words.kind[after] == SYLLABLE) & (sizes < 4))
        cues -= 0.7 * ((kind >= IDEOGRAPH) & (sizes == 2))

        aside = np.minimum(_values("aside_before", previous), 0) * joins_before
        aside += _values("aside_after", following) * joins_after
        return cues, 10**aside


def _longest(firsts: Indexes, sizes: Indexes, keys: Keys) -> tuple[Indexes, Indexes, Keys]:
    """Drop a name that lies within another, as York does in New York."""
    order = np.lexsort((-sizes, firsts))
    ends = (firsts + sizes)[order]
    order = order[ends > np.append(0, np.maximum.accumulate(ends)[:-1])]
    return firsts[order], sizes[order], keys[order]


def _values(table: str, keys: Keys) -> Floats:
    known, values = _cue_table(table)
    rows, found = look_up(known, keys)
    return np.where(found, values[rows], 0.0)


@cache
def _cue_table(table: str) -> tuple[Keys, Floats]:
    groups = knowledge.settings("cues")[table]
    values = {word: group["cue"] for group in groups for word in group["words"].split()}
    keys, rows = np.unique(name_keys(list(values)), return_index=True)
    return keys, np.array(list(values.values()), float)[rows]
