"""One site's requests. Each hop passes the blocklist and robots.txt and waits for its turn."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

from crawler.http.client import Client, Connection, DroppedError, Kind
from crawler.http.politeness import HostTurns, Politeness
from crawler.http.robots import Robots
from crawler.outcomes import CrawlError, PauseError, Reply, Status
from crawler.urls.blocklist import BLOCKED_REASON, Blocklist
from crawler.urls.normalize import host_of, resolve, split

_REDIRECTS = (301, 302, 303, 307, 308)
_ROBOTS_REDIRECTS = 5  # RFC 9309: past these the file counts as missing
_TRIES = 3
_WAIT_WHEN_NOT_TOLD = 5  # seconds, after a 429 without Retry-After
_PAUSE_WHEN_STILL_BUSY = 900
_FAILURES_IN_A_ROW = 4


@dataclass
class CrawlContext:
    """What all visits on one event loop share."""

    client: Client
    politeness: Politeness
    blocklist: Blocklist = field(default_factory=Blocklist)


class SiteSession:
    def __init__(
        self, context: CrawlContext, known: dict[str, Reply], earlier: dict[str, Reply]
    ) -> None:
        """`known` has the stored pages, `earlier` the replies from before a pause."""
        self.requests = 0
        self.request_limit: int | None = None
        self.replies = dict(earlier)
        self._context = context
        self._limits = context.client.limits
        self._known = known
        self._earlier = earlier
        self._connection = Connection(context.client)
        self._robots: dict[str, Robots] = {}
        self._turns: dict[str, HostTurns] = {}
        self._seconds_left = self._limits.site_seconds
        self._failures = 0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *details: object) -> None:
        for turns in self._turns.values():
            self._context.politeness.leave(turns)
        await self._connection.close()

    async def follow(
        self, url: str, kind: Kind, check_hop: Callable[[str], None]
    ) -> tuple[str, Reply]:
        """Get an address, through its redirects. `check_hop` raises to refuse one."""
        for _ in range(self._limits.redirects + 1):
            self._check_blocklist(url)
            if not (await self.robots(url)).allow(url):
                raise CrawlError(Status.FORBIDDEN, "Its robots.txt forbids crawling.")
            reply = await self._get(url, kind)
            if reply.status not in _REDIRECTS:
                return url, reply
            if not reply.location or not (target := resolve(url, reply.location)):
                raise CrawlError(Status.FAILED, "It redirects to something that is not a web page.")
            check_hop(url := target)
        raise CrawlError(Status.FAILED, f"It redirects more than {self._limits.redirects} times.")

    async def robots(self, url: str) -> Robots:
        origin = split(url)[0]
        if origin not in self._robots:
            final_url, robots = await self._read_robots(origin + "/robots.txt")
            self._robots[origin] = robots
            if final_url.endswith("/robots.txt"):
                self._robots.setdefault(final_url.removesuffix("/robots.txt"), robots)
            for address in (url, final_url):
                turns = await self._turns_at(address)
                turns.delay = max(turns.delay, robots.delay)
        return self._robots[origin]

    def stored_copy(self, url: str) -> Reply | None:
        return self._known.get(url)

    async def _read_robots(self, url: str) -> tuple[str, Robots]:
        for _ in range(_ROBOTS_REDIRECTS + 1):
            reply = await self._get(url, Kind.ROBOTS)
            text = reply.body().decode()
            target = resolve(url, reply.location) if reply.status in _REDIRECTS else None
            if target is None:
                break
            self._check_blocklist(url := target)
        if reply.status >= 500:
            reason = f"Its robots.txt could not be read: the server answered {reply.status}."
            raise CrawlError(Status.DEFERRED, reason)
        return url, Robots(text if reply.status < 300 else "")

    def _check_blocklist(self, url: str) -> None:
        if url in self._context.blocklist:
            raise CrawlError(Status.BLOCKED, BLOCKED_REASON)

    async def _turns_at(self, url: str) -> HostTurns:
        host = host_of(url)
        if host not in self._turns:
            self._turns[host] = await self._context.politeness.join(host)
        return self._turns[host]

    async def _get(self, url: str, kind: Kind) -> Reply:
        if reply := self._earlier.pop(url, None):
            return reply
        turns = await self._turns_at(url)
        for attempt in range(_TRIES):
            try:
                reply = await self._request(url, kind, turns)
            except DroppedError:
                if attempt:
                    raise
                continue
            if not (reply.status == 429 or (reply.status == 503 and reply.retry_after is not None)):
                self.replies[url] = reply
                return reply
        turns.not_before = max(turns.not_before, time.time() + _PAUSE_WHEN_STILL_BUSY)
        raise PauseError(turns.not_before, "The server says that it is too busy.")

    async def _request(self, url: str, kind: Kind, turns: HostTurns) -> Reply:
        self._check_budget()
        stored = self._known.get(url) if kind is Kind.PAGE else None
        headers = {}
        if stored and stored.etag:
            headers["If-None-Match"] = stored.etag
        if stored and stored.last_modified:
            headers["If-Modified-Since"] = stored.last_modified
        seconds = min(self._limits.request_seconds, self._seconds_left)
        async with self._context.politeness.turn(turns):
            self.requests += 1
            self._failures += 1
            started = time.monotonic()
            try:
                reply = await self._connection.get(url, kind, headers, seconds)
            finally:
                self._seconds_left -= time.monotonic() - started
            self._failures = 0
            # Still in turn, so that no other visit to the host slips in before the wait is set.
            if reply.status == 429 and reply.retry_after is None:
                turns.not_before = time.time() + _WAIT_WHEN_NOT_TOLD
            elif reply.status in (429, 503):
                turns.not_before = time.time() + (reply.retry_after or 0)
        return stored if stored and reply.status == 304 else reply

    def _check_budget(self) -> None:
        if self.request_limit is not None and self.requests >= self.request_limit:
            raise CrawlError(Status.DEFERRED, "Its share of the discovery budget ran out.")
        if self._seconds_left <= 0:
            seconds = self._limits.site_seconds
            raise CrawlError(Status.DEFERRED, f"The site took more than {seconds:g} seconds.")
        if self._connection.bytes_read > self._limits.site_bytes:
            megabytes = self._limits.site_bytes >> 20
            raise CrawlError(Status.DEFERRED, f"The site sent more than {megabytes} MB.")
        if self._failures >= _FAILURES_IN_A_ROW:
            raise CrawlError(Status.DEFERRED, "The server stopped answering.")
