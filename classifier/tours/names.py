"""Tidy a heading into a name, and judge how much it sounds like the name of a tour."""

import re
from functools import lru_cache
from typing import NamedTuple

from classifier.tours.durations import DAY, duration_in_name
from classifier.tours.words import UNSPACED, Match, kinds_in, matches
from travelsite.core.text import fold_words, title_parts

MAX_NAME = 200
_MAX_WORDS = 22
_MAX_UNSPACED = 45

_DECORATION = re.compile(
    "[\x00-\x1f\u200b-\u200f\u2190-\u2193\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ue000-\uf8ff"
    "\ufe0f\ufeff\U0001f000-\U0001faff]"
)
_SPACED_OUT = re.compile("(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff](?: |$))")
_NUMBERING = re.compile(r"\d{1,2}[.)] |0\d [-–—·/] ")
_EDGES = " :|-–—•·*>/,;=~：_"
_NO_NAME = re.compile(r"[?¿？@{}。]|%(?<!100%)|\+$(?<=\d\+)|第.{1,2}[天日]|日目")
_NO_OPENING = re.compile(r"\d\d?:\d\d|\(")
_SENTENCE = re.compile(r"[.!！…”\"]$|[a-z]{4}[.!] \w|\d:\d\d")
_REMARK = re.compile(r" \(| [|–—-] |, ")
_LETTERED = re.compile(r" (?:[a-d]|\d\d?)$")
_COMMON = frozenset({"filler", "adjective", "vague", "tours"})
_BADGES = frozenset({"badge", "filler"})
_FARES = frozenset({"fare", "filler", "detail", "price_each", "price_label"})
TIME_WORDS = frozenset({"half_day", "full_day", "hours", "days", "nights", "weeks", "minutes"})


class Name(NamedTuple):
    text: str
    key: str  # folded
    kinds: frozenset[str]  # of the listed words in it
    possible: bool = False  # False for a question, a section's title, a hotel...
    doubtful: bool = False  # it reads like a slogan, so only its neighbours can vouch for it
    strength: float = 0  # 0 to 3
    minutes: int | None = None
    is_plural: bool = False  # "Dive packages" is more likely a list than one tour
    is_only_duration: bool = False

    @property
    def is_fit(self) -> bool:
        return self.possible and not self.doubtful

    @property
    def says_tour(self) -> bool:
        return self.is_fit and not self.kinds.isdisjoint(("tour", "activity"))


@lru_cache(maxsize=4096)
def read_name(heading: str) -> Name:
    name = _judge(_tidy(heading))
    if not name.is_fit and "price_label" in name.kinds:
        name = unwrapped(name)
    # A remark does not spoil a name: "Reef trip (hotel pickup)", "Reef trip - you will love it!".
    remark = None if name.is_fit else _REMARK.search(name.text)
    if remark and "?" not in name.text:
        head = _judge(name.text[: remark.start()])
        is_named = head.strength >= 1.5 and not head.is_plural and " " in head.key
        is_aside = remark[0] == " (" or (
            "tour" in head.kinds and "never" in name.kinds and remark[0] == ", "
        )
        is_tail = name.possible and remark[0] != ", "
        if head.is_fit and is_named and (is_tail or is_aside):
            return head
    return name


def _judge(text: str) -> Name:
    key = fold_words(text)
    found = matches(key)
    kinds = frozenset().union(*[kinds for _, _, kinds in found])
    if (
        "never" in kinds
        or ("badge" in kinds and not has_words_beyond(_BADGES, key, found))
        or ("fare" in kinds and not has_words_beyond(_FARES, key, found))
        or not _has_shape_of_name(text, key)
        or ("day_label" in kinds and _is_itinerary_step(key, found))
    ):
        return Name(text, key, kinds)
    minutes = duration_in_name(text) if _may_state_duration(key, kinds) else None
    nouns = [its for _, _, its in found if "tour" in its or "tours" in its]
    is_plural = bool(nouns) and "tours" in nouns[-1] and not (minutes and minutes > DAY)
    is_bland = bool(found) and not has_words_beyond(_COMMON, key, found)
    # "Standard" and "Tour 2" may be tours; "The tour" and "Popular packages" head sections.
    is_numbered = "vague" in kinds and bool(_LETTERED.search(key))
    if is_plural and key[0].isdigit() and len(nouns) == 1 and key.count(" ") == 1:  # "10 dives"
        return Name(text, key, kinds, possible=True, doubtful=True)
    if is_bland and (is_plural or not ("adjective" in kinds or is_numbered)):
        return Name(text, key, kinds)
    if "goods" in kinds and _goods_are_thrown_in(text, kinds, found):
        kinds -= {"goods"}
    if "goods" in kinds and not _is_tour_with_goods(found, minutes):
        return Name(text, key, kinds)
    strength = (2 if "tour" in kinds else 1.5 if "activity" in kinds else 0) + 1.5 * bool(minutes)
    doubtful = (
        is_bland
        or "pronoun" in kinds
        or ("part" in kinds and "tour" not in kinds and not minutes)
        or any(start < 0 and "pitch" in its for start, _, its in found)
        or bool(_SENTENCE.search(text))
    )
    only_duration = (
        bool(minutes) and not nouns and not has_words_beyond(TIME_WORDS | {"filler"}, key, found)
    )
    return Name(
        text, key, kinds, True, doubtful, min(3, strength), minutes, is_plural, only_duration
    )


