"""Clean one cell. Each function gives plain text, empty if missing, or raises ValueError."""

import re
import unicodedata
from collections.abc import Sequence

LONGEST_ID = LONGEST_NAME = 200
_LARGEST_COUNT = 9_999
_NOTHING = {"", "null", "nan", "n/a", "#n/a", "none", "\\n", "<na>", "nat", "-"}
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]0{1,2}|(-?\d+)\.0+")  # ids that passed through a float
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")
_CANCELLED = re.compile(r"(?i)cancel(?!la[bt])|\bcxl|no.?show|\brefunded|storn|ann?ul|declined")
_FLAGS = dict.fromkeys(("1", "true", "t", "yes", "y"), "1") | dict.fromkeys(
    ("0", "false", "f", "no", "n"), "0"
)


def is_missing(text: str) -> bool:
    return text.casefold() in _NOTHING or text == "NA"


def clean_id(cell: str) -> str:
    text = " ".join(cell.replace("\0", "").split())
    if text.casefold() in _NOTHING:  # NA stays: it is also North America, and Namibia
        return ""
    if len(text) > LONGEST_ID:
        raise ValueError(f"is longer than {LONGEST_ID} characters")
    if _CONTROL.search(text):
        raise ValueError("contains a control character")
    if _ROUNDED.fullmatch(text):
        raise ValueError("was rounded by a spreadsheet; save the column as text")
    return _without_zero_decimals(_narrow(text) if text.isdecimal() else text)


def are_plain_numbers(cells: Sequence[str]) -> bool:
    """Whether `clean_id` would leave them all as they are: far quicker than asking it."""
    text = "".join(cells)
    return text.encode().isdigit() and (
        len(text) <= LONGEST_ID or max(map(len, cells)) <= LONGEST_ID
    )


def clean_count(cell: str) -> str:
    text = _without_zero_decimals(cell.strip())
    if is_missing(text):
        return ""
    if not text.isdecimal() or len(text) > 9 or int(text) > _LARGEST_COUNT:
        raise ValueError(f"is not a whole number from 0 to {_LARGEST_COUNT}")
    return str(int(text))


def clean_flag(cell: str) -> str:
    text = _without_zero_decimals(cell.strip())
    if is_missing(text):
        return ""
    if text.casefold() not in _FLAGS:
        raise ValueError("is not 0 or 1")
    return _FLAGS[text.casefold()]


def clean_status(cell: str) -> str:
    """As a flag: whether the booking was cancelled."""
    if cell.strip().isdecimal():
        raise ValueError("is a number, not a word such as confirmed or cancelled")
    return "1" if _CANCELLED.search(cell) else "0"


def clean_number(cell: str, limit: float) -> float | None:
    if is_missing(cell):
        return None
    try:
        number = float(_narrow(cell).replace(",", ".").replace("−", "-"))
    except ValueError:
        raise ValueError("is not a number") from None
    if not abs(number) <= limit:
        raise ValueError(f"is not between {-limit:g} and {limit:g}")
    return number


def complaint(column: str, cell: str, error: ValueError) -> str:
    return f"{column} {cell.strip()[:40]!r} {error}"


def _narrow(text: str) -> str:
    """Full-width digits as ordinary ones."""
    return unicodedata.normalize("NFKC", text)


def _without_zero_decimals(text: str) -> str:
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] or whole[2] if whole else text
