"""A site's stored pages during a visit, and the rules by which one is kept, replaced or dropped."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from crawler.html.parse import THIN_TEXT, ParsedPage
from crawler.outcomes import CrawlError, Reply, Status
from crawler.urls.normalize import split

GIVE_UP_AFTER = timedelta(days=21)  # for a page or a site that cannot be read
GIVE_UP_CRAWLS = 3
COLLAPSE_WAIT = timedelta(days=1)
UNLINKED = "Nothing on the site links to it any more."
COLLAPSED = "Most of its content has vanished at once, which a later crawl must confirm."
_COLLAPSE_SHARE = 0.25
_FEWEST_VANISHED = 3


class CollapseError(CrawlError):
    def __init__(self) -> None:
        super().__init__(Status.DEFERRED, COLLAPSED, COLLAPSE_WAIT.total_seconds())


@dataclass(slots=True)
class Content:
    text: str
    links: str  # one a line: the address, a tab, the anchor text
    reply: Reply

    @property
    def size(self) -> int:
        return len(self.text) + len(self.links) + len(self.reply.packed)


@dataclass(slots=True)
class PageRecord:
    """A stored page without its content, unless that is new."""

    id: int | None
    position: int
    url: str
    title: str
    content_hash: str
    html_hash: str
    etag: str
    last_modified: str
    rendered: bool
    seen_at: datetime
    text_length: int
    problem: str = ""
    misses: int = 0
    missed_since: datetime | None = None
    content: Content | None = None

    @property
    def validators(self) -> dict[str, str]:
        """A drawn page has none: its HTML stays the same while its data changes."""
        headers = {"If-None-Match": self.etag, "If-Modified-Since": self.last_modified}
        return {name: value for name, value in headers.items() if value and not self.rendered}

    def has_collapsed_to(self, page: ParsedPage) -> bool:
        shrank = len(page.text) < _COLLAPSE_SHARE * self.text_length
        return shrank and self.text_length >= THIN_TEXT

    def confirms_collapse(self, page: ParsedPage) -> bool:
        """Whether an earlier crawl saw it too. A page that is next to empty must stay so a day."""
        lasts = len(page.text) >= THIN_TEXT or self.missed_for() >= COLLAPSE_WAIT
        return self.problem == COLLAPSED and lasts

    def missed_for(self) -> timedelta:
        return datetime.now(UTC) - self.missed_since if self.missed_since else timedelta()


def text_hash(page: ParsedPage) -> str:
    return hashlib.sha256(f"{page.title}\n{page.text}".encode()).hexdigest()[:32]


def new_record(url: str, reply: Reply, page: ParsedPage, digest: str, position: int) -> PageRecord:
    links = "\n".join([f"{link}\t{anchor}" for link, anchor in page.links.items()])
    html_hash = hashlib.sha256(reply.packed).hexdigest()[:32]
    return PageRecord(
        *(None, position, url, page.title, digest, html_hash, reply.etag, reply.last_modified),
        *(False, datetime.now(UTC), len(page.text)),
        content=Content(page.text, links, reply),
    )


class SitePages:
    """The pages by target, so that they are still known after a move to another host."""

    def __init__(self, stored: Iterable[PageRecord] = ()) -> None:
        self.stored = list(stored)  # as the visit found them, in order
        self.new_bytes = 0
        self.by_target: dict[str, PageRecord] = {}
        self.dropped_ids: list[int] = []
        self.noted: dict[int, PageRecord] = {}  # stored ones whose record alone has changed
        for record in self.stored:
            self.put(split(record.url)[1], record)

    def __len__(self) -> int:
        return len(self.by_target)

    def in_order(self) -> list[PageRecord]:
        return sorted(self.by_target.values(), key=lambda record: record.position)

    def put(self, target: str, record: PageRecord) -> None:
        self.drop(target)
        self.by_target[target] = record
        self.new_bytes += record.content.size if record.content else 0

    def drop(self, target: str) -> None:
        if (record := self.by_target.pop(target, None)) and record.id:
            self.dropped_ids.append(record.id)
            self.noted.pop(record.id, None)

    def keep(self, record: PageRecord, position: int) -> None:
        record.position = position
        if record.id:
            self.noted[record.id] = record

    def miss(self, record: PageRecord, problem: str) -> None:
        """Each kind of miss is counted afresh, so that one never hastens another."""
        if record.problem != problem and {record.problem, problem} & {UNLINKED, COLLAPSED}:
            record.misses, record.missed_since = 0, None
        record.problem, record.misses = problem[:300], min(record.misses + 1, 1000)
        record.missed_since = record.missed_since or datetime.now(UTC)
        self.keep(record, record.position)

    def drop_gone(self, gone: Iterable[str], is_confirmed: bool) -> list[str]:
        """Drop these pages, unless they are most of the site. Returns those that were held back."""
        present = [target for target in gone if target in self.by_target]
        is_confirmed = is_confirmed or any(self.by_target[x].problem == COLLAPSED for x in present)
        if self._is_most(len(present)) and not is_confirmed:
            for target in present:
                self.miss(self.by_target[target], COLLAPSED)
            return present
        for target in present:
            self.drop(target)
        return []

    def is_collapsing(self) -> bool:
        """Whether most pages are only kept until a later crawl confirms their loss."""
        return self._is_most(sum(x.problem == COLLAPSED for x in self.by_target.values()))

    def _is_most(self, count: int) -> bool:
        return count >= _FEWEST_VANISHED and 2 * count > len(self)

    def trim(self, most: int, unvisited: Collection[str]) -> None:
        order = sorted(self.by_target, key=lambda x: (x in unvisited, self.by_target[x].position))
        for target in order[most:]:
            self.drop(target)

    def release_content(self) -> None:
        """Once it is stored. An ended visit's objects may wait long for the cycle collector."""
        for record in self.by_target.values():
            record.content = None

    def content_hash(self, first_pages: int) -> str:
        return _hash_of(record.content_hash for record in self.in_order()[:first_pages])

    def source_hash(self) -> str:
        return _hash_of(x.url + x.html_hash for x in self.by_target.values())


def _hash_of(parts: Iterable[str]) -> str:
    return hashlib.blake2b("".join(sorted(parts)).encode(), digest_size=16).hexdigest()
