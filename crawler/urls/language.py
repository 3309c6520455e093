"""The language that an address announces, such as /de/, ?lang=de or tours-de.html."""

import re

_CODES = (
    "ar|bg|ca|cn|cs|cz|da|de|dk|el|en|eng|es|esp|et|fa|fi|fr|gr|he|hi|hr|hu|id|it|ja|jp|ko|kr|lt|lv"
    "|nb|nl|no|pl|pt|ro|ru|rus|se|sk|sl|sr|sv|th|tr|tw|ua|uk|vi|zh"
)
_TAG = rf"((?:{_CODES})(?:[-_](?:[a-z]{{2}}|han[st]))?)"
_FOLDER = re.compile(_TAG, re.IGNORECASE)
_MARK = re.compile(
    rf"/{_TAG}(?:[/?]|$|\.html?)|[?&](?:lang|language|locale|hl)={_TAG}\b"
    r"|[-_.](en|de|es|fr|it|pt|ru|ja|zh|nl|pl|ko)\.(?:html?|php)",
    re.IGNORECASE,
)


def is_language_folder(name: str) -> bool:
    return bool(_FOLDER.fullmatch(name))


def language_mark(target: str) -> str:
    """The mark in a path with its query, or an empty string."""
    match = _MARK.search(target)
    return match[match.lastindex or 0].lower() if match else ""
