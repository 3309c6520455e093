"""What a tour may cost: "under 100 euros", "$50-80", "1万円以下"."""

import math
import re
from dataclasses import dataclass
from functools import cache

from catalog.formats import price_text
from catalog.money import rates
from catalog.search.typed_text import Span, TypedText
from catalog.search.vocabulary import CHEAP, KNOWN, WORD_END, WORD_START, pattern_of

_LEAST_BARE_AMOUNT = 20  # "kids under 10" names no price
_FACTORS = {"k": 1000, "千": 1000, "万": 10_000, "萬": 10_000, "만": 10_000, "тыс": 1000}
_AMOUNT = (
    r"(?:[0-9]{1,3}(?:[., ][0-9]{3}){1,3}|[0-9]{1,10})(?:[.,][0-9]{1,2})?(?![0-9])"
    rf"(?: ?(?:{'|'.join(_FACTORS)}){WORD_END})?"
)
_PARTS = re.compile(r"([0-9., ]+?)(?:[.,]([0-9]{1,2}))? ?([^0-9., ]*)")
_PHRASES = {name: pattern_of(text) for name, text in KNOWN["phrases"].items()}


@dataclass(frozen=True)
class Budget:
    least: float = 0
    most: float = math.inf
    currency: str = ""  # if none is named, each tour's own

    @property
    def has_limit(self) -> bool:
        return self != Budget()

    @property
    def label(self) -> str:
        least, most = (price_text(x, self.currency) for x in (self.least, self.most))
        if self.most == math.inf:
            return f"From {least}" if self.least else "Lower prices first"
        return f"{least} to {most}" if self.least else f"Up to {most}"


def take_budget(typed: TypedText) -> tuple[Budget, list[Span]] | None:
    stated = [(x, Span(*y.span())) for y in _pattern().finditer(typed.signed) if (x := _budget(y))]
    stated += [(Budget(), token.span) for token in typed.telling_words() if token.text in CHEAP]
    for _, span in stated:
        typed.take(span)
    return (stated[0][0], [span for _, span in stated]) if stated else None


def _budget(match: re.Match[str]) -> Budget | None:
    is_least = bool(match["least"] or match["least_after"])
    is_bounded = is_least or match["most"] or match["most_after"] or match["between"]
    before = match["before"] or ""
    sign = match["after"] or (before if is_bounded or not before.isalpha() else "")  # "try 2"
    amount = _amount(match["amount"])
    if not sign and (not is_bounded or amount < _LEAST_BARE_AMOUNT or match["counted"]):
        return None
    currency = next((x for x, signs in _currencies().items() if signs.fullmatch(sign)), "")
    if match["low"] and (low := _amount(match["low"])) < amount:
        return Budget(low, amount, currency)
    return Budget(amount, math.inf, currency) if is_least else Budget(0, amount, currency)


def _amount(text: str) -> float:
    [(whole, decimals, factor)] = [x.groups() for x in [_PARTS.fullmatch(text)] if x]
    return float(f"{re.sub('[., ]', '', whole)}.{decimals or 0}") * _FACTORS.get(factor, 1)


@cache
def _signs() -> dict[str, str]:
    named = KNOWN["currencies"]
    return {code: f"{code},{named.get(code, code)}" for code in {*rates(), *named}}


@cache
def _currencies() -> dict[str, re.Pattern[str]]:
    return {code: re.compile(pattern_of(signs)) for code, signs in _signs().items()}


@cache
def _pattern() -> re.Pattern[str]:
    sign = pattern_of(*_signs().values())
    return re.compile(
        f"{WORD_START}(?:(?P<most>{_PHRASES['at_most']}) ?|(?P<least>{_PHRASES['at_least']}) ?"
        f"|(?P<between>{_PHRASES['between']}) )?(?:(?P<before>{sign}) ?)?"
        f"(?:(?P<low>{_AMOUNT}) ?{sign}? ?{_PHRASES['to']} ?{sign}? ?)?(?P<amount>{_AMOUNT})"
        f"(?: ?(?P<after>{sign}){WORD_END}|[ -]?(?P<counted>{_PHRASES['counted']}){WORD_END})?"
        f"(?: ?(?:(?P<most_after>{_PHRASES['at_most_after']})"
        f"|(?P<least_after>{_PHRASES['at_least_after']})){WORD_END})?"
    )
