"""Tidy a heading into a name, and judge how much it sounds like the name of a tour."""

import re
from dataclasses import dataclass
from functools import lru_cache

from classifier.tours.durations import duration_in_name
from classifier.tours.words import UNSPACED, Match, fold, matches

MAX_NAME = 200
_MAX_WORDS = 18
_MAX_UNSPACED = 45

_DECORATION = re.compile(
    "[\x00-\x1f\u200b-\u200f\u2190-\u2193\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ue000-\uf8ff"
    "\ufe0f\ufeff\U0001f000-\U0001faff]"
)
_SPACED_OUT = re.compile("(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff](?: |$))")
_NUMBERING = re.compile(r"\d{1,2}[.)] ")
_EDGES = " :|-–—•·*>»«/,;=~："
_NO_NAME = re.compile(r"[?¿？@{}。%]|\d\d:\d\d|\d\+$|^\(|第.{1,2}[天日]|日目")
_SENTENCE = re.compile(r"[.!！…”\"]$|[a-z]{4}[.!] \w")
_COMMON = frozenset({"filler", "vague", "tours"})
_TIME_UNITS = frozenset({"half_day", "full_day", "hours", "days", "nights", "weeks", "minutes"})


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    key: str  # folded
    kinds: frozenset[str]  # of the listed words in it
    possible: bool = False  # False for a question, a section's title, a hotel...
    doubtful: bool = False  # it reads like a slogan, so only its neighbours can vouch for it
    strength: float = 0  # 0 to 3
    minutes: int | None = None

    @property
    def is_fit(self) -> bool:
        return self.possible and not self.doubtful

    @property
    def is_plural(self) -> bool:
        return "tours" in self.kinds and "tour" not in self.kinds

    @property
    def says_tour(self) -> bool:
        return self.is_fit and not self.kinds.isdisjoint(("tour", "activity"))


@lru_cache(maxsize=4096)
def read_name(heading: str) -> Name:
    text = _tidy(heading)
    key = fold(text)
    found = matches(key)
    kinds = frozenset().union(*[match.kinds for match in found])
    if "never" in kinds or not _has_shape_of_name(text, key) or is_itinerary_step(key, found):
        return Name(text, key, kinds)
    if not kinds.isdisjoint(_COMMON) and not _has_own_words(key, found):
        return Name(text, key, kinds)
    minutes = None if kinds.isdisjoint(_TIME_UNITS) and key.isalpha() else duration_in_name(text)
    if "goods" in kinds and not _is_tour_with_goods(found, minutes):
        return Name(text, key, kinds)
    strength = 2 if "tour" in kinds else 1.5 if "activity" in kinds else 0
    strength += 1.5 if minutes else 0
    doubtful = (
        "pronoun" in kinds
        or ("part" in kinds and strength < 1.5 + ("activity" in kinds) / 2)
        or any(match.start < 0 and "pitch" in match.kinds for match in found)
        or bool(_SENTENCE.search(text))
    )
    return Name(text, key, kinds, True, doubtful, min(3, strength), minutes)


def is_itinerary_step(key: str, found: list[Match]) -> bool:
    """Such as "Day 2: Arusha"."""
    return any(
        start < 0 and "day_label" in kinds and key[end : end + 1].isdigit()
        for start, end, kinds in found
    )


def _tidy(heading: str) -> str:
    if heading.isascii() and heading.isprintable():
        text = " ".join(heading.split())
    else:
        text = _SPACED_OUT.sub("", " ".join(_DECORATION.sub(" ", heading).split()))
    numbering = _NUMBERING.match(text)
    return text[numbering.end() if numbering else 0 :].strip(_EDGES)


def _has_shape_of_name(text: str, key: str) -> bool:
    if not 2 <= len(text) <= MAX_NAME or key.count(" ") >= _MAX_WORDS or _NO_NAME.search(text):
        return False
    if not key.isascii() and (unspaced := UNSPACED.findall(key)):
        return len(unspaced) <= _MAX_UNSPACED
    return len(key.strip("0123456789 ")) >= 3


def _is_tour_with_goods(found: list[Match], minutes: int | None) -> bool:
    """A "Cruise with hotel pickup" is a tour; a "Safari lodge" and a "Kayak rental" are not."""
    tour_ends = {end for _, end, kinds in found if "tour" in kinds}
    goods = [(start, end) for start, end, kinds in found if "goods" in kinds]
    if any(start + 1 in tour_ends and end >= max(tour_ends) for start, end in goods):
        return False
    return bool(tour_ends) or (minutes or 0) > 24 * 60


def _has_own_words(key: str, found: list[Match]) -> bool:
    """Whether it says more than "Popular tours" or "The tour" does."""
    letters = list(key)
    for start, end, kinds in found:
        if not kinds.isdisjoint(_COMMON):
            span = slice(max(start, 0), end)
            letters[span] = " " * len(letters[span])
    return bool("".join(letters).strip("0123456789 "))
