"""Find every length of time in a text: "2h30", "half day", "3 días / 2 noches", "9:00-17:00"."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

import ahocorasick

from classifier.tours.fields.cues import KNOWLEDGE, cues_in
from classifier.tours.lexicon import entries
from travelsite.core.text import UNSPACED, fold

HOUR = 60
DAY = 24 * HOUR
FULL_DAY = 8 * HOUR  # a day out, with no night in it
SHORTEST, LONGEST = 10, 120 * DAY

_UNITS = {"minutes": 1, "hours": HOUR, "days": DAY, "nights": DAY, "weeks": 7 * DAY}
_PHRASES = {
    "half_hour": (30, "minutes"),
    "hour_and_a_half": (90, "minutes"),
    "half_day": (FULL_DAY / 2, "day_part"),
    "full_day": (FULL_DAY, "day_part"),
    "day_trip": (FULL_DAY, "day_trip"),
}
_COUNT = r"(?:\d{1,2} ?[¼½¾]|(?:\d[ -])?[13]/[24]|[¼½¾]|\d\d?:[0-5]\d|\d{1,3}(?:[.,]\d\d?)?)"
_FRACTION = re.compile(r"(\d*?)[ -]?(?:([¼½¾])|(\d)/(\d))")
# 4D3N, 3J/2N, and 3H2M for Indonesian "hari" and "malam".
_INITIALS = re.compile(r"(\d\d?) ?([dnjhtg]) ?[/&,+-]? ?(\d\d?) ?(?!\2)[dnjmtg](?![a-z])")
_PAST_THE_HOUR = re.compile(r" ?([0-5]\d)(?: ?(?:m|mn|mins?)\b|(?![\d:.,]\d|\d| ?[a-z]{0,2}[$€%]))")
_TIME = r"(\d\d?)(?:[:.h時]([0-5]\d)|(h|時))? ?(?:([ap])\.? ?m\b\.?|(uhr|hr?s?)\b)?"
_BARE = re.compile(r"(\d\d?(?::[0-5]\d|[.,]\d)?)(?::00)?$", re.MULTILINE)
_ORDINAL_OR_DATE = re.compile(r"(?:[月월第]|(?<![a-z])day) ?$")
_ISO = re.compile(
    "P(?:{0}Y)?(?:{0}M)?(?:{0}W)?(?:{0}D)?(?:T(?:{0}H)?(?:{0}M)?(?:{0}S)?)?".format(
        r"(\d{1,9}(?:[.,]\d{1,9})?)"
    )
)
_ISO_AS_DATE = re.compile(r"P(\d{4})-?(\d\d)-?()(\d\d)T(\d\d):?(\d\d):?(\d\d)")


class Length(NamedTuple):
    start: int
    end: int
    minutes: int  # of a range, the lower end
    # A key of _UNITS, or "days_and_nights", "day_part", "day_trip", "clock" (from one time to
    # another), "time_of_day" (a length only under a label) or "itinerary".
    form: str
    is_range: bool = False
    is_spelled: bool = False
    may_be_time_of_day: bool = False  # "14h30", "18 horas"


class _Term(NamedTuple):
    start: int
    end: int
    number: float
    unit: str
    is_range: bool = False
    is_spelled: bool = False


class _Plain(dict[int, str]):
    """Folds letters and digits one for one, so that offsets hold."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        folded = (
            fold(character) if character.isalpha() else unicodedata.normalize("NFKC", character)
        )
        if unicodedata.category(character) == "Pd" or character in "~～":
            folded = "-"
        return self.setdefault(code, folded if len(folded) == 1 else character)


_PLAIN = _Plain()
_NOT_PLAIN = re.compile("[^\0-}][^\na-z]*")


class _Grammar:
    def __init__(self) -> None:
        languages = tomllib.loads((KNOWLEDGE / "lengths.toml").read_text("utf-8").translate(_PLAIN))
        tables = [{key: entries(words) for key, words in x.items()} for x in languages.values()]

        def any_of(*keys: str) -> str:
            words = {word for table in tables for key in keys for word in table.get(key, ())}
            ends = {word: "" if UNSPACED.match(word) else r"(?![^\W\d])" for word in words}
            return "|".join(re.escape(x) + ends[x] for x in sorted(words, key=len, reverse=True))

        self.units = {word: unit for x in tables for unit in _UNITS for word in x.get(unit, ())}
        to = rf" ?(?:-|{any_of('to')}) ?"
        self.half = re.compile(rf" ?(?:{any_of('and_a_half')})")
        self.to = re.compile(rf"\.?{to}")
        self.plus = re.compile(rf"\.?[ ,/&+|·•(\n-]*(?:{any_of('and')})? ?")
        self.counted = re.compile(
            rf"({_COUNT})(?:(?:, \d\d?){{0,2}}(?:{to}|/| & | and )({_COUNT}))?"
            rf"\+?({self.half.pattern})?(?:-?х)?"
            rf"[ -]{{0,3}}(\n)?(?:full (?=\w+s\b))?({any_of(*_UNITS)})(?![目차])"
        )
        self.clock = re.compile(rf"{_TIME}{to}{_TIME}(?![\d/])")
        self.spelled = ahocorasick.Automaton()
        for table in tables:
            for words, meaning in _spellings(table):
                for phrase in {words.replace(" ", gap, n) for gap in " -" for n in (1, -1)} | {
                    words.replace(" ", "")
                }:
                    self.spelled.add_word(phrase, (len(phrase), *meaning))
        self.spelled.make_automaton()


