"""Run due crawls: hundreds of visits on one event loop, with the database on a thread beside it."""

import asyncio
import logging
import resource
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet

from crawler.browser.chromium import Browser
from crawler.browser.program import find_browser
from crawler.crawl.assignment import Outcome
from crawler.crawl.claims import Claim, claim_crawls, claim_hosts, release_hosts, stored_reply
from crawler.crawl.store import store_outcomes
from crawler.crawl.visit import Worker, visit_site
from crawler.http.client import Client
from crawler.http.event_loop import run_on_new_loop
from crawler.http.politeness import Politeness
from crawler.http.session import CrawlContext
from crawler.models import Crawl, Host
from crawler.outcomes import Reply, Status
from crawler.sites import current_blocklist, queue_sites_waiting_for_browser
from crawler.urls.blocklist import Blocklist
from travelsite.core.identity import user_agent
from travelsite.core.work.leases import MAX_ATTEMPTS, Lease

logger = logging.getLogger(__name__)

SITES_IN_FLIGHT = 400
_CLAIMS_AT_ONCE = 150  # keeps each transaction short
_TICK_SECONDS = 0.25
_FILES_A_SITE = 3


def run_crawls(on_read: Callable[[list[int]], None], queue: QuerySet[Crawl] | None = None) -> None:
    """Crawl until nothing is due. `on_read` runs in the transaction that ends a site's round."""
    program = find_browser(settings.BROWSER)
    if program and queue is None:
        queue_sites_waiting_for_browser()
    with Lease(Crawl, Host) as lease, ThreadPoolExecutor(1) as database:
        queue = Crawl.objects.all() if queue is None else queue
        books = _Books(lease, queue, on_read, bool(program))
        runner = _Runner(books, database, program)
        try:
            run_on_new_loop(runner.run())
        finally:
            database.submit(books.close, runner.context.politeness.take_idle())


@dataclass
class _Books:
    """The runner's one exchange with the database."""

    lease: Lease
    queue: QuerySet[Crawl]
    on_read: Callable[[list[int]], None]
    has_browser: bool

    def __post_init__(self) -> None:
        self._capacity = _affordable_sites()

    @transaction.atomic
    def exchange(
        self,
        ended: dict[int, Outcome],
        idle: dict[str, float],
        wanted: list[str],
        busy: list[Claim],
    ) -> tuple[list[Claim], dict[str, float], Blocklist]:
        blocklist = current_blocklist()
        if ended:
            self.on_read(store_outcomes(self.lease, ended, blocklist, self.has_browser))
        release_hosts(self.lease, idle)
        hosts = claim_hosts(self.lease, wanted)
        capacity = min(self._capacity, len(busy) + _CLAIMS_AT_ONCE)
        claims, own_hosts = claim_crawls(self.lease, self.queue, busy, capacity, self.has_browser)
        return claims, hosts | own_hosts, blocklist

    def close(self, idle: dict[str, float]) -> None:
        """Even a worker that was told to stop records when its hosts may be asked again."""
        try:
            with transaction.atomic():
                release_hosts(self.lease, idle)
        finally:
            connection.close()


class _Runner:
    def __init__(self, books: _Books, database: ThreadPoolExecutor, program: str | None) -> None:
        limits = settings.CRAWL_LIMITS
        self.context = CrawlContext(
            Client(settings.CRAWL_NETWORKS, user_agent(), limits),
            Politeness(settings.CRAWL_DELAY, limits.longest_wait),
        )
        browser = Browser(program, user_agent()) if program else None
        self._worker = Worker(self.context, self._load_page, browser)
        self._books = books
        self._database = database
        self._running: dict[asyncio.Task[Outcome], Claim] = {}

    async def run(self) -> None:
        try:
            await self._run()
        finally:
            for task in self._running:
                task.cancel()
            if self._worker.browser:
                await self._worker.browser.close()

    async def _run(self) -> None:
        loop = asyncio.get_running_loop()
        politeness = self.context.politeness
        while True:
            done = [task for task in self._running if task.done()]
            finished = [self._running[task] for task in done]
            ended = {self._running.pop(task).site_id: task.result() for task in done}
            busy = list(self._running.values())
            question = (ended, politeness.take_idle(), politeness.wanted(), busy)
            claims, hosts, self.context.blocklist = await loop.run_in_executor(
                self._database, self._books.exchange, *question
            )
            self._worker.unstored_bytes -= sum(x.assignment.unstored_bytes for x in finished)
            for claim in finished:
                claim.assignment.pages.release_content()
            del done, finished, ended, question
            politeness.grant(hosts)
            for claim in claims:
                self._running[asyncio.create_task(self._visit(claim))] = claim
            if not self._running:
                return
            # Each exchange has a fixed cost, so a worker that has plenty to do makes fewer.
            ticks = 4 if len(self._running) > SITES_IN_FLIGHT // 2 else 1
            await asyncio.wait(self._running, timeout=ticks * _TICK_SECONDS)

    async def _load_page(self, page_id: int) -> Reply:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._database, stored_reply, page_id)

    async def _visit(self, claim: Claim) -> Outcome:
        if claim.attempts > MAX_ATTEMPTS:
            return Outcome(Status.FAILED, "Reading this site stopped the worker several times.")
        try:
            return await visit_site(claim.assignment, self._worker)
        except Exception as error:  # one bad site must not fail the others
            logger.exception("Reading %s failed", claim.assignment.url)
            return Outcome(Status.FAILED, f"Unexpected error ({type(error).__name__}).")


def _affordable_sites() -> int:
    """Raise the limit on open files, which is 256 on macOS, and stay within what it became."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < 8192:
        with suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (8192 if hard < 0 else min(8192, hard), hard)
            )
    allowed = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return SITES_IN_FLIGHT if allowed < 0 else min(SITES_IN_FLIGHT, allowed // _FILES_A_SITE - 20)
