"""The numbered days of an itinerary: "Day 1", "Days 3-4", "2º dia", "第3天"."""

import re
from typing import NamedTuple

from classifier.tours.fields.cues import cues_in

_STEP = re.compile(
    r"^\W{0,3}(?:(?:\d\d? )?([^\W\d_]{3,6})[ \n-]{0,3}(\d\d?)"
    r"(?: ?(?:[-–&,/+y]|to|and) ?(?:\1 ?)?(\d\d?)(?![:.]?\d| ?(?:h|hrs?|hours?|km)\b))?"
    r"|(\d\d?)(?:st|nd|rd|th|er|e|ème|[º°.]|-?й)? ?([^\W\d_]{3,6})(?= ?[:.–—-]|$)"
    r"|第 ?(\d\d?) ?[天日]|(\d\d?) ?(?:日目|일차))(?!\d)",
    re.MULTILINE | re.IGNORECASE,
)
_LONGEST_STAY = 3  # days that an itinerary may pass over
_BADGE = re.compile(r"\W*(\d+) ")
_PLURALS = ("s", "S")


class Step(NamedTuple):
    start: int
    end: int  # of "Day 1"
    first: int
    last: int  # 4 in "Days 3-4"


def find_steps(text: str) -> list[Step]:
    steps = []
    for found in _STEP.finditer(text):
        before, first, last, ordinal, after, *unspaced = found.groups()
        word = before or after
        if _is_count(found[0], first, text[found.end() : found.end() + 1]):
            continue
        if not word or ("step" in cues_in(word) and not (after or "").endswith(_PLURALS)):
            number = int(first or ordinal or unspaced[0] or unspaced[1])
            steps.append(Step(*found.span(), number, max(number, int(last or 0))))
    return steps


def _is_count(written: str, number: str | None, following: str) -> bool:
    """Not "2 Day 1 Night", nor "Day" above "4 persons"; but a badge may repeat the number."""
    badge = _BADGE.match(written)
    if number and badge and int(badge[1]) != int(number):
        return True
    return "\n" in written.strip() and following == " "


def first_run(steps: list[Step]) -> list[Step]:
    """From the first day on, for as long as the days follow each other. Needs two."""
    run: list[Step] = []
    for step in steps:
        if 0 < step.first - run[-1].last <= _LONGEST_STAY if run else step.first == 1:
            run.append(step)
        elif step.first == 1 and len(run) > 1:
            break
        elif step.first == 1:
            run = [step]
    return run if len(run) > 1 else []
