"""Add sites, and put them in the queue for crawling."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from crawler.models import Block, Crawl, Host, Page, Site
from crawler.outcomes import Status
from crawler.urls.blocklist import BLOCKED_REASON, Blocklist
from crawler.urls.normalize import host_of, site_key
from travelsite.core.batches import batches
from travelsite.core.work.queues import announce

_UNREAD = (Status.WAITING, Status.DEFERRED, Status.FAILED, Status.REFUSED)
_UNFINISHED = Q(status__in=_UNREAD) | Q(is_glimpse=True)
_RECRAWLS_A_SWEEP = 5000
_FEW_PATTERNS = 20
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
            queue_crawls(sites if again else sites.filter(_UNFINISHED))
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
    sites: QuerySet[Site], is_routine: bool = False, request_limit: int | None = None
) -> int:
    """Queue the sites that are not blocked. A crawl that is not routine reads a site in full."""
    rows = list(sites.exclude(status=Status.BLOCKED).order_by("pk").values_list("pk", "url"))
    for batch in batches(rows):
        host_by_id = {pk: host_of(url) for pk, url in batch}
        crawls = [
            Crawl(site_id=pk, host_id=host, request_limit=request_limit, is_routine=is_routine)
            for pk, host in host_by_id.items()
        ]
        with transaction.atomic():
            Site.objects.filter(pk__in=host_by_id).update(next_crawl_at=None)
            add_hosts(host_by_id.values())
            Crawl.objects.bulk_create(crawls, ignore_conflicts=True)
            if not is_routine:
                end_glimpses(host_by_id)
                Crawl.objects.filter(pk__in=host_by_id, is_routine=True).update(is_routine=False)
    if rows:
        announce("crawl")
    return len(rows)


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
    queue_crawls(Site.objects.filter(pk__in=ids), is_routine=True)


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
    for pk, url, home, status in sites.values_list("pk", "url", "home", "status").iterator():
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
    for ids in batches(to_free):
        Site.objects.filter(pk__in=ids).update(status=Status.WAITING, reason="")
        queue_crawls(Site.objects.filter(pk__in=ids))
    return to_block


def lock_sites(site_ids: Iterable[int]) -> QuerySet[Site]:
    """Evaluate first in a transaction. One order of locking, sites first, rules out deadlocks."""
    return Site.objects.filter(pk__in=list(site_ids)).select_for_update(no_key=True).order_by("pk")
