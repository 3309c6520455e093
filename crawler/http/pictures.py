"""Fetch pictures as pages are fetched: guarded, limited, politely and with robots.txt obeyed."""

import asyncio
from collections.abc import Collection

from crawler.http.client import Kind
from crawler.http.errands import run_errand
from crawler.http.session import CrawlContext, SiteSession
from crawler.outcomes import CrawlError, PauseError, Status
from crawler.urls.normalize import host_of, resolve

Pictures = dict[str, bytes | None]


def fetch_pictures(urls: Collection[str]) -> Pictures:
    """The bytes at each address; None where there are none to be had; no entry to try later.

    All are held in memory, so ask for about a hundred at a time.
    """
    pictures: Pictures = {}
    by_host: dict[str, dict[str, str]] = {}
    for given in urls:
        if url := resolve("file:///", given):
            by_host.setdefault(host_of(url), {})[given] = url
        else:
            pictures[given] = None

    run_errand(
        lambda context: asyncio.gather(*(_fetch(x, context, pictures) for x in by_host.values()))
    )
    return pictures


async def _fetch(url_by_given: dict[str, str], context: CrawlContext, pictures: Pictures) -> None:
    async with SiteSession(context, {}, {}) as reader:
        for given, url in url_by_given.items():
            try:
                _, reply = await reader.follow(url, Kind.PICTURE, lambda hop: None)
            except PauseError:
                return
            except CrawlError as error:
                if error.status is not Status.DEFERRED:
                    pictures[given] = None
                continue
            if reply.status < 500:
                pictures[given] = (reply.body() or None) if reply.status == 200 else None
