"""Requests outside a crawl, made as a crawl makes them: guarded, politely, obeying robots.txt."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.conf import settings
from django.db import connection, transaction

from crawler.crawl.claims import claim_hosts, release_hosts
from crawler.http.client import Client
from crawler.http.event_loop import run_on_new_loop
from crawler.http.politeness import Politeness
from crawler.http.session import CrawlContext
from crawler.models import Host
from crawler.sites import current_blocklist
from travelsite.core.identity import user_agent
from travelsite.core.work.leases import Lease

_TICK_SECONDS = 0.2

T = TypeVar("T")


def run_errand(errand: Callable[[CrawlContext], Awaitable[T]]) -> T:
    """Run it on an event loop of its own, with the lease of each host while it asks there."""
    limits = settings.CRAWL_LIMITS
    politeness = Politeness(settings.CRAWL_DELAY, limits.longest_wait)
    client = Client(settings.CRAWL_NETWORKS, user_agent(), limits)
    context = CrawlContext(client, politeness, current_blocklist())
    results: list[T] = []

    async def run(lease: Lease, database: ThreadPoolExecutor) -> None:
        loop, work = asyncio.get_running_loop(), asyncio.ensure_future(errand(context))
        while not work.done():
            await asyncio.wait([work], timeout=_TICK_SECONDS)
            question = (lease, politeness.take_idle(), politeness.wanted())
            politeness.grant(await loop.run_in_executor(database, _exchange_hosts, *question))
        results.append(await work)

    with Lease(Host) as lease, ThreadPoolExecutor(1) as database:
        try:
            run_on_new_loop(run(lease, database))
        finally:
            database.submit(_exchange_hosts, lease, politeness.take_idle(), [])
            database.submit(lambda: connection.close())
    return results[0]


@transaction.atomic
def _exchange_hosts(lease: Lease, idle: dict[str, float], wanted: list[str]) -> dict[str, float]:
    release_hosts(lease, idle)
    return claim_hosts(lease, wanted)
