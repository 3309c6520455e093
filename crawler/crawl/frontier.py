"""A site's known addresses, and how far reading them has come. It is stored between visits."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass, field, fields
from operator import attrgetter

from crawler.crawl.links import Link, State, rate_link
from crawler.outcomes import Status, pack, unpack
from crawler.urls.page_kind import NOT_A_PAGE
from crawler.urls.scope import Scope

_CROWDING = 0.25  # what each page already taken from a folder costs its siblings
_TRANSLATION = 8.0
_LINK_VALUES = attrgetter(*(x.name for x in fields(Link)))


@dataclass
class Frontier:
    """An address is known by its target: the path with its query."""

    scope: Scope
    home: str
    language: str  # as the home page declares it
    most_waiting: int = 3000  # past this, the least promising addresses are forgotten
    edition: str = ""  # the language mark of the addresses being read
    links: dict[str, Link] = field(default_factory=dict)
    taken: dict[str, int] = field(default_factory=dict)  # requests, by family
    contents: dict[str, str] = field(default_factory=dict)  # targets, by the hash of their text
    sitemaps: dict[str, int] | None = None  # the state of each; None until they are looked for

    # Of the pages that earlier crawls stored:
    unvisited: dict[str, float] = field(default_factory=dict)  # with the `lastmod` they had
    changed: dict[str, float] = field(default_factory=dict)  # those with new text, likewise
    gone: list[str] = field(default_factory=list)  # they are dropped when the round ends
    is_collapse_confirmed: bool = False

    pages: int = 0  # kept, or waiting for the browser
    pages_at_last_round: int = 0
    shells: int = 0  # pages that show nothing without the browser
    needless_drawings: dict[str, int] = field(default_factory=dict)  # by address pattern
    unexplored: int = 0  # controls in the browser that were not tried
    was_rendered: bool = False
    has_content: bool = False
    status_if_empty: str = Status.EMPTY
    added_slashes: int = 0  # by redirects; -1 once an address was found to do without
    tries: int = 0
    repeats: int = 0  # in a row
    failures: int = 0  # in a row
    seconds: float = 0  # spent in requests
    halt: str = ""  # why nothing more is read until a retry
    browser_problem: str = ""  # why nothing more is drawn until a retry

    def __post_init__(self) -> None:
        self._offered: set[str] = set()  # a shortcut past the links that every page repeats
        self.waiting = {k: v for k, v in self.links.items() if v.state == State.WAITING}

    def packed(self) -> bytes:
        values = {x.name: getattr(self, x.name) for x in fields(self)}
        values["scope"] = astuple(self.scope)
        values["links"] = {target: _LINK_VALUES(link) for target, link in self.links.items()}
        return pack(json.dumps(values, check_circular=False).encode())

    @classmethod
    def unpacked(cls, packed: bytes | memoryview) -> "Frontier | None":
        if not packed:
            return None
        values = json.loads(unpack(packed))
        values["scope"] = Scope(*values["scope"])
        values["links"] = {target: Link(*row) for target, row in values["links"].items()}
        return cls(**values)

    def add(self, links: Mapping[str, str], depth: int, via: str = "", bonus: float = 0) -> None:
        """Offer links with their anchor texts; those that are not pages of the site are dropped."""
        for url in [url for url in links if url not in self._offered]:
            if len(self._offered) < self.most_waiting:
                self._offered.add(url)
            target = self.scope.target(url)
            if target is None or target in self.links:
                continue
            if not NOT_A_PAGE.search(target.partition("?")[0]):
                link = rate_link(target, self.scope.folder, links[url], depth)
                link.via = via
                link.promise += bonus
                self.links[target] = self.waiting[target] = link
        if len(self.waiting) > 1.5 * self.most_waiting:
            self._forget_least_promising()

    def take(self, target: str) -> Link:
        """Note that the address is being read, whether or not anything links to it."""
        link = self.links.get(target) or rate_link(target, self.scope.folder, "", 1)
        self.links[target] = link
        if self.waiting.pop(target, None):
            if link.family != self.scope.folder:
                self.taken[link.family] = self.taken.get(link.family, 0) + 1
            self.edition = self.edition or link.language
        link.state, link.problem = State.NOTHING, ""
        return link

    def put_back(self, target: str, state: int | None) -> None:
        """Undo `take`. None is for an address that nothing links to."""
        if state is None:
            del self.links[target]
            return
        self.links[target].state = state
        if state == State.WAITING:
            self.waiting[target] = self.links[target]

    def place(self, link: Link) -> int:
        """Count the link's page as one of the site's."""
        if link.position is None:
            link.position = link.turn or self.pages
            self.pages += 1
        return link.position

    def having(self, state: State) -> Iterator[str]:
        return (target for target, link in self.links.items() if link.state == state)

    def most_promising(self) -> str | None:
        """Among equals, the one that was linked first."""
        return max(self.waiting, key=self._worth, default=None)

    def retry(self, now: float) -> None:
        self.halt = self.browser_problem = ""
        self.seconds = self.failures = 0
        for link in self.links.values():
            if link.state == State.FAILED and link.not_before <= now:
                link.state = State.AGAIN
        if self.sitemaps:
            failed = [url for url, state in self.sitemaps.items() if state == State.FAILED]
            self.sitemaps |= dict.fromkeys(failed, State.WAITING)

    def _worth(self, target: str) -> float:
        link = self.waiting[target]
        worth, mark = link.promise - _CROWDING * self.taken.get(link.family, 0), link.language
        if mark and (mark != self.edition if self.edition else mark[:2] != self.language):
            return worth - _TRANSLATION
        return worth

    def _forget_least_promising(self) -> None:
        """A large family loses its last members before a small one loses any."""
        ranks: Counter[str] = Counter()

        def worth(target: str) -> float:
            ranks[family := self.waiting[target].family] += 1
            return self._worth(target) - ranks[family] / 100

        for target in sorted(self.waiting, key=worth, reverse=True)[self.most_waiting :]:
            if target not in self.unvisited:
                del self.waiting[target], self.links[target]
