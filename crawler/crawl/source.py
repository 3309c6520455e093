"""Get one page of a site, parsed: from its server, from the database or from the browser."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import TYPE_CHECKING

from crawler.browser.chromium import Browser
from crawler.browser.need import needs_browser
from crawler.browser.resources import Resources
from crawler.crawl.assignment import LoadPage
from crawler.crawl.pages import PageRecord, SitePages
from crawler.html import placeholders
from crawler.html.parse import ParsedPage, parse_page
from crawler.http.client import Kind
from crawler.http.robots import header_directives
from crawler.http.session import SiteSession
from crawler.outcomes import CrawlError, Reply, Status, pack
from crawler.urls.normalize import split

if TYPE_CHECKING:  # it imports Playwright
    from crawler.browser.tab import Tab

_STATUS_PHRASES = {status.value: f" ({status.phrase})" for status in HTTPStatus}
_SMALL_PAGE = 100_000  # bytes


class GoneError(CrawlError):
    """The server says that there is no such page."""


class NoPageError(CrawlError):
    """The address leads to a file, or off the site."""


@dataclass(slots=True)
class Served:
    url: str  # after redirects
    reply: Reply
    page: ParsedPage
    is_drawn: bool = False


class PageSource:
    def __init__(self, session: SiteSession, pages: SitePages, load: LoadPage) -> None:
        self._session = session
        self._pages = pages
        self._load = load
        self._anchors: dict[str, str] = {}
        self._resources = Resources(self._fetch_resource)
        self._apps: dict[str, Reply] = {}
        self._tab: Tab | None = None
        self._open = AsyncExitStack()

    @property
    def has_rendered(self) -> bool:
        return self._tab is not None

    @property
    def unexplored(self) -> int:
        """Controls in the browser that may show more, and were not tried."""
        return self._tab.unexplored if self._tab else 0

    async def aclose(self) -> None:
        await self._open.aclose()

    async def get(self, url: str, check_hop: Callable[[str], None]) -> Served:
        """Raises unless the answer is a page of the site."""
        url, reply = await self._session.follow(url, Kind.PAGE, check_hop)
        if reply.status == 304 and (record := self._pages.by_target.get(split(url)[1])):
            stored = await self._reply_of(record)
            reply = replace(stored, robots_tag=reply.robots_tag or stored.robots_tag)
        if reply.status in (404, 410):
            raise GoneError(Status.FAILED, _answer(reply))
        # Yielding lets hundreds of visits parse in a row and then fetch in a row, which keeps
        # each kind of work in the processor's caches. Large pages would fill the memory meanwhile.
        if len(reply.unread) < _SMALL_PAGE:
            await asyncio.sleep(0)
        page = self._parse(url, reply)
        placeholders.check_notice(page)
        if reply.status == 503 and reply.retry_after:
            raise CrawlError(Status.DEFERRED, _answer(reply), reply.retry_after)
        if reply.status >= 300:
            may_pass = reply.status >= 500 or reply.status == 408
            raise CrawlError(Status.DEFERRED if may_pass else Status.FAILED, _answer(reply))
        if not reply.packed:
            reason = "The address gives a file or an empty answer, not a page."
            raise NoPageError(Status.EMPTY, reason)
        return Served(url, reply, page)

    async def stored(self, record: PageRecord) -> ParsedPage:
        return self._parse(record.url, await self._reply_of(record), record.rendered)

    async def needs_browser(self, served: Served) -> bool:
        return await needs_browser(served.url, served.page, self._resources)

    async def draw(self, browser: Browser, url: str, plain: Reply) -> list[Served]:
        """The page as its scripts draw it, then what clicks show."""
        if self._tab is None:
            self._tab = await self._open.enter_async_context(browser.tab(self._resources))
        try:
            views = await self._tab.read(url, plain.body())
        finally:
            self._session.leave_other_hosts()
        drawn = []
        for number, view in enumerate(views):
            address = view.url if number else url
            reply = Reply(200, pack(view.html), robots_tag=plain.robots_tag)
            drawn.append(Served(address, reply, self._parse(address, reply, True), True))
        return drawn

    async def app_at(self, url: str, check_hop: Callable[[str], None]) -> Reply:
        """The page whose scripts draw routes that the server does not know."""
        if url not in self._apps:
            self._apps[url] = (await self.get(url, check_hop)).reply
        return self._apps[url]

    async def _fetch_resource(self, url: str, headers: Mapping[str, str]) -> tuple[str, Reply]:
        return await self._session.get_resource(url, headers, in_browser=self.has_rendered)

    async def _reply_of(self, record: PageRecord) -> Reply:
        return record.content.reply if record.content else await self._load(record.id or 0)

    def _parse(self, url: str, reply: Reply, is_drawn: bool = False) -> ParsedPage:
        page = parse_page(reply.body(), url, self._anchors, routes=is_drawn)
        if reply.robots_tag:
            page.directives |= header_directives(reply.robots_tag)
        return page


def _answer(reply: Reply) -> str:
    return f"The server answered {reply.status}{_STATUS_PHRASES.get(reply.status, '')}."
