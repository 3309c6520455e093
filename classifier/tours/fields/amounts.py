"""Find every amount of money in a text: "€1.250,00", "12€50", "95 тыс. руб.", "1万5000円"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from babel.numbers import get_currency_precision

from classifier.tours.fields.currencies import MULTIPLIERS, is_sign, plain_currency
from travelsite.core.text import UNSPACED

_SYMBOLS = "$€£¥￥＄₡₾₪₹₩₸₦₱₽฿₺₴₫৳֏₼₭₮₲₨﷼"
_DIGITS = r"\d{1,3}(?:[ \xa0\u2009\u202f'’]\d{3}){1,3}(?!\d)(?:[.,]\d\d?)?|\d+(?:[.,，٬٫]\d+)*"
_TIMES = "|".join(x if UNSPACED.match(x) else rf"{x}(?![^\W\d])\.?" for x in MULTIPLIERS)
# In Japanese, Chinese and Korean a number goes on after its ten thousands.
_NUMBER = re.compile(
    rf"({_DIGITS})(?: ?((?i:{_TIMES})|(?<! )M\b)(?:(?<=[万萬만]) ?({_DIGITS})([千천])?)?)?",
)
_DIGIT = re.compile(r"\d")
_SIGN = rf"[A-Za-z]* ?[{_SYMBOLS}](?:[A-Z]{{1,3}}\b)?|\b[Ss]/|[^\W\d_][.\"״][^\W\d_]\b|:-|[^\W\d_]+"
_BEFORE = re.compile(rf"({_SIGN})[.:]?\s?\.?$")
_AFTER = re.compile(rf"(?:[.,][-–]{{1,2}}|/[-=]|\*|\+)?\s?(?:de )?\(?({_SIGN})")
_CENTS = re.compile(r"(?<=\d€)\d\d(?![\d€]|[.,]\d)")
_RANGE = re.compile(r"\+? ?(?:[-–—~〜～]|to|a|à|bis|до|tot|til|ile) ?", re.IGNORECASE)
_BETWEEN = re.compile(r"\b(?:between|entre|zwischen|tussen|[tf]ra) $", re.IGNORECASE)
_AND = re.compile(" (?:and|y|et?|und|en) ")
_DECIMALS = re.compile(r"[.,٫](\d\d?)$")
_THOUSANDTHS = re.compile(r"[.,٫](\d{3})$")
_GROUPED = re.compile(r"\d+|\d{1,3}(?:\D\d{2,3})*\D\d{3}")
_SIGN_LENGTH = 14
_WIDEST_RANGE = 5  # in "2 - 140 €" the 2 is something else


class Amount(NamedTuple):
    start: int  # with its sign
    end: int
    value: float
    sign: str  # as written; `currencies.settle` says what it means on a site
    is_upper: bool = False  # the upper end of a range


def find_amounts(text: str, country: str | None = None) -> list[Amount]:
    """In the order of the text. With a country, its local signs count too, such as "R"."""
    amounts: list[Amount] = []
    taken = 0  # a sign serves one amount: the 2 in "40 € 2 hours" is not money
    bare = None  # the last number, if it had no sign
    position = 0
    while (digit := _DIGIT.search(text, max(position, taken))) and (
        number := _NUMBER.match(text, digit.start())
    ):
        position = number.end()
        if not (amount := _amount(text, number, taken, country)):
            bare = number
            continue
        if bare and _is_range(text, bare.start(), bare.end(), amount.start):
            low = _value(bare, amount.sign, country, bare[2] or number[2]) or 0
            if low < amount.value <= low * _WIDEST_RANGE:
                amounts.append(Amount(bare.start(), bare.end(), low, amount.sign))
        is_range = amounts and _is_range(text, *amounts[-1][:2], amount.start)
        # "$40 - $60 USD" names the currency of both.
        if is_range and amounts[-1].sign in (amount.sign, text[amount.start]):
            amounts[-1] = amounts[-1]._replace(sign=amount.sign)
            amount = amount._replace(is_upper=amount.value > amounts[-1].value)
        amounts.append(amount)
        taken, bare = amount.end, None
    return amounts


def parse_number(digits: str, currency: str | None = None) -> float | None:
    """Both "1.250,00" and "1,250.00" are 1250. Only dinars and the like have three decimals."""
    decimals = _DECIMALS.search(digits)
    if currency and get_currency_precision(currency) == 3 and (fils := _THOUSANDTHS.search(digits)):
        # "1,250" is a long trip's price, but no trip costs 45,000 dinars.
        decimals = fils if fils.start() > 1 or (fils[0][0] == "." and digits[0] != "1") else None
    whole = digits[: decimals.start()] if decimals else digits
    if len(whole) > 15 or not _GROUPED.fullmatch(whole):
        return None
    return float(f"{''.join(filter(str.isdigit, whole))}.{decimals[1] if decimals else 0}")


def sign_in(label: str, country: str | None) -> str:
    """The currency that a label such as "Price (EUR)" gives to bare numbers."""
    found = (_sign(word, country, is_leading=True) for word in re.findall(_SIGN, label))
    return next((sign for sign in found if len(sign) > 2 or sign in tuple(_SYMBOLS)), "")


def _is_range(text: str, start: int, end: int, second: int) -> bool:
    is_between = _AND.fullmatch(text, end, second) and _BETWEEN.search(
        text, max(0, start - 10), start
    )
    return bool(is_between or _RANGE.fullmatch(text, end, second))


def _amount(text: str, number: re.Match[str], taken: int, country: str | None) -> Amount | None:
    start, end = number.span()
    before = _BEFORE.search(text, max(taken, start - _SIGN_LENGTH), start)
    after = _AFTER.match(text, end, end + _SIGN_LENGTH)
    leading = _sign(before[1], country, is_leading=True) if before else ""
    trailing = _sign(after[1], country, is_leading=False) if after else ""
    if before and leading and "\n" in before[0] and (trailing or leading.islower()):
        leading = ""
    cents = _CENTS.match(text, end + 1) if trailing == "€" else None
    if after and trailing and not cents:
        follows = text[after.end() : after.end() + 2]
        may_be_count = len(number[0]) == 1 and trailing != "€" and "\n" not in follows
        is_next_ones = follows[:1].isdigit() or (
            bool(leading or may_be_count or "\n" in after[0]) and follows.strip(" .")[:1].isdigit()
        )
        # In "$40 USD" the code settles the sign; in "$40 €35" it belongs to the next amount.
        if is_next_ones or (leading and plain_currency(leading, country)):
            trailing = ""
    if not (sign := trailing or leading):
        return None
    if (value := _value(number, sign, country, number[2])) is None:
        return None
    if before and leading:
        is_whole = before[1].replace(" ", "").startswith(leading)
        start = (
            before.start() + (text[before.start()] == " ")
            if is_whole
            else before.end(1) - len(leading)
        )
    if cents:
        return Amount(start, cents.end(), value + int(cents[0]) / 100, sign)
    return Amount(start, after.start(1) + len(sign) if after and trailing else end, value, sign)


def _value(
    number: re.Match[str], sign: str, country: str | None, times: str | None
) -> float | None:
    value = parse_number(number[1], plain_currency(sign, country))
    if value is None or not times:
        return value
    rest = (parse_number(number[3] or "0") or 0) * (1000 if number[4] else 1)
    factor = 1_000_000 if times == "M" else MULTIPLIERS.get(times.lower().rstrip("."), 1)
    return round(value * factor + rest, 2)


@lru_cache(maxsize=8192)
def _sign(letters: str, country: str | None, *, is_leading: bool) -> str:
    """The currency sign in the letters before or after a number, if there is one."""
    letters = letters.replace("￥", "¥").replace("＄", "$")
    signs = (part for part in _parts(letters, is_leading) if is_sign(part, country))
    # A lone letter counts only where it is usual: "R490", "490 р".
    return next((x for x in signs if x.isupper() == is_leading or not _is_letter(x)), "")


def _parts(letters: str, is_leading: bool) -> Iterator[str]:
    yield letters.replace(" ", "")
    if symbol := next((x for x in letters if x in _SYMBOLS), None):
        prefix, _, suffix = letters.partition(symbol)
        yield from (prefix.strip(), suffix, symbol if is_leading or not prefix.strip() else "")
    elif UNSPACED.search(letters):
        yield from (letters[-n:] if is_leading else letters[:n] for n in (3, 2, 1))


def _is_letter(sign: str) -> bool:
    return len(sign) == 1 and sign.lower() != sign.upper()
