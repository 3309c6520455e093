"""Settle which currency a sign means on one site."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from classifier.tours.words import KNOWLEDGE, entries

MAX_PRICE = 500_000  # times the least price of the currency
_LEAST_PRICE = 2


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((KNOWLEDGE / "currencies.toml").read_text("utf-8"))


@cache
def _codes() -> frozenset[str]:
    return frozenset(_table()["codes"].split())


@cache
def _plain_signs() -> dict[str, str]:
    return {sign: code for code, signs in _table()["signs"].items() for sign in entries(signs)}


@cache
def _shared_signs() -> dict[str, dict[str, Any]]:
    return {sign: group for group in _table()["shared"] for sign in entries(group["signs"])}


def plain_currency(sign: str) -> str | None:
    """The currency of a code or sign that means the same everywhere."""
    return sign if sign in _codes() else _plain_signs().get(sign.lower())


def is_sign(sign: str, country: str | None) -> bool:
    group = _shared_signs().get(sign.lower(), {})
    return bool(plain_currency(sign) or "default" in group or country in group.get("countries", ()))


def is_plausible(amount: float, currency: str) -> bool:
    least: int = _table()["least"].get(currency, _LEAST_PRICE)
    return least <= amount <= least * MAX_PRICE


@dataclass
class SiteCurrencies:
    country: str | None
    texts: list[str] = field(default_factory=list)  # of its pages
    _said: dict[str, bool] = field(default_factory=dict)

    def settle(self, sign: str, amount: float) -> str | None:
        if currency := plain_currency(sign):
            return currency
        if not (group := _shared_signs().get(sign.lower())):
            return None
        local: str | None = group["countries"].get(self.country)
        default: str | None = group.get("default")
        if (visitors := group.get("visitors")) and self._says(visitors["if_text_has"]):
            local = visitors["currency"] if not self._says(visitors["and_lacks"]) else local
        if not (local and default):
            return local or default
        # Operators in Mexico or Fiji often quote US dollars, and then tend to say so somewhere.
        if not is_plausible(amount, local) or (self._says(default) and not self._says(local)):
            return default
        return local

    def _says(self, any_of: str) -> bool:
        if any_of not in self._said:
            self._said[any_of] = any(x in text for x in entries(any_of) for text in self.texts)
        return self._said[any_of]
