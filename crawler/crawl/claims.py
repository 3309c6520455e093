"""Take crawls and hosts under a lease, and give hosts back."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.db.models.functions import Length, Now
from django.utils import timezone

from crawler.browser.chromium import TABS
from crawler.crawl.assignment import Assignment
from crawler.crawl.frontier import Frontier
from crawler.crawl.pages import PageRecord, SitePages
from crawler.crawl.standing import brief_of
from crawler.models import Crawl, Host, Page, Reading, SavedReply
from crawler.outcomes import Reply, Stage
from crawler.sites import add_hosts
from travelsite.core.work.leases import FREE, RELEASED, Lease, batch_limit

_ROBOTS_LIFETIME = timedelta(hours=24)  # RFC 9309
_HOST_IS_FREE = Q(host__lease_until=None) | Q(host__lease_until__lt=Now())
# The rest of a worker's room is always there for the first pages of other sites.
_MOST_IN_FLIGHT: dict[int, int] = {Stage.FURTHER: 200, Stage.RENDER: TABS + 1}
_RECORD_COLUMNS = (
    *("id", "position", "url", "title", "content_hash", "html_hash", "etag", "last_modified"),
    *("rendered", "seen_at", Length("text"), "problem", "misses", "missed_since"),
)


@dataclass
class Claim:
    site_id: int
    attempts: int  # this one included
    assignment: Assignment


def claim_crawls(
    lease: Lease,
    queue: QuerySet[Crawl],
    in_hand: Collection[Claim],
    capacity: int,
    has_browser: bool,
) -> tuple[list[Claim], dict[str, float]]:
    """Claim due crawls, one to a host, and their hosts."""
    capacity = min([capacity, *(batch_limit(x - 1) for x in {x.attempts for x in in_hand})])
    if len(in_hand) >= capacity:
        return [], {}
    stages = Counter[int](claim.assignment.stage for claim in in_hand)
    full = [stage for stage, most in _MOST_IN_FLIGHT.items() if stages[stage] >= most]
    due = queue.filter(FREE, _HOST_IS_FREE, due_at__lte=timezone.now()).exclude(stage__in=full)
    front = due.order_by("is_routine", "stage", "due_at", "site")[: capacity - len(in_hand)]
    site_by_host: dict[str, int] = {}
    for site_id, host, attempts, stage in front.values_list("pk", "host", "attempts", "stage"):
        capacity = min(capacity, batch_limit(attempts))
        if len(in_hand) + len(site_by_host) >= capacity:
            break
        if host not in site_by_host and stages[stage] < _MOST_IN_FLIGHT.get(stage, capacity):
            site_by_host[host] = site_id
            stages[stage] += 1
    if not site_by_host:
        return [], {}
    hosts = _ready_times(lease.claim(Host, site_by_host))
    return _claims(lease.claim(Crawl, (site_by_host[host] for host in hosts)), has_browser), hosts


def stored_reply(page_id: int) -> Reply:
    """Empty if the page has been deleted meanwhile."""
    rows = Page.objects.filter(pk=page_id).values_list(
        "html", "etag", "last_modified", "robots_tag"
    )
    html, etag, last_modified, robots_tag = rows.first() or (b"", "", "", "")
    return Reply(200, bytes(html), "", etag, last_modified, robots_tag)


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


def _claims(crawls: QuerySet[Crawl], has_browser: bool) -> list[Claim]:
    columns = ("pk", "attempts", "stage", "request_limit", "site__url", "site__is_glimpse")
    rows = {row[0]: row for row in crawls.order_by("pk").values_list(*columns)}
    readings = Reading.objects.in_bulk(list(rows))
    records: dict[int, list[PageRecord]] = {pk: [] for pk in rows}
    for site, *values in Page.objects.filter(site__in=rows).values_list("site", *_RECORD_COLUMNS):
        records[site].append(PageRecord(*values))
    claims = {}
    for pk, attempts, stage, request_limit, url, is_glimpse in rows.values():
        reading = readings.get(pk)
        frontier = Frontier.unpacked(reading.frontier) if reading else None
        brief, pages = brief_of(is_glimpse, reading, has_browser), SitePages(records[pk])
        assignment = Assignment(url, Stage(stage), brief, request_limit, frontier, pages)
        claims[pk] = Claim(pk, attempts, assignment)
    _add_saved_replies(claims)
    return list(claims.values())


def _add_saved_replies(claims: Mapping[int, Claim]) -> None:
    stale = Q(url__endswith="/robots.txt", fetched_at__lt=timezone.now() - _ROBOTS_LIFETIME)
    SavedReply.objects.filter(stale, crawl__in=claims).delete()
    for saved in SavedReply.objects.filter(crawl__in=claims):
        reply = Reply(packed=bytes(saved.body), **saved.head)
        claims[saved.crawl_id].assignment.earlier[saved.url] = reply