def _spellings(table: dict[str, list[str]]) -> Iterator[tuple[str, tuple[float, str]]]:
    for key, meaning in _PHRASES.items():
        yield from ((phrase, meaning) for phrase in table.get(key, ()))
    numbers = [
        (form, int(stated or n))
        for n, (forms, _, stated) in enumerate(
            (x.partition("=") for x in table.get("numbers", ())), 1
        )
        for form in forms.split("|")
    ]
    counts: list[tuple[str, float]] = [*numbers]
    for (form, number), half in product(numbers, table.get("and_a_half", ())):
        counts += [(f"{form} {half}", number + 0.5), (form + half, number + 0.5)]
    for ((low, number), (high, _)), to in product(pairwise(numbers), table.get("to", ())[:2]):
        counts.append((f"{low} {to} {high}", number))
    for (count, value), unit in product(counts, _UNITS):
        words = (word for word in table.get(unit, ()) if len(word) > 2 or UNSPACED.match(word))
        yield from ((f"{count} {word}", (value, unit)) for word in words)


_grammar = cache(_Grammar)
_NUMBER_START = re.compile(r"[\d¼½¾](?:(?<![\d.,/$€£].)(?<!\d:.)|(?<=[^\d\s][.,/].))")


def find_lengths(text: str) -> list[Length]:
    """In the order of the text. Whether one is a tour's duration is for the scorer to say."""
    plain = _NOT_PLAIN.sub(lambda found: found[0].translate(_PLAIN), text).lower()
    terms: list[_Term] = []
    for term in sorted([*_counted(plain), *_spelled(plain)], key=lambda x: (x.start, -x.end)):
        if terms and term.start < terms[-1].end:
            continue
        if half := term.unit in _UNITS and _grammar().half.match(plain, term.end):
            term = term._replace(end=half.end(), number=term.number + 0.5)
        if terms and (joined := _joined(terms[-1], term, plain)):
            terms[-1] = joined
        else:
            terms.append(term)
    lengths = (_length(term, plain) for term in terms)
    return [length for length in lengths if SHORTEST <= length.minutes <= LONGEST]


def iso_minutes(text: str) -> int | None:
    """From an ISO 8601 duration, or from the words that sites put in its place."""
    code = text.strip().upper()
    if not (match := _ISO.fullmatch(code) or _ISO_AS_DATE.fullmatch(code)):
        return next((length.minutes for length in find_lengths(text[:80])), None)
    years, months, weeks, days, hours, minutes, seconds = (
        float((part or "0").replace(",", ".")) for part in match.groups()
    )
    days += 365 * years + 30 * months + 7 * weeks
    time = HOUR * hours + minutes + seconds / 60
    total = days * DAY + time if time else _days(days)
    return round(total) if SHORTEST <= total <= LONGEST else None


def _counted(plain: str) -> Iterator[_Term]:
    grammar = _grammar()
    for digit in _NUMBER_START.finditer(plain):
        start = digit.start()
        if (pair := _INITIALS.match(plain, start)) and abs(int(pair[1]) - int(pair[3])) <= 1:
            yield _Term(start, pair.end(), max(int(pair[1]), int(pair[3])), "days_and_nights")
        elif (clock := grammar.clock.match(plain, start)) and (span := _time_between(clock)):
            yield _Term(start, clock.end(), span, "clock")
        elif match := grammar.counted.match(plain, start):
            low, high, half, line_break, word = match.groups()
            if line_break and plain[start - 1 : start].strip("\n"):
                continue  # a number may stand above its unit only on a line of its own
            unit, end = grammar.units[word], match.end()
            if unit == "days" and plain.startswith(f" {low} ", end):
                continue  # a numbered step: "6 Day 6"
            if unit == "days" and _ORDINAL_OR_DATE.search(plain, max(0, start - 4), start):
                continue
            number = _number(low) + 0.5 * bool(half)
            is_last = unit == "hours" and plain[end + 3 : end + 4] in ("", "\n")
            if (word == "h" or is_last) and (past := _PAST_THE_HOUR.match(plain, end)):
                number, end = number + int(past[1]) / HOUR, past.end()
            yield _Term(start, end, number, unit, is_range=bool(high))
        elif bare := _BARE.match(plain, start):
            yield from _labelled(
                bare, plain[max(0, start - 20) : start].rstrip("\n").rpartition("\n")[2]
            )


