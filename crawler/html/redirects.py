"""Where a home page that is only a signpost sends a browser."""

import re

from crawler.html.links import SCRIPTED_MOVE
from crawler.html.parse import THIN_TEXT, ParsedPage
from crawler.outcomes import Reply
from crawler.urls.normalize import resolve
from crawler.urls.scope import Scope

_SHORT_SCRIPT = 2000
_WAY_IN = re.compile(
    r"\b(?:enter|entrar?|entrez|weiter|continue|here|aquí|ici|hier|new (?:web)?site)\b", re.I
)


def onward_address(page: ParsedPage, reply: Reply, url: str, scope: Scope) -> str | None:
    """The address to treat as a redirect, if there is one."""
    if page.refresh and page.refresh != url:
        return page.refresh
    inner = [x for x in [*page.links, *page.frames] if scope.target(x) and x != url]
    if len(page.text) >= THIN_TEXT or inner:
        return None
    if page.is_frameset and page.frames:  # a domain that only frames the real site
        return page.frames[0]
    # An app has such moves among its click handlers, and is no signpost.
    is_app = page.scripts.app_root or len(page.scripts.inline) > _SHORT_SCRIPT
    if page.scripts and not is_app and (move := SCRIPTED_MOVE.search(reply.body().decode())):
        return resolve(url, move[2])
    ways_in = [link for link, anchor in page.links.items() if _WAY_IN.search(anchor)]
    return ways_in[0] if len(ways_in) == len(page.links) == 1 else None
