"""Read how long a tour lasts: "2h30", "half day", "3 días / 2 noches", "2泊3日"."""

import re
import unicodedata
from functools import cache, lru_cache

from classifier.tours.words import UNSPACED, kinds_in, read_kinds, word_lists
from travelsite.core.text import fold_words

DAY = 24 * 60
FULL_DAY = 8 * 60  # a day out, with no night in it
HALF_DAY = 4 * 60
SHORTEST, LONGEST = 10, 120 * DAY

_UNIT_MINUTES = {"minutes": 1, "hours": 60, "days": DAY, "nights": DAY, "weeks": 7 * DAY}
_SHORT_LINE = 45
_WORDS_ONLY = 28  # characters in a line such as "Duration: half a day"
_SHORTEST_UNLABELLED = 45  # minutes; less is more often the ride to the start
_DAYS_LEAD = 12  # characters
_CLAUSE_END = re.compile(r"[,;] | [|·•–—-] ")
_STEP = re.compile(r"[^\W\d]{3,6} \d\d?(?: ?[:.]|$)")
_AMOUNT = re.compile(
    r"(?<![\d:.,/月第])(\d{1,3}(?:[.,]\d{1,2}|½| 1/2)?)"
    r"(?: ?(?:[-–~〜]|to|a|à|bis) ?\d{1,3}(?:[.,]\d)?)?\+?[ -]{0,3}([^\W\d_]{1,12})"
    r"(?:\.? ?([0-5]\d)(?!\d) ?([^\W\d_]{0,8}))?"
)
_DAYS_AND_NIGHTS = re.compile(r"\b(\d\d?) ?d ?[/&-]? ?\d\d? ?n\b|\b\d\d? ?n ?[/&-]? ?(\d\d?) ?d\b")
_CLOCK = re.compile(r"\dh\d{0,2} ?(?:[-–]|à|a|às|as) ?\d\d?h|\b0\dh|24 ?/ ?7|24h? ?/ ?24")
_ISO = re.compile(
    r"P(?:(\d{1,3})W)?(?:(\d{1,3})D)?(?:T(?:(\d{1,4}(?:\.\d+)?)H)?(?:(\d{1,5})M)?(?:\d+S)?)?"
)
_UNSPACED_NUMBER = re.compile("(?<![一二三四五六七八九十第])[二三四五六七八九十](?=[日天泊晚])")
_DIGIT = re.compile("[0-9０-９]")


@cache
def _units() -> dict[str, str]:
    lists = word_lists()
    return {
        fold_words(word): unit for unit in _UNIT_MINUTES for words in lists[unit] for word in words
    }


@cache
def _numbers() -> dict[str, str]:
    return {word: str(n) for words in word_lists()["numbers"] for n, word in enumerate(words, 1)}


def duration_in_name(name: str) -> int | None:
    """Names also spell their numbers: "Three Night Kruger Safari"."""
    numbers = _numbers()
    words = " ".join([numbers.get(word, word) for word in name.lower().replace("-", " - ").split()])
    return parse_duration(_UNSPACED_NUMBER.sub(lambda match: numbers[match[0]], words))


def parse_duration(phrase: str) -> int | None:
    """Minutes, from a short phrase. Of a range, the lower end."""
    minutes = _counted(phrase.lower()) if _DIGIT.search(phrase) else None
    if minutes is None:
        kinds = kinds_in(phrase)
        return HALF_DAY if "half_day" in kinds else FULL_DAY if "full_day" in kinds else None
    return _bounded(minutes)


def iso_duration(text: str) -> int | None:
    if not (match := _ISO.fullmatch(text)):
        return parse_duration(text[:_SHORT_LINE])
    weeks, days, hours, minutes = (float(part or 0) for part in match.groups())
    return _bounded(_whole_days(7 * weeks + days) + 60 * hours + minutes)


