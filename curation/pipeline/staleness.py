"""Find the sites whose prediction is out of date, by comparing it with its present inputs."""

import time
from collections.abc import Collection, Iterable
from dataclasses import asdict
from datetime import timedelta
from typing import TYPE_CHECKING

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from classifier.models import FailedPrediction
from crawler.models import Site
from crawler.sites import note_problem
from curation.models import Tagging
from travelsite.core.batches import batches
from travelsite.core.work.leases import RELEASED
from travelsite.core.work.queues import announce

if TYPE_CHECKING:
    from classifier.predictions import Stamp

TAGGING_FAILED = "The pages could not be tagged; the worker's log has the cause."
_FIRST_RETRY, _LATER_RETRY = timedelta(minutes=10), timedelta(days=1)
_SITES_A_SWEEP = 2000
_PAUSE_FACTOR = 50  # comparing takes at most this small a share of the scheduler's time
_OTHER_CODE_RESTS = timedelta(hours=1)

_HAS_PAGES = Q(page_count__gt=0)
_NEW_PAGES = _HAS_PAGES & (Q(prediction=None) | ~Q(prediction__source_hash=F("source_hash")))
_LOST_PAGES = ~_HAS_PAGES & Q(prediction__isnull=False)
_NEW_LABEL = Q(label__revision__gt=F("prediction__label_revision"))

_started_at = timezone.now()
_next_comparison = 0.0


def queue_tagging(site_ids: Iterable[int], is_routine: bool = False) -> None:
    """A site that a worker has in hand is taken from it, so that it is tagged afresh."""
    for ids in batches(sorted(site_ids)):
        Tagging.objects.bulk_create(
            [Tagging(site_id=pk, is_routine=is_routine) for pk in ids],
            update_conflicts=True,
            unique_fields=["site"],
            update_fields=[*RELEASED] if is_routine else [*RELEASED, "is_routine"],
        )
        announce("tag")


def queue_crawled_sites(site_ids: Collection[int]) -> None:
    """Those whose pages are not the ones that were tagged."""
    stale = Site.objects.filter(_NEW_PAGES | _LOST_PAGES, pk__in=site_ids)
    queue_tagging(stale.values_list("pk", flat=True))


def queue_stale_sites(sites: QuerySet[Site] | None = None) -> None:
    """All of them, at low priority. For a command that then waits for the result."""
    sites = Site.objects.all() if sites is None else sites
    queue_tagging(_stale(sites).values_list("pk", flat=True), is_routine=True)


def queue_some_stale_sites() -> None:
    """Keep the queue supplied after an upgrade, or a change of knowledge, model or types."""
    global _next_comparison
    started = time.monotonic()
    if started < _next_comparison or Tagging.objects.count() > _SITES_A_SWEEP / 2:
        return
    # A worker that was started at another time may run other code. Its results must not be
    # sent back to it at once, over and over.
    settled = max(_started_at, timezone.now() - _OTHER_CODE_RESTS)
    stale = _stale(Site.objects.all(), other_code=Q(prediction__made_at__lt=settled))
    ids = list(stale.values_list("pk", flat=True)[:_SITES_A_SWEEP])
    _next_comparison = started + _PAUSE_FACTOR * (time.monotonic() - started) * (not ids)
    queue_tagging(ids, is_routine=True)


def record_outcomes(done: Collection[int], failed: Collection[int], stamp: "Stamp") -> None:
    """Put off the sites that could not be tagged, and clear the ones that now could."""
    earlier = FailedPrediction.objects.filter(pk__in=[*done, *failed])
    if repeated := set(earlier.values_list("pk", flat=True)):
        earlier.delete()
        noted = Site.objects.filter(pk__in=repeated, reason=TAGGING_FAILED)
        note_problem(noted.values_list("pk", flat=True), "")
    now = timezone.now()
    FailedPrediction.objects.bulk_create(
        FailedPrediction(
            site_id=pk,
            failed_at=now,
            retry_at=now + (_LATER_RETRY if pk in repeated else _FIRST_RETRY),
            **asdict(stamp),
        )
        for pk in failed
    )
    note_problem(failed, TAGGING_FAILED)


def _stale(sites: QuerySet[Site], other_code: Q | None = None) -> QuerySet[Site]:
    from classifier.predictions import current_stamp  # the crawl worker does without the taggers

    stamp = current_stamp()
    new_code = ~Q(prediction__code_hash=stamp.code_hash) & (other_code or Q())
    new_tagger = _HAS_PAGES & (new_code | ~Q(prediction__model_hash=stamp.model_hash))
    resting = FailedPrediction.objects.filter(
        site=OuterRef("pk"), retry_at__gt=timezone.now(), **asdict(stamp)
    ).exclude(failed_at__lt=F("site__asked_at"))
    is_stale = _NEW_PAGES | _LOST_PAGES | _NEW_LABEL | new_tagger
    return sites.filter(is_stale, ~Exists(resting), tagging=None)
