"""One visit to a site: a stretch of its reading that is stored in one transaction."""

import time
from contextlib import aclosing
from dataclasses import dataclass

from crawler.browser.chromium import Browser
from crawler.crawl.agenda import Agenda, Step
from crawler.crawl.assignment import Assignment, LoadPage, Outcome
from crawler.crawl.frontier import Frontier
from crawler.crawl.home import Home, find_home
from crawler.crawl.links import State
from crawler.crawl.pages import CollapseError, text_hash
from crawler.crawl.reader import Reader
from crawler.crawl.sitemaps import read_next_sitemap
from crawler.crawl.source import PageSource
from crawler.html import placeholders
from crawler.http.session import CrawlContext, SiteSession
from crawler.outcomes import CrawlError, PauseError, Stage, Status
from crawler.urls.normalize import host_of, site_key

# A visit past the first pages is short, so that new sites on its host or worker need not wait.
_FURTHER_PAGES = 60
_FURTHER_SECONDS = {False: 20, True: 60}  # by whether it is in the browser
_SECONDS_A_FURTHER_PAGE = 10  # are added to the site's time
_MOST_UNSTORED_BYTES = 48 << 20


@dataclass
class Worker:
    """What the visits of one worker share."""

    context: CrawlContext
    load_page: LoadPage
    browser: Browser | None
    unstored_bytes: int = 0


async def visit_site(assignment: Assignment, worker: Worker) -> Outcome:
    validators = {x.url: x.validators for x in assignment.pages.by_target.values()}
    async with (
        SiteSession(worker.context, validators, assignment.earlier) as session,
        aclosing(PageSource(session, assignment.pages, worker.load_page)) as source,
    ):
        session.request_limit = assignment.request_limit
        visit = _Visit(assignment, worker, session, source)
        outcome = visit.outcome
        try:
            await visit.run()
        except CrawlError as error:
            if outcome.frontier:
                outcome.frontier.halt = error.reason
            else:
                outcome.status, outcome.reason, outcome.wait = (
                    error.status,
                    error.reason,
                    error.wait,
                )
        except PauseError as pause:
            outcome.status, outcome.reason = Status.DEFERRED, pause.reason
            outcome.resume_at = pause.until
        visit.count_bytes()
        outcome.requests, outcome.replies = session.requests, session.replies
        outcome.was_answered = session.was_answered
        return outcome


