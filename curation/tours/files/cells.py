"""Read a tour's values from cells, and tell an edit from what a spreadsheet did to a value."""

import re
from typing import Any, get_args
from unicodedata import normalize

from django.core.exceptions import ValidationError

from catalog.tour_form import TourForm
from classifier.labels.files.cells import items_of, quoted, says_nothing
from classifier.tags import PricePer
from classifier.text_files import clean_text
from classifier.tour_types import TourTypes
from travelsite.core.files.formulas import unguarded
from travelsite.core.text import fold_words, one_line

_NUMBERS = ("price", "duration_minutes", "group_size")
_YES, _NO = (
    {"true", "yes", "y", "x", "1", "1.0", "hidden", "hide", "wahr", "vrai", "verdadero", "vero"},
    {"false", "no", "n", "0", "0.0", "falsch", "faux", "falso"},
)
_GROUPING = r"[ '’\u00a0\u202f]"
_SIGNS = {"€": "EUR", "£": "GBP"}


def is_same(field: str, given: Any, present: Any) -> bool:
    """Whether `given` is the present value, however a spreadsheet has saved it."""
    if given == present and not isinstance(given, bool):
        return True
    if says_nothing(given) or given == []:
        if not present:
            return True
    elif field in _NUMBERS:
        return present is not None and present in numbers_in(given)
    if field == "types":
        return bool(items_of(given, ";,|") == present)
    ours, theirs = _plain(present), _plain(given)
    if ours == theirs or ours == _plain(unguarded(theirs)):
        return True
    if "?" not in theirs:  # which an encoding saves for a character that it lacks
        return False
    pattern = "".join(re.escape(x) if x.isascii() else f"(?:{x}|\\?{{1,2}})" for x in ours)
    return bool(re.fullmatch(pattern, unguarded(theirs)))


def read_value(field: str, given: Any, types: TourTypes) -> Any:
    """Raises ValueError with the cause."""
    if field == "types":
        return list(dict.fromkeys(_slug(item, types) for item in items_of(given, ";,|")))
    if says_nothing(given):
        given = ""
    elif field in _NUMBERS:
        given = _number(given, is_whole=field != "price")
    elif isinstance(given, list) and field in ("itinerary", "inclusions"):
        given = clean_text("\n".join(map(str, given)))
    elif isinstance(given, list | dict | bool):
        raise ValueError(f"{quoted(given)} is no text")
    else:
        given = clean_text(unguarded(str(given)))
    if field == "price_per":
        given = fold_words(given).removeprefix("per ")
        if given and given not in (units := get_args(PricePer)):
            raise ValueError(f"{quoted(given)} is none of {', '.join(units)}")
    elif field == "currency":
        given = _SIGNS.get(given) or fold_words(given) or given
    try:
        return TourForm.base_fields[field].clean(given)
    except ValidationError as error:
        raise ValueError(f"{quoted(given)}: {error.messages[0].rstrip('.')}") from error


def read_flag(given: Any) -> bool | None:
    if says_nothing(given):
        return None
    if (word := str(given).strip().lower()) not in _YES | _NO:
        raise ValueError(f"{quoted(given)} is neither true nor false")
    return word in _YES


def _number(given: Any, is_whole: bool) -> float:
    readings = numbers_in(given)
    match sorted({x for x in readings if is_whole and x == int(x)} or readings):
        case [number]:
            return number
        case [small, large]:
            raise ValueError(f"{quoted(given)} may be {small:g} or {large:.0f}; write one of those")
    raise ValueError(f"{quoted(given)} is no plain number")


def numbers_in(given: Any) -> set[float]:
    """What it may mean, with a point or a comma before its decimals: "1,200" may mean two."""
    if not isinstance(given, str):
        is_number = isinstance(given, int | float) and not isinstance(given, bool)
        return {given} if is_number and abs(given) < 1e18 else set()
    text, readings = re.sub(_GROUPING, "", normalize("NFKC", given)).replace("−", "-"), set()
    for point, comma in (".,", ",."):
        whole = rf"\d{{1,18}}|[1-9]\d{{0,2}}(?:\{comma}\d{{2,3}})*\{comma}\d{{3}}"
        if re.fullmatch(rf"[+-]?(?:{whole})(?:\{point}\d+)?(?:[eE]\+?\d\d?)?", text):
            readings.add(float(text.replace(comma, "").replace(point, ".")))
    return readings


def _plain(value: Any) -> str:
    text = "\n".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return one_line(clean_text(text))


def _slug(item: Any, types: TourTypes) -> str:
    said = fold_words(str(item))
    for kind in types.definitions:
        if said in map(fold_words, (kind.slug, kind.name, *kind.formerly)):
            return kind.slug
    slugs = ", ".join(kind.slug for kind in types.definitions)
    raise ValueError(f"{quoted(item)} is no tour type; there are {slugs}")
