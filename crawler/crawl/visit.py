"""Visit one site: find its home page, then read its most telling pages."""

import asyncio
import hashlib
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus

from crawler.crawl.frontier import Frontier
from crawler.html import placeholders
from crawler.html.parse import THIN_TEXT, ParsedPage, parse_page
from crawler.html.redirects import onward_address
from crawler.html.sitemaps import read_sitemap
from crawler.http.client import Kind
from crawler.http.robots import header_directives
from crawler.http.session import CrawlContext, SiteSession
from crawler.limits import markup_excess
from crawler.outcomes import (
    CrawledPage,
    CrawlError,
    NoConnectionError,
    Outcome,
    PauseError,
    Reply,
    Status,
)
from crawler.urls.normalize import host_of, resolve, site_key
from crawler.urls.scope import Scope

_SIGNPOSTS = 3
_FEW_PAGES = 3  # with no more than these, a sitemap is looked for even if robots.txt names none
_REPEATS_IN_A_ROW = 8  # then every path is taken to answer with the same page
_FRAME_BONUS = 20
_STATUS_PHRASES = {status.value: f" ({status.phrase})" for status in HTTPStatus}


@dataclass
class Assignment:
    url: str
    page_limit: int
    request_limit: int | None = None
    known: dict[str, Reply] = field(default_factory=dict)  # stored pages, by address
    earlier: dict[str, Reply] = field(default_factory=dict)  # replies from before a pause


async def visit_site(assignment: Assignment, context: CrawlContext) -> Outcome:
    async with SiteSession(context, assignment.known, assignment.earlier) as session:
        session.request_limit = assignment.request_limit
        visit = _Visit(assignment, context, session)
        outcome = visit.outcome
        try:
            await visit.run()
        except CrawlError as error:
            outcome.status, outcome.reason, outcome.pages = error.status, error.reason, []
        except PauseError as pause:
            outcome.status, outcome.reason = Status.DEFERRED, pause.reason
            outcome.resume_at, outcome.replies = pause.until, session.replies
        outcome.requests = session.requests
        return outcome


