"""What a site says of its reading: whether it is complete, why not, and when it is crawled next."""

from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.utils import timezone

from crawler.crawl.agenda import Agenda, Brief, Step
from crawler.crawl.frontier import Frontier
from crawler.crawl.links import State
from crawler.models import Reading, Site
from crawler.outcomes import Stage
from crawler.urls.normalize import path_of

NEEDS_BROWSER = "Scripts draw its pages, and there is no browser to run them; see `doctor`."
_GLIMPSE_PAGES = 2
_MOST_PAGES = 30_000  # whatever the setting: pages are counted in small integers
_SHORTEST_RETRY = timedelta(minutes=15)
_LONGEST_RETRY = timedelta(days=7)
_UNDER_WAY = {
    Stage.FIRST_PAGES: "Its first pages are being read.",
    Stage.FURTHER: "Its further pages are being read.",
    Stage.RENDER: "Scripts draw its pages, which wait for the browser.",
}


def brief_of(is_glimpse: bool, reading: Reading | None, has_browser: bool) -> Brief:
    """A site that is not tagged yet keeps the pages that it has, but is not read on."""
    most = min(max(1, settings.CRAWL_PAGES), _MOST_PAGES)
    first = min(most, _GLIMPSE_PAGES if is_glimpse else settings.CRAWL_LIMITS.pages)
    if is_glimpse or (reading and reading.is_operator is False):
        return Brief(first, first, None, has_browser)
    tour_pages = reading.tour_pages.split() if reading and reading.is_operator else None
    return Brief(first, most, tour_pages, has_browser)


def routine_crawl_after(moment: datetime) -> datetime | None:
    return moment + timedelta(days=settings.RECRAWL_DAYS) if settings.RECRAWL_DAYS else None


def retry_after(since: datetime, now: datetime) -> datetime:
    """The longer a fault has lasted, the longer the wait, however often it was tried."""
    return now + min(max(3 * (now - since), _SHORTEST_RETRY), _LONGEST_RETRY)


def set_standing(site: Site, reading: Reading, frontier: Frontier, brief: Brief) -> Stage | None:
    """Returns the stage of the visit that is due now, if one is."""
    agenda = Agenda(frontier, brief)
    step = agenda.next()
    unread = agenda.likely_unread().difference(frontier.unvisited)
    unread.update(frontier.having(State.AGAIN))
    undrawn = list(frontier.having(State.UNDRAWN))
    failed = {
        target: link
        for target, link in frontier.links.items()
        if link.state == State.FAILED and (link.may_hold_tours or link.position is not None)
    }
    has_failed_sitemap = State.FAILED in (frontier.sitemaps or {}).values()
    is_halted = bool(step and frontier.halt)

    if is_halted:
        reason = frontier.halt
    elif step and (unread or undrawn or _is_first_reading(step, site)):
        reason = _UNDER_WAY[step.stage]
    elif undrawn:
        reason = frontier.browser_problem or NEEDS_BROWSER
    elif failed:
        target, link = max(failed.items(), key=lambda item: item[1].promise)
        others = f" and {len(failed) - 1} more" if len(failed) > 1 else ""
        where = path_of(frontier.scope.origin + target)[:100]
        reason = f"The page {where}{others} could not be read. {link.problem}"
    elif has_failed_sitemap:
        reason = "Its sitemap could not be read."
    elif frontier.unexplored:
        reason = "The browser could not try every button that may show more tours."
    elif unread and brief.tour_pages is None:
        reason = "Its first pages are read. Tagging will show whether more are needed."
    elif unread:
        reason = f"It has more pages than TOURSCOUT_CRAWL_PAGES allows ({brief.most_pages})."
    else:
        reason = ""
    site.reason, site.complete = reason[:300], not reason
    site.unread_pages = len(unread) + len(undrawn) + len(failed) + frontier.unexplored
    reading.needs_browser = bool(undrawn) and not brief.has_browser

    if step and not is_halted:
        site.next_crawl_at = None
        return step.stage
    started = reading.started_at or timezone.now()
    site.next_crawl_at = routine_crawl_after(started)
    waits = [link.not_before for link in failed.values()]
    waits += [0] if is_halted or has_failed_sitemap or frontier.browser_problem else []
    if waits:
        asked = datetime.fromtimestamp(min(waits), UTC)
        retry = max(asked, retry_after(started, site.checked_at or started))
        site.next_crawl_at = min(retry, site.next_crawl_at or retry)
    return None


def _is_first_reading(step: Step, site: Site) -> bool:
    """A complete site stays so while its known pages are asked for again."""
    return step.target is None and not site.complete
