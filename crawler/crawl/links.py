"""One address of a site: what it promises before it is read, and what became of it."""

import re
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from urllib.parse import unquote

from crawler.urls.language import is_language_folder, language_mark
from crawler.urls.page_kind import PageKind, page_kind

# How early a page of each kind is read, and how many are tried though none has yielded a tour.
_PROMISE_AND_TRIALS = {
    PageKind.TOUR: (3, 8),
    PageKind.OFFER: (2.5, 5),
    PageKind.ABOUT: (2.5, 1),
    PageKind.SIDE: (0, 3),
    PageKind.OTHER: (0, 8),
    PageKind.OPINIONS: (-3, 0),
    PageKind.ARTICLE: (-3, 1),
    PageKind.SMALL_PRINT: (-10, 0),
}
_TRIALS_OF_A_QUERY = 4
_CALENDAR_DAY = re.compile(r"\d{4}[-/]\d\d[-/]\d\d")
_LATER_PAGE = re.compile(r"/page/\d+/?$|\?(?:paged?|pg|start|offset)=\d+$")
_INDEX_FILE = re.compile(r"/(?:(?:index|default)\.\w+)?$")


class State(IntEnum):
    WAITING = 0
    READ = 1
    MOVED = 2  # it is another name for an address that has a link of its own
    NOTHING = 3  # no page to keep: forbidden, a file or a repeat
    FAILED = 4
    AGAIN = 5  # it failed, and is due for another try
    UNDRAWN = 6  # it waits for the browser
    MISSING = 7


@dataclass(slots=True)
class Link:
    promise: float
    trials: int
    family: str  # its folder, or its path when it has a query
    language: str
    depth: int
    via: str = ""  # the target of the page that first linked to it
    state: int = State.WAITING
    position: int | None = None  # among the pages that are kept
    turn: int | None = None  # the position that it would have had, had it not failed
    sitemap: str = ""  # the name of the one that lists it
    lastmod: float = 0  # by that sitemap, in seconds since 1970
    is_linked: bool = True  # else it is known only from an earlier crawl
    is_drawn: bool = False  # read in the browser
    problem: str = ""
    not_before: float = 0

    @property
    def may_hold_tours(self) -> bool:
        return self.trials >= _TRIALS_OF_A_QUERY

    def moved(self) -> "Link":
        """A link for the address to which this one redirects."""
        return replace(self, position=None, is_linked=True)


def rate_link(target: str, folder: str, anchor: str, depth: int) -> Link:
    """`target` is the path with its query, and `folder` the site's own."""
    path, _, query = target.partition("?")
    address = unquote(bare(target)[len(folder) :]).lower()
    listed, is_later = _LATER_PAGE.subn("", address)
    kind = PageKind.SMALL_PRINT if _CALENDAR_DAY.search(address) else page_kind(listed)
    promise, trials = _PROMISE_AND_TRIALS[kind]
    if not promise:  # the address says nothing, so the query and the link's text may
        words = f"{address.partition('?')[2]} {anchor.lower()}".replace("/", " ")
        if (said := _PROMISE_AND_TRIALS[page_kind(words)])[0] > 0:
            promise, trials = said
    if is_later:
        promise = min(promise, -1)
    if query or is_later:
        promise -= 1.5 * (query.count("&") + 1)
        trials = min(trials, _TRIALS_OF_A_QUERY)
    family = path if query else bare(path).rpartition("/")[0]
    return Link(promise - 0.5 * depth, trials, family, language_mark(address), depth)


def bare(target: str) -> str:
    """Without a final slash or index file, which seldom make another page."""
    return _INDEX_FILE.sub("", target)


def twins(target: str) -> tuple[str, ...]:
    """The addresses under which servers commonly give the same page."""
    stem = bare(target)
    if stem.endswith(".html"):
        return (stem.removesuffix(".html"),)
    folder = (stem, f"{stem}/", f"{stem}/index.html", f"{stem}/index.php")
    return (*folder, f"{stem}.html") if stem == target else folder


def is_later_page(target: str) -> bool:
    return bool(_LATER_PAGE.search(target))


@lru_cache(maxsize=20_000)
def address_pattern(target: str, folder: str) -> str:
    """Equal for pages that a site addresses alike: "/safaris/kenya/mara" gives "safaris/3"."""
    path, _, query = target[len(folder) :].partition("?")
    steps = [x for x in bare(path).split("/") if x not in ("", "#", "#!")]
    if query:
        names = sorted({part.partition("=")[0] for part in query.split("&") if "=" in part})
        return f"{'/'.join(steps)}?{'&'.join(names)}"
    if steps and is_language_folder(steps[0]):
        del steps[0]
    return f"{steps[0]}/{len(steps)}" if len(steps) > 1 else ""
