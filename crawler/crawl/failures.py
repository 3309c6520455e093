"""What becomes of a site whose home page could not be read."""

from datetime import datetime, timedelta

from django.utils import timezone

from crawler.crawl.assignment import Outcome
from crawler.crawl.pages import GIVE_UP_AFTER, GIVE_UP_CRAWLS
from crawler.crawl.standing import retry_after, routine_crawl_after
from crawler.models import Site
from crawler.outage import current_outage
from crawler.outcomes import Status
from crawler.sites import NO_CONTENT

_LONGEST_DEFERRAL = timedelta(days=4)  # of a site that has no pages to lose


def note_failure(site: Site, outcome: Outcome, last_tried: datetime | None) -> None:
    """A site keeps its pages, unless it forbids them or has failed for weeks."""
    now = timezone.now()
    site.failures = min(site.failures + 1, 1000)
    site.failing_since = since = site.failing_since or now
    site.complete = False
    retry = max(retry_after(since, now), now + timedelta(seconds=outcome.wait))
    is_over = _has_failed_too_long(site, now - since) and _is_its_own_fault(outcome, last_tried)

    if site.page_count and not (is_over or outcome.status in (Status.FORBIDDEN, Status.BLOCKED)):
        site.reason = f"The last crawl failed; the earlier pages are kept. {outcome.reason}"[:300]
        site.next_crawl_at = retry
        return
    for name, value in NO_CONTENT.items():
        setattr(site, name, value)
    site.status, site.reason = outcome.status, outcome.reason[:300]
    site.home, site.next_crawl_at = outcome.home or site.home, routine_crawl_after(now)
    if outcome.status is Status.BLOCKED:
        site.next_crawl_at = None
    elif outcome.status is Status.DEFERRED and is_over:
        site.status = Status.FAILED
    elif outcome.status is Status.DEFERRED:
        site.next_crawl_at = retry


def _has_failed_too_long(site: Site, duration: timedelta) -> bool:
    patience = GIVE_UP_AFTER if site.page_count else _LONGEST_DEFERRAL
    return duration > patience and site.failures >= GIVE_UP_CRAWLS


def _is_its_own_fault(outcome: Outcome, last_tried: datetime | None) -> bool:
    """Whether our side is shown to work: by this server's answer, or by another site's."""
    read_since = Site.objects.filter(crawled_at__gte=last_tried or timezone.now())
    return (outcome.was_answered or read_since.exists()) and not current_outage()
