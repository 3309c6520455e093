"""Store how visits ended. A site's pages, its standing and its next visit commit together."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime

from django.db import connection
from django.utils import timezone

from crawler.crawl.agenda import Agenda, Brief
from crawler.crawl.assignment import Outcome
from crawler.crawl.failures import note_failure
from crawler.crawl.frontier import Frontier
from crawler.crawl.links import State
from crawler.crawl.pages import COLLAPSE_WAIT, COLLAPSED, SitePages
from crawler.crawl.standing import brief_of, set_standing
from crawler.models import Crawl, Page, Reading, SavedReply, Site
from crawler.outcomes import Stage, Status
from crawler.sites import NO_CONTENT, lock_sites
from crawler.urls.blocklist import BLOCKED_REASON, Blocklist
from travelsite.core.batches import batches
from travelsite.core.bulk import insert_rows
from travelsite.core.work.leases import RELEASED, Lease

MAX_PAUSES = 60  # in a row, with no page read between them
_LONG_WAIT = 3600  # seconds; what has been read is not kept back from tagging for so long
_BUDGET_SPENT = "Discovery read its first pages; the others follow."
_EMPTY_REASONS = {
    Status.FORBIDDEN: "The site asks not to be indexed (noindex).",
    Status.SCRIPT_ONLY: "The site shows nothing without JavaScript.",
    Status.EMPTY: "The site's pages have no text.",
}
_NOTED = ("position", "problem", "misses", "missed_since")
_PAGE_COLUMNS = (
    *("site_id", "url", "title", "content_hash", "html_hash", "etag", "last_modified", "rendered"),
    *("text", "links", "robots_tag", "html", "seen_at", *_NOTED),
)
_SITE_FIELDS = (
    *("status", "reason", "failures", "failing_since", "requests", "rendered"),
    *("checked_at", "crawled_at", "next_crawl_at", "home", "title", *NO_CONTENT),
)


def store_outcomes(
    lease: Lease, outcomes: Mapping[int, Outcome], blocklist: Blocklist, has_browser: bool
) -> list[int]:
    """Call in a transaction. Returns the sites that have come to the end of a round of reading."""
    sites = list(lock_sites(outcomes))
    crawls = {crawl.pk: crawl for crawl in lease.locked(Crawl, outcomes)}
    readings = Reading.objects.defer("frontier").in_bulk(list(crawls))
    results = []
    for site in [site for site in sites if site.pk in crawls]:
        outcome, reading = outcomes[site.pk], readings.get(site.pk) or Reading(site_id=site.pk)
        if site.url in blocklist or outcome.home in blocklist:
            outcome = Outcome(Status.BLOCKED, BLOCKED_REASON, outcome.home)
        brief = brief_of(site.is_glimpse, reading, has_browser)
        results.append(_Result(site, crawls[site.pk], reading, outcome, brief))

    Page.objects.filter(site__in=[x.site.pk for x in results if x.loses_pages]).delete()
    _write_pages({x.site.pk: x.outcome.pages for x in results if x.writes_pages})
    Site.objects.bulk_create(
        [x.site for x in results],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=_SITE_FIELDS,
    )
    Reading.objects.bulk_create(
        [x.reading for x in results if x.writes_reading],
        update_conflicts=True,
        unique_fields=["site"],
        update_fields=["frontier", "started_at", "needs_browser"],
    )
    Crawl.objects.filter(pk__in=[x.site.pk for x in results if x.next_stage is None]).delete()
    for result in results:
        if result.next_stage is not None:
            _queue_next_visit(result.crawl, result.next_stage, result.outcome)
    return [x.site.pk for x in results if x.ends_round]


class _Result:
    """Sets the site's and the reading's fields by the outcome, and says what is to be written."""

    def __init__(
        self, site: Site, crawl: Crawl, reading: Reading, outcome: Outcome, brief: Brief
    ) -> None:
        self.site, self.crawl, self.reading, self.outcome = site, crawl, reading, outcome
        self.next_stage: Stage | None = None
        self.writes_pages = self.loses_pages = self.writes_reading = self.ends_round = False
        self._brief = brief
        self._last_tried, site.checked_at = site.checked_at, timezone.now()
        site.requests += outcome.requests
        if outcome.resume_at is not None and crawl.pauses >= MAX_PAUSES:
            outcome.resume_at = None
            if outcome.frontier:
                outcome.frontier.halt = outcome.reason

        if outcome.frontier:
            self._read(outcome.frontier)
        elif outcome.resume_at is not None:
            self.next_stage = Stage(crawl.stage)
        else:
            self._fail(outcome)
        if outcome.resume_at is not None and self.next_stage is not None:
            site.reason = outcome.reason
            site.status = site.status if site.page_count else Status.DEFERRED

    def _read(self, frontier: Frontier) -> None:
        site, outcome, reading = self.site, self.outcome, self.reading
        if outcome.home:  # it began at the home page
            reading.started_at = site.checked_at
            site.home, site.home_key = outcome.home, outcome.home_key
        site.rendered = frontier.was_rendered or any(x.rendered for x in outcome.pages.stored)
        step = Agenda(frontier, self._brief).next()
        if self.crawl.request_limit is not None and not (step and step.stage is Stage.FIRST_PAGES):
            frontier.halt = frontier.halt or _BUDGET_SPENT
        is_over = step is None or bool(frontier.halt)
        if is_over and frontier.has_content:
            _end_round(frontier, outcome.pages, self._brief)
        self.next_stage = set_standing(site, reading, frontier, self._brief)
        reading.frontier, self.writes_reading = frontier.packed(), True

        if frontier.has_content and outcome.pages:
            self._describe(is_over)
        elif not site.page_count and any(frontier.having(State.UNDRAWN)):
            site.status, site.failures, site.failing_since = Status.SCRIPT_ONLY, 0, None
        elif is_over:
            self._fail(_as_empty(outcome, frontier))

    def _describe(self, is_over: bool) -> None:
        site, outcome, pages = self.site, self.outcome, self.outcome.pages
        self.writes_pages = True
        site.status, site.failures, site.failing_since = Status.CRAWLED, 0, None
        site.title, site.page_count = pages.in_order()[0].title, len(pages)
        if outcome.was_answered:
            site.crawled_at = site.checked_at
        # Until a round ends the site is not tagged again, except that its first pages never wait.
        wait = (outcome.resume_at or 0) - time.time()
        is_new = not site.source_hash and self.next_stage is not Stage.FIRST_PAGES
        is_put_off = wait > (0 if len(pages) <= self._brief.first_pages else _LONG_WAIT)
        # Nor is it tagged while it may be a mix of a former owner's pages and a new one's.
        if (is_over or is_new or is_put_off) and not pages.is_collapsing():
            self.ends_round, site.source_hash = True, pages.source_hash()
            site.content_hash = pages.content_hash(self._brief.first_pages)

    def _fail(self, outcome: Outcome) -> None:
        had_pages, self.ends_round = bool(self.site.page_count), True
        note_failure(self.site, outcome, self._last_tried)
        self.loses_pages = had_pages and not self.site.page_count
        if self.site.page_count:  # the home page's record says how the request went
            self.outcome.pages = pages = SitePages(outcome.pages.stored[:1])
            self.writes_pages = True
            for home in pages.in_order():
                pages.miss(home, outcome.reason)
        else:
            self.reading.frontier, self.reading.needs_browser = b"", False
            self.writes_reading = self.writes_reading or not self.reading._state.adding


def _as_empty(outcome: Outcome, frontier: Frontier) -> Outcome:
    """The home page answered, but no page had anything to say."""
    problems = (link.problem for link in frontier.links.values() if link.may_hold_tours)
    if problem := next(filter(None, problems), frontier.halt):
        return replace(outcome, status=Status.DEFERRED, reason=problem)
    status = Status(frontier.status_if_empty)
    status = Status.EMPTY if status is Status.SCRIPT_ONLY and frontier.was_rendered else status
    return replace(outcome, status=status, reason=_EMPTY_REASONS[status])


def _end_round(frontier: Frontier, pages: SitePages, brief: Brief) -> None:
    for target in frontier.gone:
        if (record := pages.by_target.get(target)) and record.content_hash in frontier.contents:
            pages.drop(target)  # it has only moved
    for target in pages.drop_gone(frontier.gone, frontier.is_collapse_confirmed):
        frontier.place(link := frontier.links[target])
        link.state, link.problem = State.FAILED, COLLAPSED
        link.not_before = time.time() + COLLAPSE_WAIT.total_seconds()
    pages.trim(brief.most_pages, frontier.unvisited)
    frontier.unvisited = {k: v for k, v in frontier.unvisited.items() if k in pages.by_target}
    frontier.gone, frontier.pages_at_last_round, frontier.seconds = [], frontier.pages, 0


def _queue_next_visit(crawl: Crawl, stage: Stage, outcome: Outcome) -> None:
    now = timezone.now()
    due_at = max(now, datetime.fromtimestamp(outcome.resume_at or 0, UTC))
    pauses = 0 if outcome.has_progressed else crawl.pauses + (due_at > now)
    left = crawl.request_limit and max(0, crawl.request_limit - outcome.requests)
    changes = {"stage": stage, "due_at": due_at, "pauses": pauses, "request_limit": left}
    Crawl.objects.filter(pk=crawl.pk).update(**changes, **RELEASED)
    crawl.replies.exclude(url__in=outcome.replies).delete()
    saved = set(crawl.replies.values_list("url", flat=True))
    SavedReply.objects.bulk_create(
        SavedReply(crawl=crawl, url=url, body=reply.packed, head=reply.head())
        for url, reply in outcome.replies.items()
        if url not in saved
    )


def _write_pages(pages_by_site: Mapping[int, SitePages]) -> None:
    for ids in batches(pk for pages in pages_by_site.values() for pk in pages.dropped_ids):
        Page.objects.filter(pk__in=ids).delete()
    for pages in pages_by_site.values():
        for pk, record in pages.noted.items():
            Page.objects.filter(pk=pk).update(**{name: getattr(record, name) for name in _NOTED})
    insert_rows(Page, _PAGE_COLUMNS, _new_rows(pages_by_site))


def _new_rows(pages_by_site: Mapping[int, SitePages]) -> Iterable[tuple[object, ...]]:
    moment = connection.ops.adapt_datetimefield_value
    now = moment(timezone.now())
    return [
        (
            *(site_id, x.url, x.title, x.content_hash, x.html_hash, x.etag, x.last_modified),
            *(x.rendered, new.text, new.links, new.reply.robots_tag, new.reply.packed, now),
            *(x.position, x.problem, x.misses, x.missed_since and moment(x.missed_since)),
        )
        for site_id, pages in pages_by_site.items()
        for x in pages.by_target.values()
        if (new := x.content)
    ]