def is_fare(name: Name) -> bool:
    """Whether it says only who pays or when: "2 adults", "High season", "Sat 3 May"."""
    return not has_words_beyond(_FARES, name.key, matches(name.key))


def is_charge(name: Name) -> bool:
    """Such as "Park fee" and "Extra hour", but not a "Kids' surf lesson"."""
    return "fee" in name.kinds or ("not_price" in name.kinds and not name.says_tour)


def unwrapped(name: Name) -> Name:
    """Make "Reef trip" of "Book our reef trip" and "Reef trip details"."""
    if "wrapping" not in name.kinds or "?" in name.text:
        return name
    words = name.text.rstrip("!.").split()
    for edge in (0, -1):
        while words and ("wrapping" in kinds_in(words[edge]) or words[edge] in _EDGES + "&"):
            del words[edge]
    core = _judge(" ".join(words))
    return core if core.says_tour and " " in core.key and not core.is_plural else name


def title_names(title: str) -> list[Name]:
    return [read_name(part) for part in title_parts(title[:MAX_NAME])[:4]]


def _may_state_duration(key: str, kinds: frozenset[str]) -> bool:
    return not (kinds.isdisjoint(TIME_WORDS) and key.replace(" ", "").isalpha())


def _is_itinerary_step(key: str, found: list[Match]) -> bool:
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
    text = text[numbering.end() if numbering else 0 :].strip(_EDGES)
    return text if "«" in text and "»" in text else text.strip("«»" + _EDGES)


def _has_shape_of_name(text: str, key: str) -> bool:
    if not 2 <= len(text) <= MAX_NAME or key.count(" ") >= _MAX_WORDS:
        return False
    if _NO_OPENING.match(text) or _NO_NAME.search(text):
        return False
    if not key.isascii() and (unspaced := UNSPACED.findall(key)):
        return len(unspaced) <= _MAX_UNSPACED
    return len(key.strip("0123456789 ")) >= 3


def _goods_are_thrown_in(text: str, kinds: frozenset[str], found: list[Match]) -> bool:
    """As in "Surf lesson with equipment" and "City tour + transfer"."""
    goods = min(start for start, _, its in found if "goods" in its)
    if "+" in text and goods > 0 and "tour" in kinds:
        return True
    return any("joiner" in its and 0 < start <= goods for start, _, its in found)


def _is_tour_with_goods(found: list[Match], minutes: int | None) -> bool:
    """An "Airport layover tour" is a tour; a "Safari lodge" and a "Kayak rental" are not."""
    tour_ends = {end for _, end, kinds in found if "tour" in kinds}
    goods = [(start, end) for start, end, kinds in found if "goods" in kinds]
    if any(start + 1 in tour_ends and end >= max(tour_ends) for start, end in goods):
        return False
    if any(
        {"goods", "wares"} <= kinds and end >= max(tour_ends, default=0) for _, end, kinds in found
    ):
        return False
    return bool(tour_ends) or (minutes or 0) > 24 * 60


def has_words_beyond(kinds: frozenset[str], key: str, found: list[Match]) -> bool:
    rest = key
    for start, end, its_kinds in found:
        if not its_kinds.isdisjoint(kinds) and ("tour" not in its_kinds or "vague" in its_kinds):
            start = max(start, 0)
            rest = rest[:start] + " " * len(rest[start:end]) + rest[end:]
    return bool(rest.strip("0123456789 "))
