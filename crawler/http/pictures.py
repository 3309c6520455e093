"""Fetch pictures as pages are fetched: guarded, limited, politely and with robots.txt obeyed."""

import asyncio
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.db import connection, transaction

from crawler.crawl.claims import claim_hosts, release_hosts
from crawler.http.client import Client, Kind
from crawler.http.event_loop import run_on_new_loop
from crawler.http.politeness import Politeness
from crawler.http.session import CrawlContext, SiteSession
from crawler.models import Host
from crawler.outcomes import CrawlError, PauseError, Status
from crawler.sites import current_blocklist
from crawler.urls.normalize import host_of, resolve
from travelsite.core.identity import user_agent
from travelsite.core.work.leases import Lease

_TICK_SECONDS = 0.2

Pictures = dict[str, bytes | None]


def fetch_pictures(urls: Collection[str]) -> Pictures:
    """The bytes at each address; None where there are none to be had; no entry to try later.

    All are held in memory, so ask for about a hundred at a time.
    """
    limits = settings.CRAWL_LIMITS
    context = CrawlContext(
        Client(settings.CRAWL_NETWORKS, user_agent(), limits),
        Politeness(settings.CRAWL_DELAY, limits.longest_wait),
        current_blocklist(),
    )
    pictures: Pictures = {}
    by_host: dict[str, dict[str, str]] = {}
    for given in urls:
        if url := resolve("file:///", given):
            by_host.setdefault(host_of(url), {})[given] = url
        else:
            pictures[given] = None

    async def fetch_all(lease: Lease, database: ThreadPoolExecutor) -> None:
        loop, politeness = asyncio.get_running_loop(), context.politeness
        work = asyncio.gather(*(_fetch(x, context, pictures) for x in by_host.values()))
        while not work.done():
            await asyncio.wait([work], timeout=_TICK_SECONDS)
            question = (lease, politeness.take_idle(), politeness.wanted())
            politeness.grant(await loop.run_in_executor(database, _exchange_hosts, *question))
        await work

    with Lease(Host) as lease, ThreadPoolExecutor(1) as database:
        run_on_new_loop(fetch_all(lease, database))
        database.submit(_exchange_hosts, lease, context.politeness.take_idle(), [])
        database.submit(lambda: connection.close())
    return pictures


@transaction.atomic
def _exchange_hosts(lease: Lease, idle: dict[str, float], wanted: list[str]) -> dict[str, float]:
    release_hosts(lease, idle)
    return claim_hosts(lease, wanted)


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
