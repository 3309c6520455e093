"""Bring the directory in line with sites' labels, predictions and corrections."""

from collections.abc import Collection, Iterable

from django.db import connection, transaction

from catalog.models import Listing, PublishingRule
from classifier.labels import Decided, decide
from classifier.tour_types import TourTypes
from crawler.models import Site
from crawler.outcomes import Status
from travelsite.core.batches import batches

DEFAULT_MIN_CONFIDENCE = 0.6
_SITES_A_TRANSACTION = 100


def min_confidence() -> float:
    rule = PublishingRule.objects.order_by("pk").last()
    return rule.min_confidence if rule else DEFAULT_MIN_CONFIDENCE


def publish(site_ids: Iterable[int], rewrite: bool = False) -> None:
    """List, update or withdraw each site. `rewrite` also stores and indexes what is unchanged."""
    types, threshold = TourTypes(), min_confidence()
    groups = list(batches(sorted(site_ids), _SITES_A_TRANSACTION))
    if len(groups) > 1 and connection.in_atomic_block:
        for ids in groups:  # every site before the edition, or two publishers could deadlock
            _lock(ids)
    for ids in groups:
        with transaction.atomic():
            _lock(ids)
            sites = Site.objects.filter(pk__in=ids).select_related("label", "prediction")
            decided = [(site, decide(site, types)) for site in sites]
            listed = [pair for pair in decided if _is_listed(*pair, threshold)]
            _replace(ids, listed, types, rewrite)


@transaction.atomic
def withdraw(site_ids: Collection[int]) -> None:
    """Take sites out of the directory, whatever is known of them."""
    _lock(site_ids)
    _replace(site_ids, [], None, rewrite=False)


def _lock(site_ids: Collection[int]) -> None:
    """Keeps a worker from publishing over a label that is being saved."""
    list(Site.objects.filter(pk__in=site_ids).select_for_update().order_by("pk").values("pk"))


def _is_listed(site: Site, decided: Decided, threshold: float) -> bool:
    if not (site.page_count and hasattr(site, "prediction")):
        return False
    if site.duplicate_of_id or site.status == Status.BLOCKED:
        return False
    return bool(decided.is_operator) and decided.verdict.get("confidence", 1) >= threshold


def _replace(
    site_ids: Collection[int],
    listed: list[tuple[Site, Decided]],
    types: TourTypes | None,
    rewrite: bool,
) -> None:
    if not (listed or Listing.objects.filter(pk__in=site_ids).exists()):
        return
    # Imported here, since they load NumPy, which the crawl worker does without.
    from catalog.publishing.drafts import draft_sites
    from catalog.publishing.store import lock_edition, store

    edition = lock_edition()
    store(edition, site_ids, draft_sites(listed, types) if types else [], rewrite)
