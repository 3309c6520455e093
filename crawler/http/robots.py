"""What a site lets crawlers do: robots.txt (RFC 9309) and the X-Robots-Tag header."""

import math

from protego import Protego

from crawler.html.parse import robots_directives

ROBOT_NAME = "tourscout"
_LONGEST_DELAY = 86400
_DIRECTIVES_WITH_VALUE = ("max-", "unavailable_after")


class Robots:
    def __init__(self, text: str = "") -> None:
        rules = Protego.parse(text)
        self._rules = rules
        self.sitemaps: list[str] = list(rules.sitemaps)
        delay = rules.crawl_delay(ROBOT_NAME) or 0
        self.delay: float = 0 if math.isnan(delay) else min(delay, _LONGEST_DELAY)

    def allow(self, url: str) -> bool:
        return self._rules.can_fetch(url, ROBOT_NAME)


def header_directives(robots_tag: str) -> set[str]:
    """Of X-Robots-Tag lines, those for every crawler or for this one."""
    directives: set[str] = set()
    for line in robots_tag.lower().splitlines():
        name, colon, rest = line.partition(":")
        if not colon or "," in name or name.startswith(_DIRECTIVES_WITH_VALUE):
            directives |= robots_directives(line)
        elif name.strip() == ROBOT_NAME:
            directives |= robots_directives(rest)
    return directives
