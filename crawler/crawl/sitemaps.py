"""Add the addresses in a site's sitemaps to its frontier, one file at a time."""

import asyncio
import re

from crawler.crawl.frontier import Frontier
from crawler.crawl.links import State
from crawler.html.sitemaps import Sitemap, parse_sitemap
from crawler.http.client import Kind
from crawler.http.session import HaltError, SiteSession
from crawler.limits import Limits
from crawler.outcomes import CrawlError, Status
from crawler.urls.normalize import host_of, resolve
from crawler.urls.page_kind import speaks_of_tours
from travelsite.core.batches import batches

_NO_PAGES = re.compile(r"tag|categor|taxonom|author|users|image|video|attachment")
_ARTICLES = re.compile(r"(?<![a-z])post(?![a-z])|blog|news|article")
_NUMBERS = re.compile(r"[\d_-]*\d")
_BONUS = 2


async def read_next_sitemap(frontier: Frontier, session: SiteSession, limits: Limits) -> None:
    scope = frontier.scope
    usual = f"{scope.origin}{scope.folder}/sitemap.xml"
    named = [x for y in (await session.robots(usual)).sitemaps if (x := resolve(usual, y))]
    if frontier.sitemaps is None:
        own = [url for url in named if host_of(url) == host_of(usual)]
        frontier.sitemaps = dict.fromkeys(own[: limits.sitemaps] or [usual], State.WAITING)
    states = frontier.sitemaps
    url = max((x for x, state in states.items() if state == State.WAITING), key=_promise)
    try:
        sitemap = await _fetch(url, session, limits)
    except HaltError:
        raise
    except CrawlError as error:
        is_missed = error.status is Status.DEFERRED and (url != usual or url in named)
        states[url] = State.FAILED if is_missed else State.NOTHING
        return
    states[url] = State.READ
    if not sitemap.is_index:
        await _add_pages(frontier, url, sitemap)
        return
    listed = [x for x in sitemap.entries if x not in states and not _NO_PAGES.search(_name(x))]
    listed.sort(key=_promise, reverse=True)
    # One file of articles is enough to see whether the site keeps its tours among them.
    articles = sum(_promise(x) < 0 for x in listed)
    wanted = listed[: len(listed) - max(0, articles - 1)]
    states |= dict.fromkeys(wanted[: max(0, limits.sitemaps - len(states))], State.WAITING)


async def _fetch(url: str, session: SiteSession, limits: Limits) -> Sitemap:
    def check_host(hop: str) -> None:
        if host_of(hop) != session.home_host:
            raise CrawlError(Status.FAILED, "The sitemap is on another host.")

    check_host(url)
    url, reply = await session.follow(url, Kind.SITEMAP, check_host)
    if reply.status >= 300 and reply.status not in (404, 410):
        raise CrawlError(Status.DEFERRED, "The sitemap could not be read.")
    return parse_sitemap(reply.body(), url, limits.sitemap_bytes)


async def _add_pages(frontier: Frontier, url: str, sitemap: Sitemap) -> None:
    name, promise = _name(url), _promise(url)
    for entries in batches(sitemap.entries.items(), 500):
        frontier.add(dict.fromkeys((x for x, _ in entries), ""), depth=1, bonus=_BONUS * promise)
        for address, lastmod in entries:
            if link := frontier.links.get(frontier.scope.target(address) or ""):
                link.sitemap, link.lastmod = name, lastmod.timestamp() if lastmod else 0
                if promise < 0:
                    link.trials = min(link.trials, 2)
        await asyncio.sleep(0)  # a long list must not hold up the other sites


def _name(url: str) -> str:
    """The same for the parts of one list."""
    return _NUMBERS.sub("", url.rpartition("/")[2].lower())


def _promise(url: str) -> int:
    name = _name(url)
    return -1 if _ARTICLES.search(name) else int(speaks_of_tours(name) or "product" in name)
