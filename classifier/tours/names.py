"""Make a name of a piece of text, and describe it in features."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from classifier.tours.words import KINDS, as_columns, kinds, kinds_in, matches, width, words_beyond
from classifier.trees import Floats
from travelsite.core.text import one_line

MAX_NAME = 160
CUT = "\0"  # stands where an amount of money was taken out of a text

_DECORATION = re.compile(
    "[\x01-\x1f\u200b-\u200f\u2190-\u2193\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ue000-\uf8ff"
    "\ufe0f\ufeff\U0001f000-\U0001faff]"
)
_SPACED_OUT = re.compile("(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff](?: |$))")
_NUMBERING = re.compile(r"\d{1,2}[.)] |0\d (?:[-–—·/] )?(?![Dd]ay|[Nn]ight|[Hh]our|[DN]\b)")
_EDGES = " :|-–—•·*>/,;=~：_›"
_DIVIDER = re.compile(r"( [|·•–—-] |[|｜]|: |, | ?[(（\[]| ?\.{3,} ?| ?\0 ?)")
_QUESTION = re.compile("[?？]$")
_STEP = re.compile(r"([^\W\d]{3,7}) \d\d?(?: ?[:.–—-]|$)")
_LETTERS = re.compile(r"[^\W\d_]{2}")
_SERIAL = re.compile(r"(?: [#№]? ?(?:\d\d?|[A-F]))$")

_PRICING = kinds("price_from", "price_each", "price_label")
_TERMS = _PRICING | kinds("fare", "detail", "badge", "book", "not_price")
_FACTS = _TERMS | kinds("time", "duration_label")
_FILLER, _WRAPPING, _BADGE = kinds("filler"), kinds("wrapping"), kinds("badge")
_SAYS_TOUR = kinds("tour", "activity")
_PURSUIT = kinds("pursuit", "activity")
_SAYS_NOTHING = kinds("tours", "pitch", "wrapping", "never", "aside", "facts")
_LONGEST_QUALIFIER = 40
_BLAND = _FACTS | kinds("filler", "adjective", "tier", "vague")


@lru_cache(maxsize=8192)
def tidy(text: str) -> str:
    """Without price, badge, serial number and decoration. Empty if no name is left."""
    if not text.isascii():
        text = _SPACED_OUT.sub("", one_line(_DECORATION.sub(" ", text)))
    if numbering := _NUMBERING.match(text):
        text = text[numbering.end() :]
    if CUT in text:
        parts = [_without_end(_trim(part, _TERMS), _PRICING) for part in text.split(CUT)]
        text = next((x for x in parts if words_beyond(x, _TERMS | _FILLER) or _has(x, "time")), "")
    text = _trim(text, _BADGE).rstrip(" (（[").strip(_EDGES)
    text = text if "«" in text and "»" in text else text.strip("«»" + _EDGES)
    is_possible = len(text) <= MAX_NAME and not (_QUESTION.search(text) or _is_step(text))
    return text if is_possible and (_LETTERS.search(text) or _has(text, "time")) else ""


@lru_cache(maxsize=8192)
def shortened(name: str) -> str:
    """Make "Reef dive" of "Tour 2: Reef dive (3 hours, max 6 people)" and "Book our Reef dive"."""
    label, colon, rest = name.partition(": ")
    is_label = colon and not words_beyond(_SERIAL.sub("", label), kinds("vague", "filler"))
    short = _trim(rest if is_label and " " in rest else name, _FACTS, leading=False)
    words = short.split()
    if _has(short, "wrapping") and (_has(words[0], "book") or not _has(words[0], "wrapping")):
        while words and _has(words[0], "wrapping"):
            del words[0]
        core = _without_end(" ".join(words), _WRAPPING)
        short = core if kinds_in(core) & _SAYS_TOUR and " " in core else short
    return name if is_bland(short) or short.count("(") != short.count(")") else short


def standing_alone(name: str, titles: Sequence[str]) -> str:
    """ "Half day" takes the words that say what it is half a day of, from the titles over it."""
    if not is_bland(name):
        return name
    most = max(2, 2 * len(name.split()) - 1)  # words, so that it still reads as the site's name
    telling = [x for x in map(shortened, filter(None, map(tidy, titles))) if _is_telling(x)]
    for title in titles:
        words = [word.strip(_EDGES + ".!") for word in title.split()]
        phrases = [
            " ".join(words[n : n + size]) for size in range(most, 0, -1) for n in range(len(words))
        ]
        pursuits = (
            x for x in phrases if _is_only(_PURSUIT, x) and _is_telling(x) and not _has(x, "filler")
        )
        is_short = title in telling and len(words) <= most and kinds_in(title) & _PURSUIT
        if found := title if is_short else next(pursuits, ""):
            return f"{found[0].upper()}{found[1:]}: {name}"[:MAX_NAME]
    return next(
        (
            f"{x}: {name}"[:MAX_NAME]
            for x in telling
            if width(x) <= _LONGEST_QUALIFIER and x[-1] != "."
        ),
        name,
    )


def _is_telling(title: str) -> bool:
    return len(words_beyond(title, _BLAND | _SAYS_NOTHING)) > 1 and not _has(title, "pronoun")


def is_bland(name: str) -> bool:
    """Whether it says only how long, how grand or for whom: "Half day", "BASIC", "2h | Up to 7"."""
    return len(words_beyond(name, _BLAND)) < 2


def _is_step(text: str) -> bool:
    """Such as "Day 2: Arusha"."""
    found = _STEP.match(text)
    return bool(found and _has(found[1], "day_label"))


def _has(text: str, kind: str) -> bool:
    return bool(kinds_in(text) & kinds(kind))


def _is_only(wanted: int, text: str) -> bool:
    has_one = kinds_in(text) & wanted or (wanted != _BADGE and not _LETTERS.search(text))
    return bool(has_one) and not words_beyond(text, wanted | _FILLER)


def _trim(text: str, unwanted: int, leading: bool = True) -> str:
    """Drop the parts at its ends that have only words of these kinds."""
    parts = _DIVIDER.split(text.strip(_EDGES))  # with the dividers between them
    while len(parts) > 2 and _is_only(unwanted, parts[-1]):
        del parts[-2:]
    while leading and len(parts) > 2 and "(" not in parts[1] and _is_only(unwanted, parts[0]):
        del parts[:2]
    return "".join(parts)


def _without_end(text: str, unwanted: int) -> str:
    words = text.split()
    while words and (kinds_in(words[-1]) & unwanted or words[-1] in _EDGES):
        words.pop()
    return " ".join(words)


_EDGE_KINDS = ("tour", "tours", "activity", "pitch", "filler", "goods", "day_label", "never")
_SHAPE = """
    width words digits capitals is_upper starts_lower starts_digit ends_sentence has_question
    has_stop commas has_colon has_and has_clock has_year is_address own_width is_bland is_plural