class _Visit:
    def __init__(self, assignment: Assignment, context: CrawlContext, session: SiteSession) -> None:
        self.outcome = Outcome(Status.CRAWLED)
        self._assignment = assignment
        self._limits = context.client.limits
        self._session = session
        self._scope = Scope.around(assignment.url)
        self._anchors: dict[str, str] = {}
        self._bodies: set[int] = set()
        self._hashes: set[str] = set()
        self._repeats = 0

        self._tries_left = min(self._limits.page_requests, 3 * assignment.page_limit)

    async def run(self) -> None:
        url, reply, home = await self._find_home()
        self.outcome.home = url
        # A query can be all that tells two sites on one host apart.
        self.outcome.home_key = site_key(url) if "?" in self._assignment.url else self._scope.key
        placeholders.check_home(home)
        self._frontier = Frontier(self._scope, url, home.language)
        if url.endswith("/") and len(home.text) >= THIN_TEXT:  # no splash page, so these repeat it
            self._frontier.mark_seen(url + "index.html")
            self._frontier.mark_seen(url + "index.php")
        self._bodies.add(hash(reply.packed))
        self._take(url, reply, home, depth=0)
        await self._read_frontier()
        if self._wants_more() and "nofollow" not in home.directives:
            await self._add_sitemap_links(url)
            await self._read_frontier()

        if self.outcome.has_content:
            return
        if "noindex" in home.directives:
            raise CrawlError(Status.FORBIDDEN, "The site asks not to be indexed (noindex).")
        if placeholders.is_script_shell(home):
            raise CrawlError(Status.SCRIPT_ONLY, "The site shows nothing without JavaScript.")
        raise CrawlError(Status.EMPTY, "The site's pages have no text.")

    async def _find_home(self) -> tuple[str, Reply, ParsedPage]:
        url = self._assignment.url
        try:
            found = await self._read_home(url)
        except NoConnectionError:
            # An address without a scheme is tried as http, but some hosts speak only https.
            if not url.startswith("http://") or url.split("/")[2].count(":"):
                raise
            found = await self._read_home(url.replace("http", "https", 1))
        for _ in range(_SIGNPOSTS):
            url, reply, page = found
            onward = onward_address(page, reply, url, self._scope)
            if onward is None:
                break
            placeholders.check_destination(onward)
            found = await self._read_home(onward)
        return found

    async def _read_home(self, url: str) -> tuple[str, Reply, ParsedPage]:
        url, reply = await self._session.follow(url, Kind.PAGE, placeholders.check_destination)
        page = _parse(url, reply, self._anchors)
        self._scope = self._scope.after_move(url)
        return url, reply, page

    def _wants_more(self) -> bool:
        enough = len(self.outcome.pages) >= self._assignment.page_limit
        return not enough and self._tries_left > 0 and self._repeats < _REPEATS_IN_A_ROW

    async def _read_frontier(self) -> None:
        while self._wants_more() and (link := self._frontier.pop()):
            url, depth = link
            try:
                await self._read_page(url, depth)
            except CrawlError as error:
                if error.status is Status.FORBIDDEN:
                    continue  # no request was spent on it
                # A passing fault must not cost a page that was fine before.
                passing = error.status in (Status.DEFERRED, Status.CHALLENGE)
                if passing and (stored := self._session.stored_copy(url)):
                    self._take(url, stored, _parse(url, stored, self._anchors), depth)
            self._tries_left -= 1

    async def _read_page(self, url: str, depth: int) -> None:
        url, reply = await self._session.follow(url, Kind.PAGE, self._check_scope)
        self._frontier.mark_seen(url)
        if reply.status >= 300 or (reply.packed and hash(reply.packed) in self._bodies):
            reply.unread = b""
            _check_status(reply)
            self._repeats += 1
            return
        self._bodies.add(hash(reply.packed))
        # Yielding lets hundreds of visits parse in a row and then fetch in a row, which keeps
        # each kind of work in the processor's caches.
        await asyncio.sleep(0)
        self._take(url, reply, _parse(url, reply, self._anchors), depth)
        await asyncio.sleep(0)

    def _check_scope(self, url: str) -> None:
        if self._scope.target(url) is None:
            raise CrawlError(Status.FAILED, "It redirects off the site.")

    def _take(self, url: str, reply: Reply, page: ParsedPage, depth: int) -> None:
        """Note the page's links, and keep the page if it may be kept and says something new."""
        if "nofollow" not in page.directives:
            self._frontier.add(page.links, depth + 1)
        if shown := [*page.frames, *filter(None, [page.refresh])]:
            self._frontier.add(dict.fromkeys(shown, ""), depth, _FRAME_BONUS)
        if "noindex" in page.directives or not page.text:
            return
        digest = hashlib.sha256(f"{page.title}\n{page.text}".encode()).hexdigest()[:32]
        if digest in self._hashes:
            self._repeats += 1
            return
        self._repeats = 0
        self._hashes.add(digest)
        self.outcome.has_content = self.outcome.has_content or not placeholders.is_script_shell(
            page
        )
        links = "\n".join([f"{link}\t{anchor}" for link, anchor in page.links.items()])
        self.outcome.pages.append(CrawledPage(url, page.title, page.text, links, digest, reply))

    async def _add_sitemap_links(self, home: str) -> None:
        named = (resolve(home, x) for x in (await self._session.robots(home)).sitemaps)
        waiting = [url for url in named if url and host_of(url) == host_of(home)]
        if not waiting and len(self.outcome.pages) <= _FEW_PAGES:
            waiting = [f"{self._scope.origin}{self._scope.folder}/sitemap.xml"]

        def check_host(url: str) -> None:
            if host_of(url) != host_of(home):
                raise CrawlError(Status.FAILED, "The sitemap is on another host.")

        for _ in range(self._limits.sitemaps):
            if not waiting:
                return
            with suppress(CrawlError):
                check_host(url := waiting.pop(0))
                url, reply = await self._session.follow(url, Kind.SITEMAP, check_host)
                body = reply.body() if reply.status < 300 else b""
                addresses, is_index = read_sitemap(body, url, self._limits.sitemap_bytes)
                if is_index:
                    waiting += sorted(addresses, key=_sitemap_order)
                else:
                    self._frontier.add(dict.fromkeys(addresses, ""), depth=1)


def _sitemap_order(url: str) -> int:
    name = url.rpartition("/")[2].lower()
    if any(word in name for word in ("page", "tour", "trip", "product")):
        return 0
    return 2 if any(word in name for word in ("post", "tag", "categor", "author", "image")) else 1


def _check_status(reply: Reply) -> None:
    if reply.status >= 300:
        may_pass = reply.status >= 500 or reply.status == 408
        answer = f"{reply.status}{_STATUS_PHRASES.get(reply.status, '')}"
        status = Status.DEFERRED if may_pass else Status.FAILED
        raise CrawlError(status, f"The server answered {answer}.")


def _parse(url: str, reply: Reply, anchors: dict[str, str]) -> ParsedPage:
    """The page in a reply. Raises if the reply is not a page of the site."""
    html = reply.body()
    if excess := markup_excess(html):
        raise CrawlError(Status.FAILED, f"The page has {excess}.")
    page = parse_page(html, url, anchors)
    placeholders.check_for_challenge(page)
    _check_status(reply)
    if not html:
        raise CrawlError(Status.EMPTY, "The address gives a file or an empty answer, not a page.")
    if reply.robots_tag:
        page.directives |= header_directives(reply.robots_tag)
    return page
