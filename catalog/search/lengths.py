"""Find how long a tour should last in what a traveller typed: "half day", "3-day", "day trip"."""

import re
from typing import NamedTuple

from catalog.search.criteria import BANDS, DAY

_DAYS = re.compile(r"\b(?:(half|full|[1-9][0-9]?) days?|day)\b")
_PARTS_OF_A_DAY = {None: (0, DAY), "half": BANDS["half-day"], "full": BANDS["day"]}


class Length(NamedTuple):
    words: list[str]  # that state it
    above: float  # minutes
    up_to: float


def find_length(words: list[str]) -> Length | None:
    if not (found := _DAYS.search(" ".join(words))):
        return None
    amount = found[1]
    minutes = _PARTS_OF_A_DAY.get(amount) or ((int(amount) - 1) * DAY, int(amount) * DAY)
    return Length(found[0].split(), *minutes)
