"""One site's requests. Each hop passes the blocklist and robots.txt and waits for its turn."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Self

from crawler.html import placeholders
from crawler.http.client import Client, Connection, DroppedError, Kind
from crawler.http.event_loop import Deadline
from crawler.http.politeness import HostTurns, Politeness, asks_to_wait
from crawler.http.robots import Robots
from crawler.outcomes import CrawlError, PauseError, Reply, Status
from crawler.urls.blocklist import BLOCKED_REASON, Blocklist
from crawler.urls.normalize import absolute, host_of, resolve, split

_REDIRECTS = (301, 302, 303, 307, 308)
_ROBOTS_REDIRECTS = 5  # RFC 9309: past these the file counts as missing
_TRIES = 3
_HEAVY_PAGE = 250_000  # bytes
_HEAVY_PAGES_AT_ONCE = 48
_ANY_ROOM = nullcontext()
_WAIT_WHEN_NOT_TOLD = 5  # seconds, after a 429 without Retry-After
_PAUSE_WHEN_STILL_BUSY = 900
_FAILURES_IN_A_ROW = 4
_BUSY_PAGES_IN_A_ROW = 3  # then it is the server that is busy

Headers = Mapping[str, str]


class HaltError(CrawlError):
    """No further request may be made of the site for now."""

    def __init__(self, reason: str) -> None:
        super().__init__(Status.DEFERRED, reason)


class TooBusyError(PauseError):
    """The server has answered this very address with a request to wait."""


@dataclass
class CrawlContext:
    """What all visits on one event loop share."""

    client: Client
    politeness: Politeness
    blocklist: Blocklist = field(default_factory=Blocklist)
    usual_page_bytes: float = 2 * _HEAVY_PAGE  # a running mean, cautious until pages are seen
    heavy_pages: asyncio.Semaphore = field(
        default_factory=lambda: asyncio.Semaphore(_HEAVY_PAGES_AT_ONCE)
    )

    def room_for(self, kind: Kind) -> AbstractAsyncContextManager[None]:
        """Each answer on its way fills buffers, so while pages are heavy few are asked for."""
        is_heavy = kind is Kind.PAGE and self.usual_page_bytes > _HEAVY_PAGE
        return self.heavy_pages if is_heavy else _ANY_ROOM


class SiteSession:
    def __init__(
        self, context: CrawlContext, validators: Mapping[str, Headers], earlier: dict[str, Reply]
    ) -> None:
        """`validators` are the stored pages', by address. `earlier` has replies from before."""
        self.requests = 0
        self.request_limit: int | None = None
        self.seconds = 0.0  # that the site has taken to answer
        self.was_answered = False
        self.home_host = ""  # once the home page is found
        self.replies = dict(earlier)  # with which a later visit goes on without asking again
        self._context = context
        self._limits = context.client.limits
        self._validators = validators
        self._earlier = earlier
        self._lasting: set[str] = set()
        self._connection = Connection(context.client)
        self._robots: dict[str, Robots] = {}
        self._turns: dict[str, HostTurns] = {}
        self._resource_lock = asyncio.Lock()
        self._keeps_delay = True
        self._failures = 0
        self._busy_pages = 0

    @property
    def bytes_read(self) -> int:
        return self._connection.bytes_read

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *details: object) -> None:
        while self._turns:
            self._context.politeness.leave(self._turns.popitem()[1])
        await self._connection.close()

    async def follow(
        self, url: str, kind: Kind, check_hop: Callable[[str], None], headers: Headers | None = None
    ) -> tuple[str, Reply]:
        """Get an address, through its redirects. `check_hop` raises to refuse one."""
        for hop in range(self._limits.redirects + 1):
            self._check_blocklist(url)
            if not (await self.robots(url)).allow(url):
                raise CrawlError(Status.FORBIDDEN, "Its robots.txt forbids crawling.")
            reply = await self._get(url, kind, headers or self._validators.get(url, {}))
            if reply.status not in _REDIRECTS:
                # A session id that a redirect has added is sent, but is no part of the address.
                return (hop and resolve(url, url)) or url, reply
            if not reply.location or not (target := absolute(url, reply.location)):
                raise CrawlError(Status.FAILED, "It redirects to something that is not a web page.")
            check_hop(url := target)
        raise CrawlError(Status.FAILED, f"It redirects more than {self._limits.redirects} times.")

    async def get_resource(self, url: str, headers: Headers, in_browser: bool) -> tuple[str, Reply]:
        """A page's script or data, from any host. How that goes is not held against the site."""
        async with self._resource_lock:
            before = self.seconds, self._failures
            self._keeps_delay = not in_browser
            try:
                return await self.follow(url, Kind.RESOURCE, lambda hop: None, headers)
            except PauseError as pause:
                raise CrawlError(Status.DEFERRED, pause.reason) from pause
            finally:
                (self.seconds, self._failures), self._keeps_delay = before, True

    def leave_other_hosts(self) -> None:
        """Other workers may be waiting for a host that serves many sites' scripts."""
        for host in self._turns.keys() - {self.home_host}:
            self._context.politeness.leave(self._turns.pop(host))

    def forget_pages(self) -> None:
        """Once a page is dealt with, a later visit needs only robots.txt and the site's scripts."""
        for url in self.replies.keys() - self._lasting - self._earlier.keys():
            del self.replies[url]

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

    async def _read_robots(self, url: str) -> tuple[str, Robots]:
        for _ in range(_ROBOTS_REDIRECTS + 1):
            reply = await self._get(url, Kind.ROBOTS, {})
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

    async def _get(self, url: str, kind: Kind, headers: Headers) -> Reply:
        if kind in (Kind.ROBOTS, Kind.RESOURCE):
            self._lasting.add(url)
        if reply := self._earlier.pop(url, None):
            return reply
        turns = await self._turns_at(url)
        for attempt in range(1, _TRIES + 1):
            try:
                reply, must_wait = await self._request(url, kind, headers, turns, attempt)
            except DroppedError:
                if attempt > 1:
                    raise
                continue
            if not must_wait:
                if self._keeps_delay:  # what the browser loads is too much to keep
                    self.replies[url] = reply
                return reply
            if attempt == _TRIES:
                turns.not_before = max(turns.not_before, time.time() + _PAUSE_WHEN_STILL_BUSY)
            if turns.not_before > time.time() + self._limits.longest_wait:
                break
        raise TooBusyError(turns.not_before, asks_to_wait(turns.not_before - time.time()))

    async def _request(
        self, url: str, kind: Kind, headers: Headers, turns: HostTurns, attempt: int
    ) -> tuple[Reply, bool]:
        """The reply, and whether it asks us to wait and ask again."""
        self._check_budget()
        left = self._limits.site_seconds - self.seconds
        deadline = Deadline(min(self._limits.request_seconds, left))
        context = self._context
        async with context.politeness.turn(turns, self._keeps_delay), context.room_for(kind):
            self.requests += 1
            self._failures += 1
            try:
                reply = await self._connection.get(url, kind, headers, deadline)
            finally:
                self.seconds += deadline.spent
            self._failures, self.was_answered = 0, True
            if kind is Kind.PAGE:
                context.usual_page_bytes += (len(reply.unread) - context.usual_page_bytes) / 10
            # Still in turn, so that no other visit to the host slips in before the wait is set.
            if (wait := self._wait_asked(reply, kind, attempt)) is not None:
                turns.not_before = time.time() + wait
        return reply, wait is not None

    def _wait_asked(self, reply: Reply, kind: Kind, attempt: int) -> float | None:
        """The seconds that the whole host is to be left alone; None if it has not asked."""
        if reply.status not in (429, 503):
            self._busy_pages *= kind is not Kind.PAGE
            return None
        if placeholders.is_challenge(reply.body()):
            raise CrawlError(Status.CHALLENGE, placeholders.CHALLENGE_REASON)
        if reply.status == 429:
            return _WAIT_WHEN_NOT_TOLD if reply.retry_after is None else reply.retry_after
        if reply.retry_after is None or not self.home_host or kind is Kind.ROBOTS:
            return reply.retry_after
        if reply.retry_after <= self._limits.longest_wait and attempt < _TRIES:
            return reply.retry_after
        # One inner page may be out of service while the others are fine.
        self._busy_pages += 1
        return reply.retry_after if self._busy_pages >= _BUSY_PAGES_IN_A_ROW else None

    def _check_budget(self) -> None:
        if self.request_limit is not None and self.requests >= self.request_limit:
            raise HaltError("Its share of the discovery budget ran out.")
        if self.seconds >= self._limits.site_seconds:
            raise HaltError(f"The site took more than {self._limits.site_seconds:g} seconds.")
        if self.bytes_read > self._limits.site_bytes:
            raise HaltError(f"The site sent more than {self._limits.site_bytes >> 20} MB.")
        if self._failures >= _FAILURES_IN_A_ROW:
            raise HaltError("The server stopped answering.")
