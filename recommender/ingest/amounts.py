"""Clean the cells that describe a hotel: prices, stars, distances. Words alone mean "unknown"."""

import re
import unicodedata

from recommender.ingest.values import clean_id, clean_number, is_missing

_NUMBER = re.compile(r"\d(?:[\d.,'’]|\s(?=\d{3}(?!\d)))*")
_GROUPED = re.compile(r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,' ’])(?:\d{2,3}(?P=mark))*\d{3})")
_EXPONENT = re.compile(r"\d(?:[.,]\d+)?[eE]\+?\d\d?")
_LARGEST_PRICE = 1e12
_SIGNS = {"€": "EUR", "£": "GBP", "US$": "USD", "R$": "BRL", "₹": "INR", "EURO": "EUR"}
_CURRENCY = re.compile(r"[A-Z]{0,2}[$€£¥₹₩₺₽฿₪₫₱]|(?<![A-Za-z])(?:[A-Z]{3}|kr|zł|Kč)(?![A-Za-z])")
_KM_IN = {"": 1, "km": 1, "m": 0.001, "metres": 0.001, "meters": 0.001, "mi": 1.609, "miles": 1.609}
_MOST_STARS = 7


def clean_price(cell: str) -> str:
    """A mark before exactly three digits groups thousands. A refund or a free stay has no price."""
    text = unicodedata.normalize("NFKC", cell).strip()
    if _EXPONENT.fullmatch(text):  # as a spreadsheet shows a number in a narrow column
        text = f"{float(text.replace(',', '.')):.4f}"
    if not (numbers := _NUMBER.findall(text)):
        return ""
    price = _amount(numbers[0].rstrip(".,"))
    if len(numbers) > 1 or price > _LARGEST_PRICE:
        raise ValueError("is not a price")
    return "" if not price or re.match(r"\D*[-−(]\D{0,4}\d", text) else repr(price)


def clean_currency(cell: str) -> str:
    text = clean_id(cell)
    if len(text) > 12 or any(map(str.isdigit, text)):
        raise ValueError("is not a currency")
    return _SIGNS.get(text.upper(), text.upper() if len(text) == 3 else text)


def currency_in(text: str) -> str:
    """In a price such as "€ 120", or a heading such as "Total (NOK)"."""
    found = (clean_currency(x) for x in _CURRENCY.findall(text))
    return next((x for x in found if not (x.isupper() and len(x) == 3) or _is_code(x)), "")


def clean_stars(cell: str) -> str:
    found = re.search(r"\d+(?:[.,]\d+)?", unicodedata.normalize("NFKC", cell))
    stars = float(found[0].replace(",", ".")) if found else sum(map(cell.count, "*★⭐"))
    if stars > _MOST_STARS:
        raise ValueError("is not a number of stars")
    return repr(float(stars)) if stars else ""


def clean_distance(cell: str, unit: str = "") -> str:
    """In kilometres. `unit` is the heading's, for cells without one."""
    if is_missing(text := cell.strip().casefold()):
        return ""
    found = re.fullmatch(r"([\d.,]+) ?([a-z]*)", text)
    if not found or found[2] not in _KM_IN:
        raise ValueError("is not a distance")
    factor = _KM_IN[found[2]] if found[2] else _KM_IN.get(unit.casefold(), 1)
    number = _amount(found[1]) if factor < 1 else clean_number(found[1], 20_000)
    return repr((number or 0) * factor)


def clean_degrees(cell: str, limit: int) -> str:
    degrees = clean_number(cell.strip(), limit)
    return "" if degrees is None else repr(degrees)


def _amount(text: str) -> float:
    if (grouped := _GROUPED.match(text)) and not text[grouped.end() :][:1].isdigit():
        text = grouped["whole"].replace(grouped["mark"], "") + text[grouped.end() :]
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise ValueError("is not a number") from None


def _is_code(text: str) -> bool:
    from babel.numbers import is_currency

    return is_currency(text) or not text.isalpha()
