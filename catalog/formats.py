"""Prices, durations and names as travellers read them."""

from functools import cache, lru_cache

from babel import Locale
from babel.numbers import get_currency_symbol

from catalog.search.criteria import DAY, HOUR
from travelsite.core.geo import country_name


def price_text(amount: float, currency: str) -> str:
    sign = currency and _sign(currency)
    number = f"{amount:,.2f}".removesuffix(".00")
    return f"{sign}\u00a0{number}" if sign[-1:].isalpha() else sign + number


def price_unit(per: str) -> str:
    return per and f"per {per}"


def price_range_text(price: str) -> str:
    """For a search's "50-100-EUR"."""
    *ends, currency = price.split("-")
    low, high = (end and price_text(float(end), currency) for end in ends)
    if low and high:
        return f"{low} to {high}"
    return f"Over {low}" if low else f"Up to {high}" if high else "With a price"


def duration_text(minutes: int) -> str:
    if minutes >= DAY:
        return counted(-(-minutes // DAY), "day")
    hours, rest = divmod(minutes, HOUR)
    if not hours:
        return counted(minutes, "minute")
    return f"{hours} h {rest} min" if rest % 30 else counted(minutes / HOUR, "hour")


def counted(number: float, noun: str) -> str:
    return f"{number:,}".removesuffix(".0") + f" {noun}{'' if number == 1 else 's'}"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def place_text(name: str, country: str | None) -> str:
    return ", ".join(dict.fromkeys(filter(None, [name, country_name(country)])))


def language_name(code: str) -> str:
    return str(_english().languages.get(code, code))


@cache
def _english() -> Locale:
    return Locale("en")


@lru_cache(maxsize=500)
def _sign(currency: str) -> str:
    """Many countries write "$", so the US dollar is marked like the others."""
    return "US$" if currency == "USD" else get_currency_symbol(currency, _english())