class _Visit:
    def __init__(
        self, assignment: Assignment, worker: Worker, session: SiteSession, source: PageSource
    ) -> None:
        self.outcome = Outcome(Status.CRAWLED, pages=assignment.pages)
        self._assignment = assignment
        self._worker = worker
        self._session = session
        self._source = source
        self._limits = worker.context.client.limits
        self._browser = worker.browser if assignment.stage is Stage.RENDER else None

    async def run(self) -> None:
        frontier = self._assignment.frontier
        if frontier is None or self._assignment.stage is Stage.START:
            frontier = await self._start()
        elif self._assignment.stage is Stage.RETRY:
            frontier.retry(time.time())
        self.outcome.frontier = frontier
        self._session.home_host = host_of(frontier.scope.origin + "/")
        self._session.seconds += frontier.seconds
        try:
            await self._follow_agenda(frontier)
        finally:
            frontier.seconds = self._session.seconds
            frontier.unexplored += self._source.unexplored
            frontier.was_rendered |= self._source.has_rendered

    async def _start(self) -> Frontier:
        given, pages, last = self._assignment.url, self._assignment.pages, self._assignment.frontier
        home = await find_home(given, self._source)
        url, page = home.served.url, home.served.page
        self.outcome.home = url
        # A query can be all that tells two sites on one host apart.
        self.outcome.home_key = site_key(url) if "?" in given else home.scope.key
        placeholders.check_home(page)

        frontier = Frontier(home.scope, target := home.scope.target(url) or "/", page.language)
        frontier.most_waiting = max(frontier.most_waiting, 2 * self._assignment.brief.most_pages)
        links = last.links if last else {}
        lastmods = {k: link.lastmod for k, link in links.items() if link.state == State.READ}
        frontier.unvisited = {stored: lastmods.get(stored, 0) for stored in pages.by_target}
        frontier.pages_at_last_round = len(pages)
        frontier.is_collapse_confirmed = await self._check_collapse(home)
        if "nofollow" in page.directives:
            frontier.sitemaps = {}
        if "noindex" in page.directives:
            frontier.status_if_empty = Status.FORBIDDEN
        elif placeholders.is_script_shell(page):
            frontier.status_if_empty = Status.SCRIPT_ONLY
        if pages.stored and pages.by_target.get(target) is not pages.stored[0]:
            pages.keep(pages.stored[0], 1)  # it is no longer the home page
        link = frontier.take(target)
        link.depth, frontier.edition = 0, link.language
        await Reader(frontier, pages, self._source, None).accept(target, home.served)
        frontier.unvisited.pop(target, None)
        self._session.forget_pages()
        self.outcome.has_progressed = True
        return frontier

    async def _check_collapse(self, home: Home) -> bool:
        """Raises if the site has shrunk to a notice; True if that is confirmed."""
        stored, page = self._assignment.pages.in_order(), home.served.page
        if not stored or stored[0].content_hash == text_hash(page):
            return False
        inner = (x for x in [*page.links, *page.frames] if x != home.served.url)
        is_dead_end = len(stored) > 1 and not any(map(home.scope.target, inner))
        if is_dead_end:  # as it may always have been, on a site that only its sitemap leads into
            old = await self._source.stored(stored[0])
            is_dead_end = any(home.scope.target(x) for x in old.links if x != stored[0].url)
        if not (is_dead_end or stored[0].has_collapsed_to(page)):
            return False
        if await self._source.needs_browser(home.served):
            return False
        if not stored[0].confirms_collapse(page):
            raise CollapseError
        return True

    async def _follow_agenda(self, frontier: Frontier) -> None:
        brief, pages, in_browser = self._assignment.brief, self.outcome.pages, bool(self._browser)
        agenda = Agenda(frontier, brief)
        reader = Reader(frontier, pages, self._source, self._browser)
        tours = {x for url in brief.tour_pages or () if (x := frontier.scope.target(url))}
        ends_at, steps = time.monotonic() + _FURTHER_SECONDS[in_browser], 0
        while not frontier.halt and (step := agenda.next(in_browser)) and self._belongs(step):
            is_further = step.stage is not Stage.FIRST_PAGES
            is_long = steps >= _FURTHER_PAGES or time.monotonic() > ends_at
            if self.outcome.has_progressed and (self._holds_too_much() or (is_further and is_long)):
                return
            if not steps:  # if this fails, it is not the fault of each page in turn
                await self._session.robots(frontier.scope.origin + "/")
            if step.target is None:
                await read_next_sitemap(frontier, self._session, self._limits)
            else:
                # The first pages are always asked for, and so show whether `lastmod` is true.
                reader.doubted_pages = tours - {frontier.home} if is_further else None
                await reader.read(step.target)
                if is_further and step.target in pages.by_target:
                    self._session.seconds = max(0, self._session.seconds - _SECONDS_A_FURTHER_PAGE)
            self._session.forget_pages()
            self.outcome.has_progressed, steps = True, steps + 1

    def _belongs(self, step: Step) -> bool:
        """Whether the step is for this visit, or for one with another place in the queue."""
        stage = self._assignment.stage
        if stage in (Stage.START, Stage.FIRST_PAGES):
            return step.stage is Stage.FIRST_PAGES
        return (step.stage is Stage.RENDER) == bool(self._browser)

    def count_bytes(self) -> None:
        assignment = self._assignment
        self._worker.unstored_bytes += assignment.pages.new_bytes - assignment.unstored_bytes
        assignment.unstored_bytes = assignment.pages.new_bytes

    def _holds_too_much(self) -> bool:
        self.count_bytes()
        is_large = self._session.bytes_read > self._limits.site_bytes // 2
        return is_large or self._worker.unstored_bytes > _MOST_UNSTORED_BYTES
