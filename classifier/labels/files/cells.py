"""Values in the cells of a label sheet."""

import json
import re
from typing import Any

_NOTHING = {"", "-", "–", "—", "?", "n/a", "#n/a", "nan", "null", "none", "unknown"}


def says_nothing(value: object) -> bool:
    return value is None or (isinstance(value, str) and value.strip().casefold() in _NOTHING)


def items_of(value: object, separators: str) -> list[Any]:
    """A list as it is; a text as the JSON list it spells, or else cut at the separators."""
    if says_nothing(value):
        return []
    if isinstance(value, list):
        return value
    if not isinstance(value, str):
        return [value]
    if not value.startswith(("[", "{")):
        parts = re.split(f"[{separators}\n\u2028]", value)
        return [part.strip() for part in parts if part.strip()]
    try:
        return items_of(json.loads(value), separators)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{quoted(value)} begins like JSON but is not") from error


def quoted(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:59]}…"
