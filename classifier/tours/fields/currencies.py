"""The signs of currencies, and which currency a shared sign such as "$" means on one site."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from statistics import median

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import get_currency_name, get_currency_symbol, get_territory_currencies
from phonenumbers import COUNTRY_CODE_TO_REGION_CODE as REGIONS

from classifier.tours.fields.cues import KNOWLEDGE
from classifier.tours.lexicon import entries

_TABLE = tomllib.loads((KNOWLEDGE / "currencies.toml").read_text("utf-8"))
_SHARED = {x: entries(codes) for signs, codes in _TABLE["shared"].items() for x in entries(signs)}
_PLAIN = {sign: code for code, signs in _TABLE["signs"].items() for sign in entries(signs)}
MULTIPLIERS = {x: int(by) for by, words in _TABLE["multipliers"].items() for x in entries(words)}

_LEAST_PRICE = 2
_PRICE_SPAN = 500_000  # from a currency's least price to its highest
_MOST_USUAL_DOLLARS = 10_000
_USUAL_PRICE = 6  # times the least price
_NAMING = re.compile(
    r"(?<![A-Za-z])(?:[A-Z]{3}(?![A-Za-z])|[A-Z]{1,2}\$|usd\b)|[円日美][元币金]?|人民币"
)
_ALL_IN_DOLLARS = re.compile(r"\ben (?:US|d[oó]lares)", re.IGNORECASE)
_CALLING_CODE = re.compile(r"\+(\d{1,3})(?=[\d ().-]{7})")
_SIMPLIFIED_CHINESE = re.compile("[们线际]")


@cache
def _codes() -> frozenset[str]:
    """Those in use, and those that the euro has lately replaced."""
    countries = get_global("territory_currencies")
    return frozenset(code for x in countries for code in get_territory_currencies(x)) | {"BGN"}


@cache
def _local_signs(country: str | None) -> dict[str, str]:
    """How a country writes its own money: "Lekë", "quetzals", "R"."""
    signs: dict[str, str] = {}
    for code in get_territory_currencies(country or "ZZ"):
        word = get_currency_name(code, locale="en").split()[-1].lower()
        signs |= {code.lower(): code, word: code, f"{word}s": code}
        signs |= dict.fromkeys(entries(_TABLE["local"].get(code, code.lower())), code)
        for language in ("und", "en"):
            with suppress(UnknownLocaleError):
                symbol = get_currency_symbol(code, Locale.parse(f"{language}_{country}"))
                symbol = symbol.strip(".\u200f")
                signs[symbol if symbol.isupper() else symbol.lower()] = code
        if code in entries(_TABLE["homographs"]):
            signs[code] = signs.pop(code.lower())
    return signs


def plain_currency(sign: str, country: str | None = None) -> str | None:
    """The currency of a code or sign that needs no settling."""
    if sign in _codes() and sign not in _TABLE["homographs"]:
        return sign
    if listed := _SHARED.get(sign.lower()):
        return None if listed[0][0] == "*" else _local_among(listed, country)
    local = _local_signs(country)
    return _PLAIN.get(sign.lower()) or local.get(sign) or local.get(sign.lower())


def _local_among(codes: list[str], country: str | None) -> str | None:
    return next((x for x in get_territory_currencies(country or "ZZ") if x in codes), None)


def _dialled_country(text: str) -> str | None:
    """By the calling code that a site's telephone numbers mostly have."""
    codes = Counter(_CALLING_CODE.findall(text)).most_common(1)
    prefixes = (int(digits[:size]) for digits, _ in codes for size in (1, 2, 3))
    return next((REGIONS[code][0] for code in prefixes if code in REGIONS), None)


def is_sign(sign: str, country: str | None) -> bool:
    return sign.lower() in _SHARED or plain_currency(sign, country) is not None


def is_code(text: str) -> bool:
    return text in _codes()


def is_plausible(value: float, currency: str) -> bool:
    return _least(currency) <= value <= _least(currency) * _PRICE_SPAN


def is_usual(value: float, currency: str) -> bool:
    """Whether it is enough for most tours."""
    return value >= _USUAL_PRICE * _least(currency)


def _least(currency: str) -> int:
    return int(_TABLE["least"].get(currency, _LEAST_PRICE))


def settle(sign: str, values: list[float], country: str | None, texts: Iterable[str]) -> str | None:
    """What a sign means throughout a site, given its amounts with that sign and its pages."""
    if (plain := plain_currency(sign, country)) or sign.lower() not in _SHARED:
        return plain
    listed = _SHARED[sign.lower()]
    default = listed[0][1:] if listed[0][0] == "*" else None
    usual = median(values)
    possible = [code for code in listed if code[0] != "*" and is_usual(usual, code)]
    text = "\n".join(texts)
    local = _local_among(listed, country if country and default else _dialled_country(text))
    named = Counter(map(plain_currency, _NAMING.findall(text)))
    if default == "JPY" and not named[default] and _SIMPLIFIED_CHINESE.search(text):
        return "CNY"  # wherever its tours are
    # Operators in Mexico or Fiji often quote US dollars, and then tend to say so somewhere. One
    # that writes in Spanish names them only to set a few amounts apart from its pesos.
    is_exception = text.count(" de ") > text.count(" the ") and not _ALL_IN_DOLLARS.search(text)
    is_exception &= named[default] < len(values) / 2
    if local in listed and (not default or usual > _MOST_USUAL_DOLLARS):
        return local
    if local in possible and (named[local] or not named[default] or is_exception):
        return local
    others = [code for code in possible if named[code]]
    return others[0] if len(others) == 1 and not named[default] else default
