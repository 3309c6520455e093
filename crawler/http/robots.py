"""What a site lets crawlers do: robots.txt (RFC 9309) and the X-Robots-Tag header."""

import math
import re

from protego import Protego

from crawler.html.directives import ROBOT_NAME, directives_in, names_us

_LONGEST_DELAY = 86400
_NAMED_AGENT = re.compile(r"(?<![^\r\n])[ \t]*user[ -]?agent[ \t:]+([^\s*:#][^\r\n#]*)", re.I)


class Robots:
    def __init__(self, text: str = "") -> None:
        # Protego would take "Tour" for our name, and "Tourscout/1.0" for another's.
        rules = Protego.parse(_NAMED_AGENT.sub(_ours_or_other, text))
        self._rules = rules
        self.sitemaps: list[str] = list(rules.sitemaps)
        delay = rules.crawl_delay(ROBOT_NAME) or 0
        self.delay: float = 0 if math.isnan(delay) else min(delay, _LONGEST_DELAY)

    def allow(self, url: str) -> bool:
        return self._rules.can_fetch(url, ROBOT_NAME)


def header_directives(robots_tag: str) -> set[str]:
    """Of X-Robots-Tag lines, those for every crawler or for this one."""
    return directives_in(robots_tag)


def _ours_or_other(line: re.Match[str]) -> str:
    return f"User-agent: {ROBOT_NAME if names_us(line[1]) else 'other'}"
