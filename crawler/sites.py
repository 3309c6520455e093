"""Add sites, and put them in the queue for crawling."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from crawler.blocklist import BLOCKED_REASON, Blocklist
from crawler.models import Block, Crawl, Host, Page, Site
from crawler.outcomes import Status
from crawler.urls import host_of, site_key
from travelsite.core.batches import batches
from travelsite.core.queues import announce

_UNFINISHED = (Status.WAITING, Status.DEFERRED, Status.FAILED, Status.REFUSED)
_RECRAWLS_A_SWEEP = 5000
# What a site says of itself once it has no pages.
NO_CONTENT = {"page_count": 0, "content_hash": "", "home_key": "", "duplicate_of": None}


@dataclass
class Added:
    ids: list[int] = field(default_factory=list)  # of every site named, new or not
    new: int = 0


def add_sites(
    urls: Iterable[str],
    again: bool = False,
    found_on: Mapping[str, str] | None = None,
    page_limit: int | None = None,
) -> Added:
    """Store the new sites and queue the unfinished ones, or all of them if `again`."""
    by_key: dict[str, str] = {}
    for url in urls:
        by_key.setdefault(site_key(url), url)
    added, blocklist, sources = Added(), current_blocklist(), found_on or {}
    for keys in batches(by_key):
        with transaction.atomic():
            sites = Site.objects.filter(key__in=keys)
            known = set(sites.values_list("key", flat=True))
            new = [Site(key=key, url=by_key[key]) for key in keys if key not in known]
            for site in new:
                site.found_on = sources.get(site.url, "")
                if site.url in blocklist:
                    site.status, site.reason = Status.BLOCKED, BLOCKED_REASON
            Site.objects.bulk_create(new, ignore_conflicts=True)
            sites.update(asked_at=timezone.now())
            added.new += len(new)
            added.ids += sites.values_list("pk", flat=True)
            queue_crawls(sites if again else sites.filter(status__in=_UNFINISHED), page_limit)
    return added


def queue_crawls(
    sites: QuerySet[Site], page_limit: int | None = None, is_routine: bool = False
) -> int:
    """Queue the sites that are not blocked. A host that asked for a pause still gets it."""
    rows = list(sites.exclude(status=Status.BLOCKED).order_by("pk").values_list("pk", "url"))
    for batch in batches(rows):
        host_by_id = {pk: host_of(url) for pk, url in batch}
        crawls = [
            Crawl(site_id=pk, host_id=host, page_limit=page_limit, is_routine=is_routine)
            for pk, host in host_by_id.items()
        ]
        with transaction.atomic():
            add_hosts(host_by_id.values())
            Crawl.objects.bulk_create(crawls, ignore_conflicts=True)
            if not is_routine:
                Crawl.objects.filter(pk__in=host_by_id, is_routine=True).update(is_routine=False)
            Site.objects.filter(pk__in=host_by_id).update(next_crawl_at=None)
    if rows:
        announce("crawl")
    return len(rows)


def add_hosts(names: Iterable[str]) -> None:
    Host.objects.bulk_create([Host(name=x) for x in sorted(set(names))], ignore_conflicts=True)


def queue_recrawls() -> None:
    due = Site.objects.filter(next_crawl_at__lte=timezone.now()).order_by("next_crawl_at")
    ids = list(due.values_list("pk", flat=True)[:_RECRAWLS_A_SWEEP])
    queue_crawls(Site.objects.filter(pk__in=ids), is_routine=True)


def current_blocklist() -> Blocklist:
    return Blocklist(Block.objects.values_list("pattern", flat=True))


@transaction.atomic
def apply_blocklist() -> list[int]:
    """Block the sites that the list now covers, and return them. Queue those it no longer does."""
    blocklist = current_blocklist()
    to_block, to_free = [], []
    for pk, url, home, status in Site.objects.values_list("pk", "url", "home", "status").iterator():
        covered = url in blocklist or home in blocklist
        if covered and status != Status.BLOCKED:
            to_block.append(pk)
        elif not covered and status == Status.BLOCKED:
            to_free.append(pk)
    for ids in batches(to_block):
        Crawl.objects.filter(pk__in=ids).delete()  # a running visit then has no lease to commit on
        Page.objects.filter(site__in=ids).delete()
        Site.objects.filter(pk__in=ids).update(
            status=Status.BLOCKED, reason=BLOCKED_REASON, next_crawl_at=None, **NO_CONTENT
        )
    for ids in batches(to_free):
        Site.objects.filter(pk__in=ids).update(status=Status.WAITING, reason="")
        queue_crawls(Site.objects.filter(pk__in=ids))
    return to_block
