"""What a page tells crawlers in a robots meta tag or an X-Robots-Tag header."""

import re

ROBOT_NAME = "tourscout"

_OUR_NAME = re.compile(rf"(?<![\w-]){ROBOT_NAME}(?![\w-])", re.IGNORECASE)
_SETTING = re.compile(r"(?:max-[\w-]+|unavailable_after)\s*:\s*[^\s,;]*")
_WORD = re.compile(r"([a-z*][\w/.-]*)(\s*:)?")


def names_us(name: str) -> bool:
    """ "Tourscout/1.0" does. "Tour" and "Tourscout-images" are other crawlers."""
    return bool(_OUR_NAME.search(name))


def directives_in(lines: str) -> set[str]:
    """Those for every crawler or for this one. A crawler's name holds until the end of its line."""
    found: set[str] = set()
    for line in _SETTING.sub("", lines.lower()).splitlines():
        is_for_us = True
        for word, colon in _WORD.findall(line):
            if colon:
                is_for_us = word in ("*", "robots") or names_us(word)
            elif is_for_us:
                found.add(word)
    return found | {"noindex", "nofollow"} if "none" in found else found
