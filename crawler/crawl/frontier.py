"""Which of a site's links to read next, so that a small page budget goes to what matters."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

from crawler.urls.language import language_mark
from crawler.urls.page_kind import NOT_A_PAGE, PageKind, page_kind, speaks_of_tours
from crawler.urls.scope import Scope

MAX_CANDIDATES = 1000

_PROMISES = {
    PageKind.TOUR: 3,
    PageKind.OFFER: 2.5,
    PageKind.ABOUT: 2.5,
    PageKind.SIDE: 0,
    PageKind.OTHER: 0,
    PageKind.OPINIONS: -3,
    PageKind.ARTICLE: -3,
    PageKind.SMALL_PRINT: -10,
}
# A folder's index file and a calendar's days repeat other pages, and a list's later pages may.
_REPEATS = re.compile(r"/index\.\w+$|\d{4}[-/]\d\d[-/]\d\d")
_LATER_PAGE = re.compile(r"/page/\d")
_CROWDING = 0.25  # what each page already taken from a folder costs its siblings
_TRANSLATION = 8.0


class _Candidate(NamedTuple):
    promise: float
    family: str  # its folder, or its path when it has a query
    language: str
    depth: int


class Frontier:
    def __init__(self, scope: Scope, home: str, language: str) -> None:
        self._scope = scope
        self._offered: set[str] = set()  # a shortcut past the links that every page repeats
        self._seen: set[str] = set()
        self._waiting: dict[str, _Candidate] = {}
        self._taken: Counter[str] = Counter()
        self._mark = language_mark(scope.target(home) or "")  # of the edition being read
        self._language = language
        self.mark_seen(home)

    def mark_seen(self, url: str) -> None:
        target = self._scope.target(url) or ""
        self._seen.add(target)
        self._waiting.pop(target, None)

    def add(self, links: Mapping[str, str], depth: int, bonus: float = 0) -> None:
        """Offer links with their anchor texts; those that are not pages of the site are dropped."""
        for url in [url for url in links if url not in self._offered]:
            if len(self._offered) < 5 * MAX_CANDIDATES:
                self._offered.add(url)
            target = self._scope.target(url)
            if target is None or target in self._seen:
                continue
            path, _, query = target.partition("?")
            if NOT_A_PAGE.search(path):
                continue
            self._seen.add(target)
            words = unquote(target[len(self._scope.folder) :]).lower()
            promise = bonus + _promise(words, links[url].lower()) - 0.5 * depth
            promise -= 1.5 * (query.count("&") + 1) if query else 0
            family = path if query else path.rstrip("/").rpartition("/")[0]
            self._waiting[target] = _Candidate(promise, family, language_mark(words), depth)
        if len(self._waiting) > MAX_CANDIDATES:
            best = sorted(self._waiting, key=self._worth, reverse=True)[:MAX_CANDIDATES]
            self._waiting = {target: self._waiting[target] for target in best}

    def pop(self) -> tuple[str, int] | None:
        """The most promising address and its depth. Among equals, the one that was linked first."""
        if not self._waiting:
            return None
        target = max(self._waiting, key=self._worth)
        candidate = self._waiting.pop(target)
        if candidate.family != self._scope.folder:
            self._taken[candidate.family] += 1
        self._mark = self._mark or candidate.language
        return self._scope.origin + target, candidate.depth

    def _worth(self, target: str) -> float:
        promise, family, mark, _ = self._waiting[target]
        if mark and (mark != self._mark if self._mark else mark[:2] != self._language):
            promise -= _TRANSLATION
        return promise - _CROWDING * self._taken.get(family, 0)


def _promise(address: str, anchor: str) -> float:
    if _REPEATS.search(address):
        return _PROMISES[PageKind.SMALL_PRINT]
    kind = PageKind.ARTICLE if _LATER_PAGE.search(address) else page_kind(address)
    if promise := _PROMISES[kind]:
        return promise + 0.5 * (promise < 0 and speaks_of_tours(f"{address} {anchor}"))
    # The address says nothing, so the query and the link's text may.
    return max(0, _PROMISES[page_kind(f"{address.partition('?')[2]} {anchor}".replace("/", " "))])
