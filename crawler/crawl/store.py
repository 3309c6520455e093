"""Store how visits ended. A site's pages, its status and "done" are committed together."""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone

from crawler.models import Crawl, Page, SavedReply, Site
from crawler.outcomes import Outcome, Status
from crawler.sites import NO_CONTENT, lock_sites
from crawler.urls.blocklist import BLOCKED_REASON, Blocklist
from travelsite.core.bulk import insert_rows
from travelsite.core.work.leases import RELEASED, Lease

# After each failure in a row. A site keeps its pages until these tries are used up.
RETRY_AFTER = (timedelta(minutes=15), timedelta(days=1), timedelta(days=3))
MAX_PAUSES = 60
_PAGE_COLUMNS = (
    *("site_id", "position", "url", "title", "content_hash", "text", "links"),
    *("etag", "last_modified", "robots_tag", "html"),
    *("html_hash", "rendered", "seen_at", "problem", "misses"),
)
_SITE_FIELDS = (
    *("status", "reason", "failures", "requests", "checked_at", "crawled_at", "next_crawl_at"),
    *("home", "title", *NO_CONTENT),
)


def store_outcomes(
    lease: Lease, outcomes: Mapping[int, Outcome], blocklist: Blocklist
) -> list[int]:
    """Call in a transaction. Returns the sites whose content has changed."""
    sites = list(lock_sites(outcomes))
    crawls = {crawl.pk: crawl for crawl in lease.locked(Crawl, outcomes)}
    sites = [site for site in sites if site.pk in crawls]
    old_addresses: dict[int, set[str]] = {}
    for site_id, url in Page.objects.filter(site__in=crawls).values_list("site", "url"):
        old_addresses.setdefault(site_id, set()).add(url)

    changed, replaced, finished, pages = [], [], [], []
    for site in sites:
        outcome, old_hash = outcomes[site.pk], site.content_hash
        if site.url in blocklist or outcome.home in blocklist:
            outcome = Outcome(Status.BLOCKED, BLOCKED_REASON, outcome.home)
        site.checked_at = timezone.now()
        site.requests += outcome.requests
        if outcome.resume_at is not None and crawls[site.pk].pauses < MAX_PAUSES:
            takes_pages = _pause(site, crawls[site.pk], outcome)
        else:
            finished.append(site.pk)
            takes_pages = _finish(site, outcome)
        if takes_pages:
            pages += _page_rows(site, outcome)
        if takes_pages or not site.page_count:
            replaced.append(site.pk)
        moved = takes_pages and old_addresses.get(site.pk) != {x.url for x in outcome.pages}
        if moved or site.content_hash != old_hash:
            changed.append(site.pk)

    Page.objects.filter(site__in=[pk for pk in replaced if pk in old_addresses]).delete()
    insert_rows(Page, _PAGE_COLUMNS, pages)
    Site.objects.bulk_create(
        sites, update_conflicts=True, unique_fields=["id"], update_fields=_SITE_FIELDS
    )
    Crawl.objects.filter(pk__in=finished).delete()
    return changed


def _pause(site: Site, crawl: Crawl, outcome: Outcome) -> bool:
    """Keep the replies for later. A site with no pages yet shows the ones read so far."""
    due_at = datetime.fromtimestamp(outcome.resume_at or 0, UTC)
    waits = due_at > timezone.now()  # a busy host is no pause that the site asked for
    Crawl.objects.filter(pk=crawl.pk).update(due_at=due_at, pauses=crawl.pauses + waits, **RELEASED)
    saved = set(crawl.replies.values_list("url", flat=True))
    SavedReply.objects.bulk_create(
        SavedReply(crawl=crawl, url=url, body=reply.packed, head=reply.head())
        for url, reply in outcome.replies.items()
        if url not in saved
    )
    site.reason = outcome.reason
    if len(outcome.pages) > site.page_count and outcome.has_content:
        _describe(site, outcome)
        return True
    if not site.page_count:
        site.status = Status.DEFERRED
    return False


def _finish(site: Site, outcome: Outcome) -> bool:
    """Set the site's status and next crawl; return whether the outcome's pages replace its own."""
    now = timezone.now()
    routine = now + timedelta(days=settings.RECRAWL_DAYS) if settings.RECRAWL_DAYS else None
    if outcome.pages and outcome.has_content:
        _describe(site, outcome)
        site.reason, site.failures, site.next_crawl_at = "", 0, routine
        return True

    site.failures = min(site.failures + 1, 1000)
    final = outcome.status in (Status.FORBIDDEN, Status.BLOCKED) or site.failures > len(RETRY_AFTER)
    if site.page_count and not final:
        site.reason = f"The last crawl failed; the earlier pages are kept. {outcome.reason}"[:300]
        site.next_crawl_at = now + RETRY_AFTER[site.failures - 1]
        return False

    for name, value in NO_CONTENT.items():
        setattr(site, name, value)
    site.status, site.reason, site.next_crawl_at = outcome.status, outcome.reason[:300], routine
    site.home = outcome.home or site.home
    if outcome.status is Status.BLOCKED:
        site.next_crawl_at = None
    elif outcome.status is Status.DEFERRED and final:
        site.status = Status.FAILED
    elif outcome.status is Status.DEFERRED:
        site.next_crawl_at = now + RETRY_AFTER[site.failures - 1]
    return False


def _describe(site: Site, outcome: Outcome) -> None:
    hashes = "".join(sorted(page.content_hash for page in outcome.pages))
    site.content_hash = hashlib.blake2b(hashes.encode(), digest_size=16).hexdigest()
    sources = b"".join(sorted(x.url.encode() + x.reply.packed for x in outcome.pages))
    site.source_hash, site.complete = hashlib.sha256(sources).hexdigest()[:32], True
    site.status, site.crawled_at = Status.CRAWLED, timezone.now()
    site.home, site.home_key = outcome.home, outcome.home_key
    site.title, site.page_count = outcome.pages[0].title, len(outcome.pages)


def _page_rows(site: Site, outcome: Outcome) -> list[tuple[object, ...]]:
    return [
        (
            *(site.pk, position, page.url, page.title, page.content_hash, page.text, page.links),
            *(page.reply.etag, page.reply.last_modified, page.reply.robots_tag, page.reply.packed),
            *("", False, connection.ops.adapt_datetimefield_value(timezone.now()), "", 0),
        )
        for position, page in enumerate(outcome.pages)
    ]