def _labelled(bare: re.Match[str], label: str) -> Iterator[_Term]:
    """A number whose unit comes before it, or goes without saying: "Days: 7", "Duration: 2:30"."""
    word = label.rstrip(" :)").rpartition(" ")[2].lstrip("(")
    if ":" in bare[1] and "duration" in cues_in(label.replace("time", "")):
        yield _Term(*bare.span(), _number(bare[1]), "hours")
    elif (
        ":" not in bare[1]
        and label.endswith(": ")
        and word[-1:] == "s"
        and word in _grammar().units
    ):
        yield _Term(*bare.span(), _number(bare[1]), _grammar().units[word])


def _spelled(plain: str) -> Iterator[_Term]:
    for last, (size, number, unit) in _grammar().spelled.iter(plain):
        start, end = last + 1 - size, last + 1
        before, after = plain[start - 1 : start], plain[end : end + 1]
        if UNSPACED.match(plain, start):
            is_whole = before not in ("第", "月") and after != "目"
        else:
            is_whole = not (before.isalpha() or after.isalpha())
        if is_whole:
            yield _Term(start, end, number, unit, is_spelled=True)


def _number(written: str) -> float:
    if fraction := _FRACTION.fullmatch(written):
        whole, sign, above, below = fraction.groups()
        return int(whole or 0) + (unicodedata.numeric(sign) if sign else int(above) / int(below))
    hours, _, minutes = written.partition(":")
    return float(hours.replace(",", ".")) + int(minutes or 0) / HOUR


def _time_between(clock: re.Match[str]) -> int | None:
    """The minutes from one time of day to another. "2h-3h" and "1.30-2.30" are none."""
    first, second = clock.groups()[:5], clock.groups()[5:]
    start, end = (int(time[0]) * HOUR + int(time[1] or 0) for time in (first, second))
    if second[3]:
        start = start % (12 * HOUR) + 12 * HOUR * ((first[3] or second[3]) == "p")
        end = end % (12 * HOUR) + 12 * HOUR * (second[3] == "p")
        end += DAY if (first[3], second[3]) == ("p", "a") else 0
        start -= 12 * HOUR if start > end and not first[3] else 0
    elif second[4] != "uhr" and not (any(first[1:3]) and any(second[1:3]) and end > 9 * HOUR):
        return None
    return end - start if 0 <= start < end < start + DAY and start < DAY else None


def _joined(first: _Term, second: _Term, plain: str) -> _Term | None:
    """One length of two terms: "3 days / 2 nights", "1 hour 45 minutes", "90 min to 2 hours"."""
    units, both = (first.unit, second.unit), first._replace(end=second.end)
    if not set(units) <= _UNITS.keys():
        return None
    if _grammar().plus.fullmatch(plain, first.end, second.start):
        if set(units) == {"days", "nights"}:
            days = first.number if first.unit == "days" else second.number
            return both._replace(number=days, unit="days_and_nights")
        if units == ("hours", "minutes") and second.number < HOUR:
            return both._replace(number=first.number + second.number / HOUR)
    is_rising = first.number * _UNITS[first.unit] < second.number * _UNITS[second.unit]
    if is_rising and _grammar().to.fullmatch(plain, first.end, second.start):
        return both._replace(is_range=True)
    return None


def _length(term: _Term, plain: str) -> Length:
    if term.unit in ("days", "days_and_nights"):
        minutes = _days(term.number)
    else:
        minutes = (term.number + (term.unit == "nights")) * _UNITS.get(term.unit, 1)
    written = plain[term.start : term.end]
    is_hour_of_day = term.unit == "hours" and 6 <= term.number < 24 and "our" not in written
    may_be_time = is_hour_of_day and not (term.is_range or term.is_spelled)
    is_clock = may_be_time and (":" in written or (term.number > 9 and written[-1].isdigit()))
    return Length(
        *term[:2], round(minutes), "time_of_day" if is_clock else term.unit, *term[4:], may_be_time
    )


def _days(days: float) -> float:
    return days * (FULL_DAY if days <= 1 else DAY)
