"""Take crawls and hosts under a lease, and give hosts back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from crawler.crawl.visit import Assignment
from crawler.models import Crawl, Host, Page, SavedReply
from crawler.outcomes import Reply
from crawler.sites import add_hosts
from travelsite.core.work.leases import FREE, RELEASED, Lease, batch_limit

_GLIMPSE_PAGES = 2
_ROBOTS_LIFETIME = timedelta(hours=24)  # RFC 9309
_HOST_IS_FREE = Q(host__lease_until=None) | Q(host__lease_until__lt=Now())


@dataclass
class Claim:
    site_id: int
    attempts: int  # this one included
    assignment: Assignment


def claim_crawls(
    lease: Lease, queue: QuerySet[Crawl], in_hand: list[int], capacity: int, pages: int
) -> tuple[list[Claim], dict[str, float]]:
    """Claim due crawls, one to a host, and their hosts. `in_hand` has running claims' attempts."""
    capacity = min([capacity, *(batch_limit(attempts - 1) for attempts in set(in_hand))])
    if len(in_hand) >= capacity:
        return [], {}
    due = queue.filter(FREE, _HOST_IS_FREE, due_at__lte=timezone.now())
    front = due.order_by("is_routine", "due_at", "site").values_list("pk", "host", "attempts")
    site_by_host: dict[str, int] = {}
    for site_id, host, attempts in front[: capacity - len(in_hand)]:
        capacity = min(capacity, batch_limit(attempts))
        if len(in_hand) + len(site_by_host) >= capacity:
            break
        site_by_host.setdefault(host, site_id)
    if not site_by_host:
        return [], {}

    hosts = _ready_times(lease.claim(Host, site_by_host))
    crawls = lease.claim(Crawl, (site_by_host[host] for host in hosts)).order_by("pk")
    rows = crawls.values_list("pk", "attempts", "site__url", "site__is_glimpse", "request_limit")
    claims = {
        pk: Claim(pk, attempts, Assignment(url, _GLIMPSE_PAGES if is_glimpse else pages, requests))
        for pk, attempts, url, is_glimpse, requests in rows
    }
    _add_stored_replies(claims)
    return list(claims.values()), hosts


def claim_hosts(lease: Lease, names: Iterable[str]) -> dict[str, float]:
    """Those of the hosts that were free, with when each may be asked."""
    if not (wanted := list(names)):
        return {}
    add_hosts(wanted)
    return _ready_times(lease.claim(Host, wanted))


def release_hosts(lease: Lease, ready_at_by_host: Mapping[str, float]) -> None:
    if not ready_at_by_host:
        return
    hosts = [
        Host(name=host.name, next_request_at=ready_at_by_host[host.name])
        for host in lease.locked(Host, ready_at_by_host)
    ]
    # An upsert: Django's bulk_update builds a CASE a row, which is far slower.
    Host.objects.bulk_create(
        hosts,
        update_conflicts=True,
        unique_fields=["name"],
        update_fields=["next_request_at", *RELEASED],
    )


def _ready_times(hosts: QuerySet[Host]) -> dict[str, float]:
    return dict(hosts.values_list("name", "next_request_at"))


def _add_stored_replies(claims: Mapping[int, Claim]) -> None:
    columns = ("site", "url", "html", "etag", "last_modified", "robots_tag")
    for site, url, html, etag, modified, tag in Page.objects.filter(site__in=claims).values_list(
        *columns
    ):
        claims[site].assignment.known[url] = Reply(200, bytes(html), "", etag, modified, tag)
    stale = Q(url__endswith="/robots.txt", fetched_at__lt=timezone.now() - _ROBOTS_LIFETIME)
    SavedReply.objects.filter(stale, crawl__in=claims).delete()
    for saved in SavedReply.objects.filter(crawl__in=claims):
        reply = Reply(packed=bytes(saved.body), **saved.head)
        claims[saved.crawl_id].assignment.earlier[saved.url] = reply
