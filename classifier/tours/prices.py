"""Find the amounts of money in a text, and choose the one that is the tour's price."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from classifier.tours.currencies import SiteCurrencies, is_plausible, is_sign, plain_currency
from classifier.tours.words import UNSPACED, kinds_in

_MAX_NUMBERS = 1500
_PROSE = 90  # characters on a line; an amount there needs a word such as "from" to be the price
_TELLING = frozenset({"price_from", "price_each", "price_label"})
_CONTEXT = 32  # characters on each side that say what an amount is for

_NUMBER = re.compile(
    r"\d(?:\d{0,2}(?:[ \xa0\u202f'’]\d{3}){1,3}(?![\d])(?:[.,]\d\d?)?|\d*(?:[.,]\d+)*)"
)
_SYMBOLS = "$€£¥￥₡₾₪₹₩₸₦₱₽฿₺₴₫"
# Matched on the reversed text, so that it is anchored at the number.
_SIGN_BEFORE = re.compile(
    rf"\s?\.?\s?([{_SYMBOLS}]\s?[A-Z]{{1,3}}\b|[{_SYMBOLS}]|/[Ss]\b|[^\W\d_]+(?:\$[Uu])?)"
)
_SIGN_AFTER = re.compile(rf"(?:[.,]-|/-)?\s?(万?)([{_SYMBOLS}](?:US\b|USD)?|[^\W\d_]+\$?)")
_RANGE_END = re.compile(r"\s?(?:[-–—~〜]|to|a|à|bis)\s?\D{0,4}")
_CLAUSE_END = re.compile(r"[\n|;(),•·。、（）]|\. ")
_DECIMALS = re.compile(r"[.,](\d\d?)$")
_GROUPED = re.compile(r"\d+|\d{1,3}(?:\D\d{2,3})*\D\d{3}")
_NOT_DIGIT = re.compile(r"\D")


class Price(NamedTuple):
    amount: float
    currency: str


@dataclass(frozen=True, slots=True)
class Mention:
    price: Price
    start: int  # of the amount with its sign
    end: int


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
    before = _SIGN_BEFORE.match(text[max(taken, start - 10) : start][::-1])
    after = _SIGN_AFTER.match(text, end, end + 14)
    leading = _sign_in(before[1], currencies.country, True) if before else ""
    trailing = _sign_in(after[2], currencies.country, False) if after else ""
    if not (leading or trailing) or (amount := parse_amount(number[0])) is None:
        return None
    if before and leading:
        start -= before.end()
        # In "$40 USD" the code settles the sign; in "$40 €35" it belongs to the next amount.
        if trailing and (plain_currency(leading) or not trailing[0].isalpha()):
            trailing = ""
    elif after and trailing[0] in _SYMBOLS and text[after.end() : after.end() + 1].isdigit():
        return None  # the 2 in "for 2 $40"
    elif "\n" in text[end : end + 1] and text[end + 1 + len(trailing) :][:2].strip().isdigit():
        return None  # a count, above an amount with its sign in front
    if after and trailing:
        end = after.start(2) + len(trailing)
        amount *= 10_000 if after[1] else 1
    currency = currencies.settle(trailing or leading, amount)
    return Mention(Price(amount, currency), start, end) if currency else None


@lru_cache(maxsize=4096)
def _sign_in(letters: str, country: str | None, leading: bool) -> str:
    """The currency sign in the letters before or after a number, if there is one."""
    letters = letters.replace("￥", "¥")
    if leading:
        letters = letters[::-1].replace(" ", "")
        parts = [letters, letters[-1] if letters[-1] in _SYMBOLS else ""]
    else:
        parts = [letters, *(letters[:size] for size in (3, 2, 1) if UNSPACED.match(letters))]
    return next((part for part in parts if is_sign(part, country)), "")


def without_price(label: str, currencies: SiteCurrencies) -> str:
    """ "Reef dive" from "Reef dive (from $40)" or "$40 - Reef dive"; else the very same string."""
    if not (mentions := find_mentions(label, currencies)):
        return label
    words = label[: mentions[0].start].rstrip(" .…([（").split()
    while words and not kinds_in(words[-1]).isdisjoint(("price_from", "price_label")):
        words.pop()
    return " ".join(words) or label[mentions[-1].end :]


def choose_price(
    text: str, mentions: list[Mention], struck: Collection[Price] = ()
) -> Price | None:
    """The one price of a tour, or None when the text leaves it in doubt."""
    offers: list[tuple[Price, frozenset[str]]] = []
    for n, mention in enumerate(mentions):
        floor = mentions[n - 1].end if n else 0
        ceiling = mentions[n + 1].start if n + 1 < len(mentions) else len(text)
        if mention.price in struck or (n and _RANGE_END.fullmatch(text, floor, mention.start)):
            continue
        kinds = _context(text, floor, mention, ceiling)
        if "not_price" not in kinds and (kinds & _TELLING or not _is_in_prose(text, mention)):
            offers.append((mention.price, kinds))
    # A second currency repeats the first.
    offers = [offer for offer in offers if offer[0].currency == offers[0][0].currency]
    for telling in ("price_from", None, "price_each", "price_label"):
        prices = [price for price, kinds in offers if telling is None or telling in kinds]
        if len(set(prices)) == 1:
            return prices[0]
    # Of rising fares for larger boats or groups, the first is what the tour costs at least.
    prices = [price for price, _ in offers]
    if prices and prices[0] == min(prices) and max(prices).amount <= 3 * prices[0].amount:
        return prices[0]
    return None


def _is_in_prose(text: str, mention: Mention) -> bool:
    before = text[max(0, mention.start - _PROSE) : mention.start].rpartition("\n")[2]
    after = text[mention.end : mention.end + _PROSE].partition("\n")[0]
    return len(before) + len(after) >= _PROSE


def _context(text: str, floor: int, mention: Mention, ceiling: int) -> frozenset[str]:
    """The kinds of word in the amount's own clause, or in a label on the line above."""
    before = text[max(floor, mention.start - _CONTEXT) : mention.start]
    after = text[mention.end : min(ceiling, mention.end + _CONTEXT)]
    if before.rstrip(" ").endswith("+"):
        return frozenset({"not_price"})
    before = _CLAUSE_END.split(before.rstrip(" \n:("))[-1]
    clauses = _CLAUSE_END.split(after.lstrip(" (（"))
    # Words that run up to the next amount are its label: "Adults $40 Children $20".
    leads_on = len(clauses) == 1 and ceiling < len(text) and ceiling <= mention.end + _CONTEXT
    return kinds_in(before) | (frozenset() if leads_on else kinds_in(clauses[0]) - {"price_from"})
