"""Find the names in a text, and judge from the words around each whether it means a place."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from classifier.places import knowledge
from classifier.places.excerpt import Excerpt
from classifier.places.frequencies import RAREST
from classifier.places.gazetteer import Gazetteer
from classifier.places.inflection import restore_names
from classifier.places.names import Names
from classifier.places.state_codes import read_state_code
from classifier.places.words import (
    CAPITAL,
    DIGIT,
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
Flags = NDArray[np.bool_]

SHORT_TEXT = 400  # words; in a longer text that has capitals, only they can begin a name
SET_PHRASE = 1.5  # Zipf; the words of a name meet more often than chance would have it
ADJECTIVE_WEIGHT = 0.2  # "Italian" is as often a language or a dish
SIGNATURE_WEIGHT = 0.05
ADDRESS_WEIGHT = 0.6  # an office, or what a template came with
# Cues, like those of cues.toml: the base-10 logarithm of a factor on the odds of a place.
BESIDE_A_CAPITAL = -0.4  # often part of a person's name: John Denver
IN_LOWER_CASE = -2.5
IN_LOWER_CASE_TEXT = -0.5  # but an everyday word there still needs a cue: "in nice"
EVERYDAY = 5.3  # Zipf
ENDS_IN_LOWER_CASE = -0.7
INSIDE_A_WORD = -3.5
SHORT_WORD = -1.0  # for each letter fewer than four
ABBREVIATION = -1.5  # three rare capitals are an airport or a firm
INSIDE_A_SENTENCE = 0.3  # there, a capital says more than at the start

# The line under a review: "- Anna K., Leeds", "Tom and Sue from Perth".
_SIGNATURE = re.compile(
    r"\n[-–—~ ]{0,3}[A-ZА-Я]\w{1,14}(?: (?:and|&|y|et|und) \w{2,14})?(?: [A-ZА-Я][\w.]{0,14})?"
    r"(?:,| from| aus| из| \(| [-–—|·•]) ?([^\n\d]{2,32})(?=\n|$)"
)


@dataclass(slots=True)
class Mentions:
    """One entry for each time that a name occurs, in the order of the text."""

    keys: Keys
    offsets: Indexes
    passages: Indexes
    weights: Floats  # how much it says about where the tours go, if it is a place
    cues: Floats
    zipfs: Floats  # how common its words are, as a place or not
    qualifies: Flags  # it directly follows the last mention: Paris, *Texas*
    departs: Flags  # a tour starts there: from *Lisbon*
    pins: list[int]  # the gazetteer's rows that a state's code has singled out


class Scan:
    """An excerpt cut into words."""

    def __init__(self, excerpt: Excerpt, gazetteer: Gazetteer) -> None:
        self.excerpt, self._gazetteer = excerpt, gazetteer
        self.words = words = Words(excerpt.text)
        self.language = gazetteer.frequencies.language(words.keys, excerpt.text.isascii())
        restore_names(words, excerpt.text, self.language, gazetteer)
        inner_capitals = ((words.kind == CAPITAL) & (words.gap[:-1] == SPACE)).sum()
        self._uncased = inner_capitals <= 0.005 * len(words.keys)

    def mentions(self, *other_names: Names) -> Mentions:
        """The gazetteer's names, and those of other tables, which may overlap them."""
        words = self.words
        every_word = self._uncased or len(words.keys) < SHORT_TEXT
        starts = np.flatnonzero(words.kind >= (SMALL if every_word else CAPITAL))
        tables = (self._gazetteer.names, *other_names)
        found = [_longest(*names.find(words, starts)) for names in tables]
        firsts, sizes, keys = map(np.concatenate, zip(*found, strict=True))
        order = np.unique(firsts * 16 + sizes, return_index=True)[1]
        firsts, sizes, keys = firsts[order], sizes[order], keys[order]

        postal = look_up(self._gazetteer.arrays["postal_keys"], keys)[1]
        kept, pins = ~postal, []
        for n in np.flatnonzero(postal & (words.kind[firsts] == CAPITAL)):
            town = keys[n - 1] if n and firsts[n - 1] + sizes[n - 1] == firsts[n] else None
            kept[n], rows = read_state_code(
                self.excerpt.text, words, firsts[n], town, self._gazetteer
            )
            pins += rows
        return self._describe(firsts[kept], sizes[kept], keys[kept], postal[kept], pins)

    def _describe(
        self, firsts: Indexes, sizes: Indexes, keys: Keys, postal: Flags, pins: list[int]
    ) -> Mentions:
        words, lasts = self.words, firsts + sizes - 1
        offsets = words.start[firsts]
        passages = self.excerpt.ends.searchsorted(offsets, "right")
        qualifies = np.zeros(len(keys), bool)
        qualifies[1:] = (firsts[1:] == lasts[:-1] + 1) & (words.gap[firsts[1:]] < STOP)
        zipfs = np.where(postal, RAREST, self._zipfs(firsts, sizes, keys))
        cues = np.where(postal, 0, self._cues(firsts, lasts, keys, zipfs))

        aside = self._before("aside_before", firsts) + self._after("aside_after", lasts)
        weights = self.excerpt.weights[passages] * 10**aside
        weights[self._by_a_postcode(firsts, lasts, qualifies)] *= ADDRESS_WEIGHT
        weights[look_up(self._gazetteer.arrays["adjective_keys"], keys)[1]] *= ADJECTIVE_WEIGHT
        weights[self._in_signature(offsets, cues)] *= SIGNATURE_WEIGHT
        departs = self._before("start_before", firsts) + self._after("start_after", lasts) > 0
        return Mentions(keys, offsets, passages, weights, cues, zipfs, qualifies, departs, pins)

    def _by_a_postcode(self, firsts: Indexes, lasts: Indexes, qualifies: Flags) -> Flags:
        words = self.words
        postcode = np.append((words.kind == DIGIT) & (words.length > 4), False)
        beside: Flags = postcode[firsts - 1] & (words.gap[firsts] < STOP)
        beside |= postcode[lasts + 1] & (words.gap[lasts + 1] < STOP)
        beside[:-1] |= beside[1:] & qualifies[1:]
        return beside

    def _in_signature(self, offsets: Indexes, cues: Floats) -> Flags:
        """A line such as "Bergen, Norway" looks the same, but begins with a place."""
        inside = np.zeros(len(offsets), bool)
        for line in _SIGNATURE.finditer(self.excerpt.text):
            start, middle, end = offsets.searchsorted((line.start(), *line.span(1)))
            if start == middle or cues[start:middle].max() < -0.3:
                inside[start:end] = True
        return inside

    def _zipfs(self, firsts: Indexes, sizes: Indexes, keys: Keys) -> Floats:
        frequencies = self._gazetteer.frequencies
        zipfs = frequencies.zipf(keys, self.language).astype(float)
        phrases = np.flatnonzero((sizes > 1) & (self.words.kind[firsts] < IDEOGRAPH))
        if len(phrases):
            counts = sizes[phrases]
            runs = np.cumsum(counts) - counts
            parts = np.arange(counts.sum()) + np.repeat(firsts[phrases] - runs, counts)
            chances = frequencies.zipf(self.words.keys[parts], self.language) - 9
            together = 9 + np.add.reduceat(chances + SET_PHRASE, runs) - SET_PHRASE
            zipfs[phrases] = np.maximum(zipfs[phrases], together)
        return zipfs

    def _cues(self, firsts: Indexes, lasts: Indexes, keys: Keys, zipfs: Floats) -> Floats:
        words = self.words
        kind, last_kind, sizes = words.kind[firsts], words.kind[lasts], lasts - firsts + 1
        cues = _values("names", self.language, keys)
        sides = (
            (firsts, firsts - 1, words.gap[firsts], self._before("before", firsts), 5),
            (lasts, lasts + 1, words.gap[lasts + 1], self._after("after", lasts), 4),
        )
        inside = np.zeros(len(keys), bool)
        for edges, neighbours, gap, cue, safe_size in sides:
            beside = np.where(gap == SPACE, words.kind.take(neighbours, mode="clip"), STOP)
            cues += cue + BESIDE_A_CAPITAL * ((beside == CAPITAL) & (cue == 0) & (sizes == 1))
            # Without spaces, a short name inside a longer word is chance: タイ in タイム.
            joined = np.abs(words.start.take(neighbours, mode="clip") - words.start[edges]) == 1
            inside |= joined & (beside == SYLLABLE) & (sizes < safe_size) & (cue <= 0)
        cues += INSIDE_A_WORD * (inside & (kind == SYLLABLE))

        doubtful = (zipfs > EVERYDAY) & (cues < 0.5) if self._uncased else True
        lower_case = np.where(doubtful, IN_LOWER_CASE, IN_LOWER_CASE_TEXT)
        cues += (last_kind == SMALL) * np.where(kind == SMALL, lower_case, ENDS_IN_LOWER_CASE)
        cues += INSIDE_A_SENTENCE * ((kind == CAPITAL) & (words.gap[firsts] == SPACE))
        letters = np.where(kind >= IDEOGRAPH, 2 * sizes - 1, words.length[firsts] + 4 * (sizes > 1))
        if self.language == "ko":  # most of its names have two syllables
            letters += kind == SYLLABLE
        cues += ABBREVIATION * (words.ends_in_capital[firsts] & (letters == 3) & (zipfs < 3.5))
        cues += SHORT_WORD * np.maximum(4 - letters, 0)
        return cues

    def _before(self, table: str, firsts: Indexes) -> Floats:
        cues = _values(table, self.language, self.words.keys[firsts - 1])
        return np.where(self.words.gap[firsts] == SPACE, cues, 0)

    def _after(self, table: str, lasts: Indexes) -> Floats:
        cues = _values(table, self.language, self.words.keys.take(lasts + 1, mode="clip"))
        return np.where(self.words.gap[lasts + 1] == SPACE, cues, 0)


def _longest(firsts: Indexes, sizes: Indexes, keys: Keys) -> tuple[Indexes, Indexes, Keys]:
    """Drop a name that lies within another, as York does in New York."""
    order = np.lexsort((-sizes, firsts))
    ends = (firsts + sizes)[order]
    order = order[ends > np.maximum.accumulate(np.append(0, ends))[:-1]]
    return firsts[order], sizes[order], keys[order]


def _values(table: str, language: str, keys: Keys) -> Floats:
    known, values = _cue_table(table, language)
    rows, found = look_up(known, keys)
    return np.where(found, values[rows], 0.0)


@cache
def _cue_table(table: str, language: str) -> tuple[Keys, Floats]:
    values = {
        word.replace("_", " "): group["cue"]
        for group in knowledge.settings("cues")[table]
        if language not in group.get("except_in", ())
        for word in group["words"].split()
    }
    keys, rows = np.unique(name_keys(list(values)), return_index=True)
    return keys, np.array(list(values.values()), float)[rows]
