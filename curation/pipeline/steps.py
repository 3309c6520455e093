"""The order of the work: crawl, then tag, then publish."""

import gc
import logging
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from catalog.publishing import publish, store_tours
from classifier.models import Prediction
from crawler.models import Crawl, Site
from crawler.sites import apply_blocklist, lock_sites
from curation.models import Tagging
from curation.pipeline.depth import guide_crawler
from curation.pipeline.digests import after_tagging
from curation.pipeline.staleness import (
    queue_crawled_sites,
    queue_tagging,
    record_outcomes,
)
from curation.review.copies import flag_copies
from travelsite.core.batches import batches
from travelsite.core.work.jobs import announce_waiting_jobs
from travelsite.core.work.leases import FREE, MAX_ATTEMPTS, Lease
from travelsite.core.work.queues import announce

if TYPE_CHECKING:
    from classifier.predictions import Predicted, Stamp
    from classifier.taggers import Tagger

logger = logging.getLogger(__name__)

_SITES_A_BATCH = 25
_PAGES_AT_ONCE = 100  # that are read again while a curator waits; more are left to a worker


def crawl_due_sites(queue: QuerySet[Crawl] | None = None) -> None:
    from crawler.crawl.runner import run_crawls  # only the crawl worker loads the HTTP client

    run_crawls(queue_crawled_sites, queue)


def tag_due_sites(queue: QuerySet[Tagging] | None = None) -> None:
    # Only the tag worker loads the taggers.
    from classifier.predictions import current_stamp
    from classifier.taggers import active_tagger

    queue = (Tagging.objects.all() if queue is None else queue).order_by("is_routine", "site")
    if not queue.filter(FREE).exists():
        return
    with Lease(Tagging) as lease:
        while True:
            # Before the claim: the tagger's faults are no site's fault.
            stamp, tagger = current_stamp(), active_tagger()
            claimed = dict(lease.claim_batch(queue, _SITES_A_BATCH).values_list("pk", "attempts"))
            if not claimed:
                return
            deadly = {pk for pk, attempts in claimed.items() if attempts > MAX_ATTEMPTS}
            results, failed = _predict_each(claimed.keys() - deadly, tagger, stamp)
            _commit_tagging(lease, claimed, results, failed | deadly, stamp)


def _predict_each(
    site_ids: Collection[int], tagger: "Tagger", stamp: "Stamp"
) -> tuple[dict[int, "Predicted"], set[int]]:
    """The results for the sites that have pages, and the sites that failed."""
    from classifier.predictions import predict, stored_documents

    results, failed = {}, set()
    for site in Site.objects.filter(pk__in=site_ids).select_related("label"):
        # One site at a time: its parsed pages take far more memory than its prediction.
        document = stored_documents([site.pk]).get(site.pk)
        try:
            if document:
                results[site.pk] = predict(site, document, tagger, stamp)
        except Exception:  # one bad site must not fail the others
            logger.exception("Tagging site %s failed", site.pk)
            failed.add(site.pk)
        # The collector cannot see how large a parsed page is, so it would come too late.
        del document
        gc.collect(1)
    return results, failed


@transaction.atomic
def _commit_tagging(
    lease: Lease,
    site_ids: Collection[int],
    results: dict[int, "Predicted"],
    failed: set[int],
    stamp: "Stamp",
) -> None:
    from classifier.predictions import store_predictions

    list(lock_sites(site_ids).values("pk"))
    held = {row.pk for row in lease.locked(Tagging, site_ids)}
    done = held - failed
    results = {pk: result for pk, result in results.items() if pk in done}
    alike = Prediction.objects.filter(pk__in=results, **vars(stamp))
    began = Coalesce("site__reading__started_at", "made_at")
    store_tours(
        {pk: results[pk].tours if pk in results else [] for pk in done},
        same_tagger=dict(alike.values_list("pk", began)),
    )
    store_predictions(done, [result.prediction for result in results.values()])
    changed = done | flag_copies(done)
    after_tagging(changed)
    guide_crawler(changed)
    publish(changed)
    record_outcomes(done, held & failed, stamp)
    Tagging.objects.filter(pk__in=held).delete()


def publish_decided(site_ids: Iterable[int]) -> None:
    """Publish sites whose label has changed, and have their tours read in its light.

    Where the label contradicts the model, that is done at once for the first few.
    """
    pages_left = _PAGES_AT_ONCE
    for ids in batches(site_ids):
        sites = Site.objects.filter(pk__in=ids, page_count__gt=0, label__isnull=False)
        at_once, urgent, routine = [], [], []
        for site in sites.filter(prediction__isnull=False).select_related("label", "prediction"):
            if not _contradicts_model(site):
                routine.append(site.pk)
            elif site.page_count <= pages_left:
                pages_left -= site.page_count
                at_once.append(site.pk)
            else:
                urgent.append(site.pk)
        changed = {*ids, *(_tag_at_once(at_once) if at_once else ())}
        guide_crawler(changed)
        publish(changed)
        queue_tagging(urgent)
        queue_tagging(routine, is_routine=True)


def _contradicts_model(site: Site) -> bool:
    label, guess = site.label, site.prediction
    if not (guess.is_operator if label.is_operator is None else label.is_operator):
        return False
    labelled, predicted = (
        [(x["name"], x.get("country")) for x in places] for places in (label.places, guess.places)
    )
    other_types = label.types and label.types != [tag["slug"] for tag in guess.types]
    return bool(not guess.looked_for_tours or other_types or (labelled and labelled != predicted))


@transaction.atomic
def _tag_at_once(site_ids: Collection[int]) -> set[int]:
    """All but the publishing. Returns the sites that have changed, with their copies.

    Nothing is left to a worker, from whom every further label would take the site again.
    """
    from classifier.predictions import current_stamp, store_predictions
    from classifier.taggers import active_tagger

    list(lock_sites(site_ids).values("pk"))
    results, _ = _predict_each(site_ids, active_tagger(), stamp := current_stamp())
    tours = {pk: result.tours for pk, result in results.items()}
    store_tours(tours, same_tagger=dict.fromkeys(tours, timezone.now()))
    store_predictions(done := set(results), [result.prediction for result in results.values()])
    after_tagging(changed := done | flag_copies(done))
    record_outcomes(done, (), stamp)
    Tagging.objects.filter(pk__in=done).delete()
    queue_tagging(set(site_ids) - done, is_routine=True)
    return changed


@transaction.atomic
def enforce_blocklist(changed_patterns: Collection[str] = ()) -> int:
    """After the blocklist has changed. Blocked sites leave the directory at once."""
    blocked = apply_blocklist(changed_patterns)
    publish(blocked)
    queue_tagging(blocked)  # drops their predictions
    return len(blocked)


def announce_unclaimed_work() -> None:
    """Send a message for whatever has no live lease: its message or its worker may be lost."""
    if Crawl.objects.filter(FREE, due_at__lte=timezone.now()).exists():
        announce("crawl")
    if Tagging.objects.filter(FREE).exists():
        announce("tag")
    announce_waiting_jobs()
