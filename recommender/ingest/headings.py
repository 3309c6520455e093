"""Recognise a file's columns by their headings, checked against what stands under them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from math import log
from statistics import pvariance

from recommender import columns as c
from recommender.ingest.dates import DATE_ORDERS, Dates
from recommender.ingest.fields import VAGUE_PRICES, Cleaner, Fields
from travelsite.core.text import fold_words

_UNIT = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]\s*$")
_UNIT_WORDS = {"eur", "euro", "euros", "usd", "gbp", "chf", "aud", "cad", "km", "m", "mi", "miles"}
_LEAST_FITTING = 0.7  # of a column's filled cells
_MOST_STRAY_COUNTRIES = 0.15

Samples = Mapping[str, Sequence[str]]  # the first cells of each column, by the column's name


def heading_forms(heading: str) -> list[str]:
    """As headings are compared: with what stands in brackets, and without it or a unit."""
    words = fold_words(_UNIT.sub("", heading)).split()
    short = [word for word in words if word not in _UNIT_WORDS]
    if len(short) < len(words) and short[-1:] == ["in"]:
        short.pop()
    return [fold_words(heading).replace(" ", ""), "".join(short)]


def unit_of(heading: str) -> str:
    found = _UNIT.search(heading)
    return (
        found[1]
        if found
        else next((x for x in fold_words(heading).split() if x in _UNIT_WORDS), "")
    )


def known_forms(fields: Fields) -> set[str]:
    return {form for name, field in fields.items() for form in _forms(f"{name},{field.headings}")}


def recognise(
    fields: Fields, headings: Mapping[str, str], samples: Samples, given: Mapping[str, list[str]]
) -> dict[str, list[str]]:
    """`given` and, for the other fields, the column of `headings` that holds each, if any does."""
    found = dict(given)
    used = {column for columns in given.values() for column in columns}
    free = {column: heading_forms(text) for column, text in headings.items() if column not in used}
    for name in fields.keys() & free.keys() - found.keys():
        found[name] = [name]
        del free[name]
    for name, field in fields.items():
        if name not in found:
            matches = (
                x for form in _forms(f"{name},{field.headings}") for x in free if form in free[x]
            )
            fitting = [x for x in matches if _fits(field.clean, samples[x])]
            if column := max(fitting, key=lambda x: any(samples[x]), default=None):
                found[name] = [column]
                del free[column]
    guessed = {name: x[0] for name, x in found.items() if name not in given and x != [name]}
    forms = {name: heading_forms(headings[column]) for name, column in guessed.items()}
    for old, new in _corrections(fields, found, forms, samples):
        if new not in found:
            found[new] = found.pop(old)
    return found


def _forms(headings: str) -> list[str]:
    return [form for x in headings.split(",") if (form := re.sub("[ _]", "", x))]


def _fits(clean: Cleaner, cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return sum(_cleaned(clean, cell) is not None for cell in filled) >= _LEAST_FITTING * len(filled)


def _cleaned(clean: Cleaner, cell: str) -> str | None:
    try:
        return clean(cell)
    except ValueError:
        return None


def _corrections(
    fields: Fields,
    found: Mapping[str, list[str]],
    forms: Mapping[str, Collection[str]],
    samples: Samples,
) -> list[tuple[str, str]]:
    """For headings such as Date, Country and Price: the field first taken, and the one meant."""
    cells = {name: samples[columns[0]] for name, columns in found.items() if len(columns) == 1}
    corrections = []
    if "date" in forms.get(c.SEARCHED, ()) and found.keys() & {c.NIGHTS, c.CHECK_OUT}:
        corrections.append((c.SEARCHED, c.CHECK_IN))
    if c.COUNTRY in forms and _varies_within(cells[c.COUNTRY], cells.get(c.DESTINATION, ())):
        corrections.append((c.COUNTRY, c.HOME_COUNTRY))
    if set(forms.get(c.TOTAL_PRICE, ())) & {"rate", *_forms(VAGUE_PRICES)}:
        is_nightly = _is_nightly(fields, cells)
        if is_nightly or (is_nightly is None and "rate" in forms[c.TOTAL_PRICE]):
            corrections.append((c.TOTAL_PRICE, c.NIGHT_PRICE))
    return corrections


def _varies_within(countries: Sequence[str], destinations: Sequence[str]) -> bool:
    """A destination lies in one country, while its guests come from many."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for destination, country in zip(destinations, countries, strict=False):
        if country.strip():
            counts[destination][fold_words(country)] += 1
    strays = sum(x.total() - max(x.values()) for x in counts.values())
    return strays > _MOST_STRAY_COUNTRIES * sum(x.total() - 1 for x in counts.values())


def _is_nightly(fields: Fields, cells: Samples) -> bool | None:
    """Whether a hotel's prices agree better as they are than divided by the nights."""
    hotels = cells.get(c.HOTEL) or cells.get(c.CLUSTER) or ()
    prices = (_cleaned(fields[c.TOTAL_PRICE].clean, cell) for cell in cells[c.TOTAL_PRICE])
    stays: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for hotel, price, nights in zip(hotels, prices, _nights(fields, cells), strict=False):
        if price and nights > 0:
            stays[hotel].append((log(float(price)), log(float(price) / nights)))
    whole, divided = (
        sum(len(own) * pvariance([stay[way] for stay in own]) for own in stays.values())
        for way in (0, 1)
    )
    return None if abs(whole - divided) < 1e-9 else whole < divided


def _nights(fields: Fields, cells: Samples) -> list[int]:
    """0 where they are not known. Of the two orders of day and month, the one with short stays."""
    if c.NIGHTS in cells:
        return [int(_cleaned(fields[c.NIGHTS].clean, cell) or 0) for cell in cells[c.NIGHTS]]
    stays = list(zip(cells.get(c.CHECK_IN, ()), cells.get(c.CHECK_OUT, ()), strict=False))
    readings = [[Dates.in_order(x).nights(*stay) for stay in stays] for x in DATE_ORDERS]
    return max(readings, key=lambda nights: sum(0 < x < 28 for x in nights))