def find_duration(lines: list[str], alone: bool = False) -> int | None:
    """The duration that some lines state: after a label, or else on a short line of its own.

    With `alone`, unlabelled ones count only if they agree: a page also times its steps.
    """
    unlabelled: list[int] = []
    # One look at all the lines without a digit spares a look at each.
    wordy = [line for line in lines if len(line) <= _WORDS_ONLY]
    has_words = not read_kinds("\n".join(wordy)).isdisjoint(("half_day", "full_day"))
    longest_wordy = _WORDS_ONLY if has_words else 0
    for n, line in enumerate(lines):
        if len(line) > 2 * _SHORT_LINE or (len(line) > longest_wordy and not _DIGIT.search(line)):
            continue
        minutes, clause = _stated(line)
        if not minutes:
            continue
        if "duration_label" in kinds_in(line) | kinds_in(lines[n - 1][:_WORDS_ONLY] if n else ""):
            return minutes
        # "Download link 30 days" is no duration: days with no label come first in their clause.
        is_afterthought = minutes > DAY and not _DIGIT.search(clause, 0, _DAYS_LEAD)
        if minutes >= _SHORTEST_UNLABELLED and len(clause) <= _SHORT_LINE and not is_afterthought:
            unlabelled.append(minutes)
    return unlabelled[0] if unlabelled and not (alone and len(set(unlabelled)) > 1) else None


@lru_cache(maxsize=4096)
def _stated(line: str) -> tuple[int | None, str]:
    """A duration and its clause: the "from" in "3 hours, from $40" is about something else."""
    if not (minutes := parse_duration(line)):
        return None, line
    clause = _CLAUSE_END.split(line, 1)[0]
    if clause == line or parse_duration(clause) != minutes:
        clause = line
    kinds = kinds_in(clause)
    is_other = "not_duration" in kinds or ("day_label" in kinds and _STEP.match(line))
    return None if is_other else minutes, clause


def _counted(phrase: str) -> float | None:
    if not phrase.isascii():
        phrase = unicodedata.normalize("NFKC", phrase.replace("½", " 1/2")).replace("  ", " ")
    if not _AMOUNT.search(phrase) or _CLOCK.search(phrase):
        return None
    if short := _DAYS_AND_NIGHTS.search(phrase):
        return _whole_days(int(short[1] or short[2]))
    amounts: dict[str, float] = {}
    position = 0
    while match := _AMOUNT.search(phrase, position):
        position = match.end(2)
        if not (unit := _unit(match[2])):
            continue
        amount = float(match[1].replace(",", ".").replace(" 1/2", ".5"))
        if unit == "hours" and match[3] and (match[4] in ("", "m") or _unit(match[4]) == "minutes"):
            amount += int(match[3]) / 60
        elif match[2].startswith("時間半"):
            amount += 0.5
        amounts.setdefault(unit, amount)
    return _in_minutes(amounts)


def _unit(word: str) -> str | None:
    units = _units()
    if not UNSPACED.match(word):
        return units.get(word) or units.get(fold_words(word))
    return next((units[word[:size]] for size in (3, 2, 1) if word[:size] in units), None)


def _in_minutes(amounts: dict[str, float]) -> float | None:
    if amounts.get("days", 0) > 1 or ("days" in amounts and "hours" not in amounts):
        return _whole_days(amounts["days"])
    if "nights" in amounts:
        return (amounts["nights"] + 1) * DAY
    if amounts.get("hours") in (24, 48, 72):  # nearly always a notice period or opening hours
        return None
    unit = next((unit for unit in ("weeks", "hours", "minutes") if unit in amounts), None)
    return amounts[unit] * _UNIT_MINUTES[unit] if unit else None


def _whole_days(days: float) -> float:
    return days * (FULL_DAY if days <= 1 else DAY)


def _bounded(minutes: float) -> int | None:
    return round(minutes) if SHORTEST <= minutes <= LONGEST else None
