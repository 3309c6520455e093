"""How long a tour should last: "half day", "3 hours", "eine Woche", "3泊4日"."""

import math
import re
from dataclasses import dataclass

from catalog.formats import counted, duration_text
from catalog.search.criteria import BANDS, DAY, HOUR
from catalog.search.typed_text import Span, TypedText
from catalog.search.vocabulary import KNOWN, WORD_END, WORD_START, pattern_of

DAY_OUT = 8 * HOUR  # what a tour of "one day" takes
_LEEWAY = 1.34  # three hours are two and a quarter to four
_EXACT_DAYS = 3  # longer trips may be a day or a fifth off
_MINUTES = {"minutes": 1, "hours": HOUR, "days": DAY, "nights": DAY, "weeks": 7 * DAY}


@dataclass(frozen=True)
class Length:
    label: str
    above: float  # minutes
    up_to: float
    ideal: float | None = None
    heading: str = ""  # for a list of such tours


_NAMED = {
    "half_day": Length("Half day", *BANDS["half-day"], 4 * HOUR, "Half-day tours"),
    "full_day": Length("Full day", *BANDS["day"], DAY_OUT, "Full-day tours"),
    "day": Length("Up to a day", 0, DAY, DAY_OUT, "Day trips"),
    "weekend": Length("2 to 3 days", DAY, 3 * DAY),
    "week": Length("About a week", 5 * DAY, 8 * DAY, 7 * DAY),
    "fortnight": Length("About 2 weeks", 11 * DAY, 16 * DAY, 14 * DAY),
    "several_days": Length("Several days", DAY, math.inf),
}
_PHRASES = {name: pattern_of(text) for name, text in KNOWN["phrases"].items()}
_NUMBERS = {int(value): re.compile(pattern_of(text)) for value, text in KNOWN["numbers"].items()}
_NUMBER = rf"(?<![0-9.,])[0-9]{{1,3}}(?:[.,][0-9])?|{pattern_of(*KNOWN['numbers'].values())}"
_UNIT = "|".join(f"(?P<{unit}>{pattern_of(text)})" for unit, text in KNOWN["units"].items())
_COUNTED = re.compile(
    f"{WORD_START}(?:(?P<most>{_PHRASES['at_most']}) ?|(?P<least>{_PHRASES['at_least']}) ?)?"
    f"(?:(?P<low>[0-9]{{1,3}}) ?{_PHRASES['to']} ?)?(?P<number>{_NUMBER})(?P<gap>[ -]*)(?:{_UNIT})"
    f"(?: ?(?P<most_after>{_PHRASES['at_most_after']})"
    f"| ?(?P<least_after>{_PHRASES['at_least_after']}))?{WORD_END}"
)
_UNCOUNTED = re.compile(
    WORD_START
    + "(?:{})".format("|".join(f"(?P<{x}>{pattern_of(y)})" for x, y in KNOWN["lengths"].items()))
    + WORD_END
)
_SHORTEST_JOINED = 6  # letters; "dreitägig" is a length, but "ah" and "adia" are not


def take_length(typed: TypedText) -> tuple[Length, list[Span]] | None:
    """Of "4 days 3 nights" the days count, and both are taken."""
    signed = typed.signed
    found = [
        (1 + bool(match["nights"]), length, Span(*match.span()))
        for match in _COUNTED.finditer(signed)
        if (length := _counted(match))
    ]
    for match in _UNCOUNTED.finditer(signed):
        name = str(match.lastgroup)
        precedence = 0 if name.endswith("_day") else 3  # "half a day" is not "a day"
        found.append((precedence, _NAMED[name], Span(*match.span())))
    for *_, span in found:
        typed.take(span)
    return (min(found, key=lambda x: x[0])[1], [span for *_, span in found]) if found else None


def _counted(match: re.Match[str]) -> Length | None:
    unit, text = next(x for x in _MINUTES if match[x]), match["number"]
    if text[0] in "0123456789":
        number = float(text.replace(",", "."))
    else:
        number = next(value for value, words in _NUMBERS.items() if words.fullmatch(text))
        is_by_chance = text.isascii() and not match["gap"] and len(match[0]) < _SHORTEST_JOINED
        if is_by_chance or (unit == "nights" and text in ("a", "un", "una", "une", "uma")):
            return None  # "a night tour"
    if not number:
        return None
    size, nights = _MINUTES[unit], unit == "nights"
    minutes = (number + nights) * size
    text = counted(number, "week") if unit == "weeks" else duration_text(round(minutes))
    if match["low"] and 0 < (low := (int(match["low"]) + nights) * size) < minutes:
        return Length(f"{duration_text(low)} to {text}", low - 1, minutes)
    if match["most"] or match["most_after"]:
        return Length(f"Up to {text}", 0, minutes)
    if match["least"] or match["least_after"]:
        return Length(f"At least {text}", minutes - 1, math.inf)
    if minutes < DAY:
        return Length(f"About {text}", minutes / _LEEWAY - 20, minutes * _LEEWAY, minutes)
    days = math.ceil(minutes / DAY)
    if days == 1:
        return _NAMED["day"]
    off = 0 if days <= _EXACT_DAYS else max(1, days // 5)
    label = f"About {text}" if off else text
    return Length(label, (days - off - 1) * DAY, (days + off) * DAY, days * DAY)