""".split()
NAME_FEATURES = [
    *_SHAPE,
    *KINDS,
    *(f"{edge}_{kind}" for edge in ("starts", "ends") for kind in _EDGE_KINDS),
]
_STOP = re.compile(r"[a-z]{3}[.!] \w|[。！]")
_CLOCK = re.compile(r"\d[:h]\d\d|\d ?[ap]m\b", re.IGNORECASE)
_YEAR = re.compile(r"\b20[0-3]\d\b")
_ADDRESS = re.compile(r"@|©|www\.|https?:|\.com\b|\{\{")
_AND = re.compile(r" [&+/] | and | y | e | et | und | и ")
_NOUNS, _PLURAL = kinds("tour", "tours"), kinds("tours")
_EDGE_COLUMNS = [KINDS.index(kind) for kind in _EDGE_KINDS]


def name_features(names: Sequence[str]) -> Floats:
    shapes, everywhere, first, last = zip(*map(_describe, names), strict=True)
    edges = [as_columns(sets)[:, _EDGE_COLUMNS] for sets in (first, last)]
    return np.hstack([np.array(shapes, np.float32), as_columns(everywhere), *edges])


@lru_cache(maxsize=8192)
def _describe(name: str) -> tuple[tuple[float, ...], int, int, int]:
    (folded, found), words = matches(name), name.split()
    everywhere = first = last = last_noun = 0
    for start, end, its_kinds in found:
        everywhere |= its_kinds
        first |= 0 if start else its_kinds
        last |= its_kinds if end >= len(folded) else 0
        last_noun = its_kinds if its_kinds & _NOUNS else last_noun
    long = [word for word in words if len(word) > 3] or words
    shape = (
        width(name),
        max(len(words), width(name) // 8),
        sum(map(str.isdigit, name)),
        sum(not word[0].islower() for word in long) / len(long),
        name.isupper(),
        name[0].islower(),
        name[0].isdigit(),
        name[-1] in ".!。！" and not name.endswith(".."),
        "?" in name or "？" in name,
        bool(_STOP.search(name)),
        name.count(","),
        ":" in name,
        bool(_AND.search(name)),
        bool(_CLOCK.search(name)),
        bool(_YEAR.search(name)),
        bool(_ADDRESS.search(name)),
        width(words_beyond(name, -1)),
        is_bland(name),
        bool(last_noun & _PLURAL),
    )
    return shape, everywhere, first, last
