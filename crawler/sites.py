"""Add sites, and put them in the queue for crawling."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import chain

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from crawler.models import Block, Crawl, Host, Page, Reading, Site
from crawler.outcomes import Stage, Status
from crawler.urls.blocklist import BLOCKED_REASON, Blocklist
from crawler.urls.normalize import host_of, site_key
from travelsite.core.batches import batches, pages_by_key
from travelsite.core.work.queues import announce

_UNREAD = (Status.WAITING, Status.DEFERRED, Status.FAILED, Status.REFUSED)
_IN_PART = Q(status__in=(Status.CRAWLED, Status.SCRIPT_ONLY), complete=False)
_UNFINISHED = Q(status__in=_UNREAD) | Q(is_glimpse=True) | _IN_PART
_RECRAWLS_A_SWEEP = 5000
_FEW_PATTERNS = 20
_DAYS_TO_RESUME = 30  # where there are no routine recrawls
# What a site says of itself once it has no pages.
NO_CONTENT = {
    **{"page_count": 0, "content_hash": "", "source_hash": "", "home_key": ""},
    **{"duplicate_of": None, "complete": False, "unread_pages": 0},
}


@dataclass
class Added:
    ids: list[int] = field(default_factory=list)  # of every site named, new or not
    new: int = 0


def add_sites(urls: Iterable[str], again: bool = False) -> Added:
    """Store the new sites and queue the unfinished ones, or all of them if `again`."""
    by_key: dict[str, str] = {}
    for url in urls:
        by_key.setdefault(site_key(url), url)
    added = Added()
    for keys in batches(by_key):
        with transaction.atomic():
            added.new += store_new(Site(key=key, url=by_key[key]) for key in keys)
            sites = Site.objects.filter(key__in=keys)
            sites.update(asked_at=timezone.now())
            added.ids += sites.values_list("pk", flat=True)
            queue_crawls(sites if again else sites.filter(_UNFINISHED), may_resume=not again)
    return added


def store_new(sites: Iterable[Site]) -> int:
    """Store those whose key is not known yet, without queueing them; return how many."""
    by_key = {site.key: site for site in sites}
    known = set(Site.objects.filter(key__in=by_key).values_list("key", flat=True))
    new, blocklist = [site for key, site in by_key.items() if key not in known], current_blocklist()
    for site in new:
        if site.url in blocklist:
            site.status, site.reason = Status.BLOCKED, BLOCKED_REASON
    Site.objects.bulk_create(new, ignore_conflicts=True)
    return len(new)


def queue_crawls(
    sites: QuerySet[Site],
    is_routine: bool = False,
    request_limit: int | None = None,
    may_resume: bool = False,
) -> int:
    """Queue the sites that are not blocked. A crawl that is not routine reads a site in full.

    With `may_resume`, of a site that was lately read in part only the rest is asked for.
    """
    ids = list(sites.exclude(status=Status.BLOCKED).order_by("pk").values_list("pk", flat=True))
    for batch in batches(ids):
        with transaction.atomic():
            rows = list(lock_sites(batch).values_list("pk", "url"))
            resumed = _lately_read_in_part(batch) if may_resume else set()
            Site.objects.filter(pk__in=batch).update(next_crawl_at=None)
            _add_crawls(
                Crawl(
                    site_id=pk,
                    host_id=host_of(url),
                    stage=Stage.RETRY if pk in resumed else Stage.START,
                    request_limit=request_limit,
                    is_routine=is_routine,
                )
                for pk, url in rows
            )
            if not is_routine:
                end_glimpses(batch)
                Crawl.objects.filter(pk__in=batch, is_routine=True).update(is_routine=False)
    return len(ids)


def queue_visits(stages: Mapping[Site, Stage]) -> None:
    """Go on with the reading of these sites."""
    _add_crawls(Crawl(site=x, host_id=host_of(x.url), stage=stage) for x, stage in stages.items())


def _add_crawls(new: Iterable[Crawl]) -> None:
    if crawls := list(new):
        add_hosts(crawl.host_id for crawl in crawls)
        Crawl.objects.bulk_create(crawls, ignore_conflicts=True)
        announce("crawl")


def _lately_read_in_part(site_ids: Collection[int]) -> set[int]:
    sites = Site.objects.filter(_IN_PART, pk__in=site_ids, failing_since=None, is_glimpse=False)
    lifetime = timedelta(days=settings.RECRAWL_DAYS or _DAYS_TO_RESUME)
    lately = sites.filter(reading__started_at__gt=timezone.now() - lifetime)
    return set(lately.values_list("pk", flat=True))


def end_glimpses(site_ids: Iterable[int]) -> None:
    """From now on, read these sites in full."""
    Site.objects.filter(pk__in=list(site_ids)).update(is_glimpse=False)


def note_problem(site_ids: Iterable[int], reason: str) -> None:
    """Shown with the sites until their next crawl."""
    Site.objects.filter(pk__in=list(site_ids)).update(reason=reason)


def add_hosts(names: Iterable[str]) -> None:
    Host.objects.bulk_create([Host(name=x) for x in sorted(set(names))], ignore_conflicts=True)


def queue_recrawls() -> None:
    due = Site.objects.filter(next_crawl_at__lte=timezone.now()).order_by("next_crawl_at")
    ids = list(due.values_list("pk", flat=True)[:_RECRAWLS_A_SWEEP])
    queue_crawls(Site.objects.filter(pk__in=ids), is_routine=True, may_resume=True)
    if Reading.objects.filter(needs_browser=True).exists():
        announce("crawl")  # only the crawl worker can tell whether it has one now


def queue_sites_waiting_for_browser() -> None:
    waiting = Site.objects.filter(reading__needs_browser=True, crawl=None, failing_since=None)
    queue_crawls(waiting, is_routine=True, may_resume=True)


def current_blocklist() -> Blocklist:
    return Blocklist(Block.objects.values_list("pattern", flat=True))


@transaction.atomic
def apply_blocklist(changed_patterns: Collection[str] = ()) -> list[int]:
    """Block the sites that the list now covers, and return them. Queue those it no longer does.

    Naming the patterns that were added or removed spares it a look at every site.
    """
    blocklist, concerned = current_blocklist(), Q()
    for pattern in changed_patterns if len(changed_patterns) <= _FEW_PATTERNS else ():
        host = pattern.partition("/")[0]
        concerned |= Q(url__contains=host) | Q(home__contains=host)
    sites = Site.objects.filter(concerned)
    to_block, to_free = [], []
    rows = pages_by_key(sites.values_list("pk", "url", "home", "status"), 5000)
    for pk, url, home, status in chain.from_iterable(rows):
        covered = url in blocklist or home in blocklist
        if covered and status != Status.BLOCKED:
            to_block.append(pk)
        elif not covered and status == Status.BLOCKED:
            to_free.append(pk)
    for ids in batches(to_block):
        Site.objects.filter(pk__in=ids).update(
            status=Status.BLOCKED, reason=BLOCKED_REASON, next_crawl_at=None, **NO_CONTENT
        )
        Crawl.objects.filter(pk__in=ids).delete()  # a running visit then has no lease to commit on
        Page.objects.filter(site__in=ids).delete()
        Reading.objects.filter(pk__in=ids).delete()
    for ids in batches(to_free):
        Site.objects.filter(pk__in=ids).update(status=Status.WAITING, reason="")
        queue_crawls(Site.objects.filter(pk__in=ids))
    return to_block


def lock_sites(site_ids: Iterable[int]) -> QuerySet[Site]:
    """Evaluate first in a transaction. One order of locking, sites first, rules out deadlocks."""
    return Site.objects.filter(pk__in=list(site_ids)).select_for_update(no_key=True).order_by("pk")
