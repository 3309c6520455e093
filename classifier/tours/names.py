"""Tidy a heading into a name, and judge how much it sounds like the name of a tour."""

import re
from dataclasses import dataclass
from functools import lru_cache

from classifier.tours.durations import duration_in_name
from classifier.tours.words import UNSPACED, fold, matches

MAX_NAME = 200
_MAX_WORDS = 18
_MAX_UNSPACED = 45

_DECORATION = re.compile(
    "[\x00-\x1f\u200b-\u200f\u2190-\u2193\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ue000-\uf8ff"
    "\ufe0f\ufeff\U0001f000-\U0001faff]"
)
_NUMBERING = re.compile(r"\d{1,2}[.)] ")
_EDGES = " :|-–—•·*>»«/,;=~："
_NO_NAME = re.compile(r"[?¿？@{}。]|^[\"“„].*[\"”“]$|\d\d:\d\d|\d\+$|\d ?%|^\(|第.{1,2}[天日]|日目")
_SENTENCE = re.compile(r"\w{3}[.!！…]$|[a-z]{4}[.!] \w")


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    key: str  # folded
    kinds: frozenset[str]  # of the listed words in it
    possible: bool = False  # False for a question, a slogan, a section's title, a hotel...
    strength: float = 0  # 0 to 3
    minutes: int | None = None

    @property
    def is_plural(self) -> bool:
        return "tours" in self.kinds and "tour" not in self.kinds


@lru_cache(maxsize=4096)
def read_name(heading: str) -> Name:
    text = " ".join(_DECORATION.sub(" ", heading).split()).strip(_EDGES)
    if numbering := _NUMBERING.match(text):
        text = text[numbering.end() :]
    key = fold(text)
    found = matches(key)
    kinds = frozenset().union(*[kinds for _, _, kinds in found])
    if "never" in kinds or not _has_shape_of_name(text, key) or _opens_badly(key, found):
        return Name(text, key, kinds)
    minutes = duration_in_name(text)
    strength = 2 if "tour" in kinds else 1.5 if "activity" in kinds else 0
    if "goods" in kinds and not _is_tour_with_goods(found, minutes):
        return Name(text, key, kinds)
    if not _has_own_words(key, found):
        return Name(text, key, kinds)
    return Name(text, key, kinds, True, min(3, strength + (1.5 if minutes else 0)), minutes)


def _has_shape_of_name(text: str, key: str) -> bool:
    if not 2 <= len(text) <= MAX_NAME or key.count(" ") >= _MAX_WORDS:
        return False
    if UNSPACED.search(key):
        return len(UNSPACED.findall(key)) <= _MAX_UNSPACED and not _NO_NAME.search(text)
    if len(key.strip("0123456789 ")) < 3:
        return False
    return not _NO_NAME.search(text) and not _SENTENCE.search(text)


def _opens_badly(key: str, found: list[tuple[int, int, frozenset[str]]]) -> bool:
    """As a sales pitch does ("Book a tour"), or a part of an itinerary ("Day 2: Arusha")."""
    return any(
        start < 0 and ("pitch" in kinds or ("day_label" in kinds and key[end : end + 1].isdigit()))
        for start, end, kinds in found
    )


def _is_tour_with_goods(found: list[tuple[int, int, frozenset[str]]], minutes: int | None) -> bool:
    """A "Sunset cruise with dinner" is a tour; a "Safari lodge" and a "Kayak rental" are not."""
    tour_ends = {end for _, end, kinds in found if "tour" in kinds}
    if any("goods" in kinds and start + 1 in tour_ends for start, _, kinds in found):
        return False
    return bool(tour_ends) or (minutes or 0) > 24 * 60


def _has_own_words(key: str, found: list[tuple[int, int, frozenset[str]]]) -> bool:
    """Whether it says more than "Popular tours" or "The tour" does."""
    letters = list(key)
    for start, end, kinds in found:
        if "filler" in kinds or "vague" in kinds or "tours" in kinds:
            letters[max(start, 0) : end] = " " * len(letters[max(start, 0) : end])
    return bool("".join(letters).strip("0123456789 "))
