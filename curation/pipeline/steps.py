"""The order of the work: crawl, then tag, then publish."""

import gc
import logging
from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from catalog.publishing import publish
from classifier.models import Prediction
from crawler.crawl.duplicates import flag_duplicates
from crawler.models import Crawl, Site
from crawler.sites import apply_blocklist, lock_sites, note_problem
from curation.models import Tagging
from curation.pipeline.digests import after_tagging
from travelsite.core.batches import batches
from travelsite.core.work.jobs import announce_waiting_jobs
from travelsite.core.work.leases import FREE, MAX_ATTEMPTS, RELEASED, Lease
from travelsite.core.work.queues import announce

logger = logging.getLogger(__name__)

_SITES_A_BATCH = 25


def crawl_due_sites(queue: QuerySet[Crawl] | None = None) -> None:
    from crawler.crawl.runner import run_crawls  # only the crawl worker loads the HTTP client

    run_crawls(queue_tagging, queue)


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


def retag_everything() -> None:
    """After the model or the tour types have changed."""
    queue_tagging(Site.objects.exclude(page_count=0).values_list("pk", flat=True), is_routine=True)


def tag_due_sites(queue: QuerySet[Tagging] | None = None) -> None:
    # Only the tag worker loads the taggers.
    from classifier.predictions import predict, stored_documents
    from classifier.taggers import active_tagger

    queue = (Tagging.objects.all() if queue is None else queue).order_by("is_routine", "site")
    if not queue.filter(FREE).exists():
        return
    with Lease(Tagging) as lease:
        while True:
            tagger = active_tagger()  # before the claim: its faults are no site's fault
            claimed = dict(lease.claim_batch(queue, _SITES_A_BATCH).values_list("pk", "attempts"))
            if not claimed:
                return
            failed = {pk for pk, attempts in claimed.items() if attempts > MAX_ATTEMPTS}
            predictions = []
            for pk in claimed.keys() - failed:
                # One site at a time: its parsed pages take far more memory than its prediction.
                documents = stored_documents([pk])
                try:
                    predictions += [predict(pk, x, tagger) for x in documents.values()]
                except Exception:  # one bad site must not fail the others
                    logger.exception("Tagging site %s failed", pk)
                    failed.add(pk)
                # The collector cannot see how large a parsed page is, so it would come too late.
                del documents
                gc.collect(1)
            _commit_tagging(lease, claimed, predictions, failed)


@transaction.atomic
def _commit_tagging(
    lease: Lease, site_ids: Collection[int], predictions: list[Prediction], failed: set[int]
) -> None:
    from classifier.predictions import store_predictions

    list(lock_sites(site_ids).values("pk"))
    held = {row.pk for row in lease.locked(Tagging, site_ids)}
    done = held - failed
    store_predictions(done, [prediction for prediction in predictions if prediction.pk in done])
    changed = done | flag_duplicates(done)
    after_tagging(changed)
    publish_decided(changed)
    note_problem(held & failed, "The pages could not be tagged; the worker's log has the cause.")
    Tagging.objects.filter(pk__in=held).delete()


def publish_decided(site_ids: Iterable[int]) -> None:
    """Publish sites whose label or prediction has changed."""
    for ids in batches(site_ids):
        overruled = Prediction.objects.filter(
            pk__in=ids, is_operator=False, tours__isnull=True, site__label__is_operator=True
        )
        if lacking := list(overruled.values_list("pk", flat=True)):
            from classifier.predictions import add_tours

            add_tours(lacking)
        publish(ids)


@transaction.atomic
def enforce_blocklist(changed_patterns: Collection[str] = ()) -> int:
    """After the blocklist has changed. Blocked sites leave the directory at once."""
    blocked = apply_blocklist(changed_patterns)
    publish(blocked)
    queue_tagging(blocked)  # drops their predictions, and frees their duplicates
    return len(blocked)


def announce_unclaimed_work() -> None:
    """Send a message for whatever has no live lease: its message or its worker may be lost."""
    if Crawl.objects.filter(FREE, due_at__lte=timezone.now()).exists():
        announce("crawl")
    if Tagging.objects.filter(FREE).exists():
        announce("tag")
    announce_waiting_jobs()
