"""The scripts and data that a site's pages ask for, each fetched once a visit by the crawler."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from crawler.browser.code import Code
from crawler.outcomes import CrawlError, Reply, Status
from crawler.urls.normalize import authority_of

Fetch = Callable[[str, Mapping[str, str]], Awaitable[tuple[str, Reply]]]
"""Gets an address, with these further headers, through the guard, robots.txt and its redirects."""

MOST_REQUESTS = 1000
MOST_BYTES = 32 << 20
_FAILURES_A_HOST = 2


@dataclass(frozen=True)
class Resource:
    status: int
    content_type: str
    body: bytes

    @cached_property
    def code(self) -> Code | None:
        """None if the server has no such script, and says so or sends a page in its place."""
        is_script = self.body and not self.body.lstrip().startswith(b"<")
        return Code(self.body.decode(errors="replace")) if is_script else None


@dataclass(frozen=True, slots=True)
class Missing:
    may_pass: bool  # else it is forbidden, or will never be there


class Resources:
    def __init__(self, fetch: Fetch) -> None:
        self._fetch = fetch
        self._known: dict[tuple[str, str], Resource | Missing] = {}
        self._hosts: dict[str, asyncio.Lock] = {}
        self._failures: Counter[str] = Counter()
        self._bytes = 0

    async def get(self, url: str, headers: Mapping[str, str] | None = None) -> Resource | Missing:
        host, headers = authority_of(url), headers or {}
        # What was read as a script has not been allowed as data for another origin.
        key = (url, headers.get("Origin", ""))
        if key not in self._known:
            async with self._hosts.setdefault(host, asyncio.Lock()):
                if key not in self._known:
                    if self._is_spent(host):
                        return Missing(may_pass=True)
                    self._known[key] = await self._request(url, host, headers)
        return self._known[key]

    def _is_spent(self, host: str) -> bool:
        is_dead = self._failures[host] >= _FAILURES_A_HOST
        return is_dead or len(self._known) >= MOST_REQUESTS or self._bytes > MOST_BYTES

    async def _request(self, url: str, host: str, headers: Mapping[str, str]) -> Resource | Missing:
        try:
            _, reply = await self._fetch(url, headers)
        except CrawlError as error:
            self._failures[host] += error.status is Status.DEFERRED
            return Missing(may_pass=error.status is Status.DEFERRED)
        self._failures[host] = 0
        if reply.status >= 500 or reply.status == 429:
            return Missing(may_pass=True)
        body = reply.body()
        self._bytes += len(body)
        return Resource(reply.status, reply.content_type, body)
