"""The review queues, and how their sites are handed out so that no two curators get the same."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from catalog.publishing import min_confidence
from classifier.labels import SAYS_NOTHING, changed_hands
from classifier.models import Label
from curation.models import Audit, AuditItem, Digest, Dispute, Handout, Skip
from curation.review import order

HOLD = timedelta(minutes=10)
SKIP = timedelta(hours=12)


@dataclass(frozen=True)
class Queue:
    name: str
    title: str
    about: str
    rows: Callable[[], QuerySet[Any]]  # in order; each has a `site`
    audit: Audit | None = None


def without_label(*conditions: Q) -> QuerySet[Digest]:
    """Tagged sites that have no label with a verdict which meets the conditions."""
    labels = Label.objects.filter(*conditions, site=OuterRef("pk"), is_operator__isnull=False)
    return Digest.objects.filter(~Exists(labels), is_copy=False)


def _unsettled() -> QuerySet[Digest]:
    return without_label(Q(less_trusted=[])).order_by("-doubt")


def _held_back() -> QuerySet[Digest]:
    doubtful = without_label().filter(is_operator=True, confidence__lt=min_confidence())
    return doubtful.order_by("-confidence", "pk")


def _disputed() -> QuerySet[Dispute]:
    return Dispute.objects.filter(revision=F("site__label__revision")).order_by("-strength")


def _changed() -> QuerySet[Label]:
    labels = Label.objects.filter(site__page_count__gt=0).exclude(SAYS_NOTHING | Q(content_hash=""))
    return labels.exclude(content_hash=F("site__content_hash")).order_by("pk")


def _unchecked(audit: Audit) -> QuerySet[AuditItem]:
    return audit.items.filter(operator_right=None, site__isnull=False).order_by("pk")


INFORMATIVE = Queue(
    "informative",
    "Most informative",
    "Sites that the tagger is least sure of, mixed for variety.",
    _unsettled,
)
QUEUES = (
    INFORMATIVE,
    Queue("held", "Held back", "Likely operators, too uncertain to publish.", _held_back),
    Queue("disputed", "Probably wrong", "Labels that the other labels speak against.", _disputed),
    Queue(
        "changed-hands",
        "Changed hands",
        "Labelled sites that have become others. They are out of the directory until you decide.",
        lambda: changed_hands().order_by("pk"),
    ),
    Queue("changed", "Changed", "Labelled sites whose pages have changed since.", _changed),
)


def find_queue(name: str) -> Queue | None:
    number = name.removeprefix("audit-")
    if number.isdecimal() and (audit := Audit.objects.filter(pk=int(number[:18])).first()):
        about = (
            "A random sample. Correct what is wrong, and leave what is right as it stands. "
            "A type or place counts as right only if it stays the main one."
        )
        return Queue(name, str(audit), about, partial(_unchecked, audit), audit)
    return next((queue for queue in QUEUES if queue.name == name), None)


def hand_out(queue: Queue, curator: Any, count: int, holding: Collection[int] = ()) -> list[int]:
    """Up to `count` more sites. Of the curator's earlier ones, only `holding` stay reserved."""
    now = timezone.now()
    mine = Handout.objects.filter(curator=curator)
    Handout.objects.filter(Q(until__lt=now) | Q(curator=curator) & ~Q(pk__in=holding)).delete()
    mine.update(until=now + HOLD)
    skipped = Skip.objects.filter(curator=curator, until__gt=now).values("site")
    free = (
        queue.rows()
        .exclude(site__in=Handout.objects.values("site"))
        .exclude(site__in=skipped)
        .exclude(site__in=holding)
    )
    while count and (wanted := _first(queue, free, count)):
        handouts = [Handout(site_id=pk, curator=curator, until=now + HOLD) for pk in sorted(wanted)]
        Handout.objects.bulk_create(handouts, ignore_conflicts=True)
        # Another curator may have taken one, or even labelled it, since the look.
        won = list(mine.filter(pk__in=wanted).values_list("pk", flat=True))
        if taken := set(queue.rows().filter(site__in=won).values_list("site", flat=True)):
            return [pk for pk in wanted if pk in taken]
    return []


def skip(site_id: int, curator: Any) -> None:
    Skip.objects.filter(until__lt=timezone.now()).delete()
    Skip.objects.create(site_id=site_id, curator=curator, until=timezone.now() + SKIP)


def unskip(curator: Any) -> None:
    Skip.objects.filter(curator=curator).delete()


def _first(queue: Queue, free: QuerySet[Any], count: int) -> list[int]:
    if queue is not INFORMATIVE:
        return list(free.values_list("site", flat=True)[:count])
    latest = Label.objects.order_by("-made_at").values_list("site", flat=True)
    seen = [*latest[: order.REMEMBERED], *Handout.objects.values_list("site", flat=True)]
    recent = _candidates(Digest.objects.filter(pk__in=seen))
    shortlist = _candidates(free[: order.SHORTLIST])
    return [candidate.key for candidate in order.most_informative(shortlist, recent, count)]


def _candidates(digests: QuerySet[Digest]) -> list[order.UnlabelledSite]:
    return [order.candidate(x.pk, x.doubt, x.is_operator, x.types, x.text) for x in digests]
