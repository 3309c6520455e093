"""Find the amounts of money in a text."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from classifier.tours.currencies import SiteCurrencies, is_plausible, is_sign, plain_currency
from classifier.tours.words import UNSPACED, kinds_in

_MAX_NUMBERS = 1500
_MAX_TEXT = 60_000

_NUMBER = re.compile(
    r"[0-9０-９](?:\d{0,2}(?:[ \xa0\u202f'’]\d{3}){1,3}(?![\d])(?:[.,]\d\d?)?|\d*(?:[.,]\d+)*)"
)
_MULTIPLIERS = {"k": 1e3, "rb": 1e3, "ribu": 1e3, "mil": 1e3, "万": 1e4, "jt": 1e6, "juta": 1e6}
_SYMBOLS = "$€£¥￥₡₾₪₹₩₸₦₱₽฿₺₴₫৳֏"
# Matched on the reversed text, so that it is anchored at the number.
_SIGN_BEFORE = re.compile(
    rf"\s?\.?\s?([{_SYMBOLS}]\s?[A-Z]{{1,3}}\b|[{_SYMBOLS}]|/[Ss]\b|[^\W\d_]+(?:\$[Uu])?)"
)
_SIGN_AFTER = re.compile(
    rf"(?:[.,]-|/-)?\s?(万|[kK](?= )|)\s?([{_SYMBOLS}](?:US\b|USD)?|[^\W\d_]+\$?)"
)
_RANGE_START = re.compile(r"(\d[\d.,]*) ?[-–~〜] ?$")
_DECIMALS = re.compile(r"[.,](\d\d?)$")
_GROUPED = re.compile(r"\d+|\d{1,3}(?:\D\d{2,3})*\D\d{3}")
_MARK = re.compile(r"[^\d\s.,'’-]+")
_NOT_DIGIT = re.compile(r"\D")


class Price(NamedTuple):
    amount: float
    currency: str


class Mention(NamedTuple):
    price: Price
    start: int  # of the amount with its sign
    end: int


@lru_cache(maxsize=1024)
def parse_amount(digits: str) -> float | None:
    """Both "1.250,00" and "1,250.00" are 1250: only one or two final digits can be decimals."""
    decimals = _DECIMALS.search(digits)
    whole = digits[: decimals.start()] if decimals else digits
    if len(whole) > 15 or not _GROUPED.fullmatch(whole):
        return None
    return float(f"{_NOT_DIGIT.sub('', whole)}.{decimals[1] if decimals else 0}")


def find_mentions(text: str, currencies: SiteCurrencies) -> list[Mention]:
    mentions: list[Mention] = []
    taken = 0  # a sign serves one amount: the 2 in "40 € 2 hours" is not money
    for number in islice(_NUMBER.finditer(text), _MAX_NUMBERS):
        if mention := _mention(text, number, taken, currencies):
            taken = mention.end
            if is_plausible(*mention.price):
                mentions.append(mention)
    return mentions


def _mention(
    text: str, number: re.Match[str], taken: int, currencies: SiteCurrencies
) -> Mention | None:
    start, end = number.span()
    before = _SIGN_BEFORE.match(text[start - 10 if start - 10 > taken else taken : start][::-1])
    after = _SIGN_AFTER.match(text, end, end + 14)
    leading = _sign_in(before[1], currencies.country, True) if before else ""
    trailing = _sign_in(after[2], currencies.country, False) if after else ""
    if not (leading or trailing) or (amount := parse_amount(number[0])) is None:
        return None
    if before and leading:
        start -= before.end()
        if after and not trailing:
            amount *= _MULTIPLIERS.get((after[1] or after[2]).lower(), 1)
        # In "$40 USD" the code settles the sign; in "$40 €35" it belongs to the next amount.
        if trailing and (plain_currency(leading) or not trailing[0].isalpha()):
            trailing = ""
    elif after and trailing[0] in _SYMBOLS and text[after.end() : after.end() + 1].isdigit():
        return None  # the 2 in "for 2 $40"
    elif (
        "\n" in text[end : end + 1]
        and text[end + 1 + len(trailing) : end + 3 + len(trailing)].strip()[:1].isdigit()
    ):
        return None  # a count, above an amount with its sign in front
    if not leading and (low := _RANGE_START.search(text, max(taken, start - 12), start)):
        least = parse_amount(low[1]) or 0
        amount = least if amount / 4 <= least < amount else amount
    if after and trailing:
        end = after.start(2) + len(trailing)
        amount *= _MULTIPLIERS.get(after[1].lower(), 1)
    currency = currencies.settle(trailing or leading, amount)
    return Mention(Price(amount, currency), start, end) if currency else None


@lru_cache(maxsize=4096)
def _sign_in(letters: str, country: str | None, leading: bool) -> str:
    """The currency sign in the letters before or after a number, if there is one."""
    letters = letters.replace("￥", "¥")
    if leading:
        letters = letters[::-1].replace(" ", "")
        shorter = [letters[-1]] if letters[-1] in _SYMBOLS else []
    else:
        shorter = [letters[:3], letters[:2], letters[0]] if UNSPACED.match(letters) else []
    for part in (letters, *shorter):
        if is_sign(part, country):
            return part
    return ""


class PageMoney:
    """The amounts on a page. Knowing their signs, it passes quickly over parts that have none."""

    def __init__(self, text: str, currencies: SiteCurrencies) -> None:
        self.currencies = currencies
        self._found: dict[str, list[Mention]] = {}
        self.mentions = find_mentions(text[:_MAX_TEXT], currencies)
        self.written = list(dict.fromkeys([text[x.start : x.end] for x in self.mentions]))
        self._marks = set(_MARK.findall(" ".join(self.written)))

    def has_sign(self, part: str) -> bool:
        return any(map(part.__contains__, self._marks))

    def find(self, part: str) -> list[Mention]:
        if not self.has_sign(part):
            return []
        if part not in self._found:
            self._found[part] = find_mentions(part, self.currencies)
        return self._found[part]

    def strip_from(self, label: str) -> str:
        """Make "Reef dive" of "Reef dive (from $40)", and of "$40 - Reef dive"."""
        if not (mentions := self.find(label)):
            return label
        words = label[: mentions[0].start].rstrip(" .…([（").split()
        while words and not kinds_in(words[-1]).isdisjoint(("price_from", "price_label")):
            words.pop()
        return " ".join(words) or label[mentions[-1].end :]
