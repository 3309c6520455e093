"""What to call the destinations and clusters of a log, which may give names or mere ids."""

import re

from recommender.columns import MARKET_PREFIX

_CODE = re.compile(r"[a-zA-Z]{0,2}|[!-~]*[\d_@][!-~]*|[\W\d]*")


def is_name(text: str) -> bool:
    """True of "Lisbon" and "Hotel 66", but not of "8250", "c12" or "B"."""
    return not _CODE.fullmatch(text)


def destination_name(key: str) -> str:
    """Empty if the key is a mere id."""
    name = key.removeprefix(MARKET_PREFIX)
    return name if is_name(name) else ""


def destination_title(key: str) -> str:
    return destination_name(key) or f"Destination {key}"


def hotel_title(name: str) -> str:
    return name if any(map(str.isalpha, name)) else f"Hotel {name}"


def cluster_title(key: str) -> str:
    return key if is_name(key) else f"Hotel group {key}"
