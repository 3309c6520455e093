"""The figures on the admin's first page."""

from collections import Counter
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from catalog.models import Listing
from classifier.models import Label
from classifier.tour_types import TourTypes
from crawler.models import Crawl, Site
from crawler.outcomes import Status
from curation.models import Digest, Tagging
from curation.pipeline.heartbeat import live_workers
from travelsite.core.work.leases import FREE
from travelsite.core.work.queues import TASK_BY_QUEUE

_PACE_OVER = timedelta(minutes=1)
_FAILURES = [x for x in Status if x not in (Status.WAITING, Status.CRAWLED, Status.BLOCKED)]


class Bar(NamedTuple):
    name: str
    value: int
    query: str  # finds them in the list of sites


def funnel() -> list[Bar]:
    verdicts = Label.objects.filter(is_operator__isnull=False, site__isnull=False)
    labelled = verdicts.filter(is_operator=True).count()
    overruled = verdicts.values("site")
    predicted = Digest.objects.filter(is_operator=True).exclude(pk__in=overruled).count()
    return [
        Bar("Added", Site.objects.count(), ""),
        Bar("Read", Site.objects.filter(status=Status.CRAWLED).count(), "status__exact=crawled"),
        Bar("Operators", predicted + labelled, "operator=yes"),
        Bar("Published", Listing.objects.count(), "published=yes"),
        Bar(
            "Published and labelled",
            Listing.objects.filter(pk__in=overruled).count(),
            "published=yes&labelled=yes",
        ),
    ]


def progress() -> dict[str, Any]:
    now = timezone.now()
    figures: dict[str, Any] = Crawl.objects.aggregate(
        due=Count("pk", filter=Q(due_at__lte=now)),
        paused=Count("pk", filter=Q(due_at__gt=now)),
        in_hand=Count("pk", filter=~FREE),
    )
    figures["to_tag"] = Tagging.objects.count()
    if figures["due"]:
        # The run began when the oldest crawl that still waits was queued.
        began = Crawl.objects.aggregate(first=Min("due_at"))["first"] or now
        figures |= Site.objects.filter(checked_at__gte=min(began, now - _PACE_OVER)).aggregate(
            done=Count("pk", filter=Q(checked_at__gte=began)),
            pace=Count("pk", filter=Q(checked_at__gte=now - _PACE_OVER)),
        )
        figures["total"] = figures["done"] + figures["due"]
        figures["minutes"] = figures["pace"] and -(-figures["due"] // figures["pace"])
    return figures


def failed_sites() -> QuerySet[Site]:
    return Site.objects.filter(status__in=_FAILURES)


def failures() -> list[dict[str, Any]]:
    groups = failed_sites().values("status", "reason").annotate(sites=Count("*"))
    return [dict(group) for group in groups.order_by("-sites", "reason")]


def workers() -> dict[str, int]:
    """How many live workers serve each queue."""
    serving = Counter(queue for worker in live_workers() for queue in worker.queues)
    return {queue: serving[queue] for queue in TASK_BY_QUEUE}


def coverage() -> list[dict[str, Any]]:
    """For each type, the labels that name it and the operators that are predicted to have it."""
    types = TourTypes()

    def by_type(rows: QuerySet[Any]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for slugs, count in rows.values_list("types").annotate(count=Count("*")):
            counts.update(dict.fromkeys(types.current(slugs), count))
        return counts

    labels, guesses = by_type(Label.objects.all()), by_type(Digest.objects.filter(is_operator=True))
    return [
        {"slug": x.slug, "name": x.name, "labels": labels[x.slug], "predicted": guesses[x.slug]}
        for x in types.definitions
    ]
