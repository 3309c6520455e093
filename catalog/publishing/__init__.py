"""Bring the directory in line with sites' labels, predictions, tours and corrections."""

from collections.abc import Collection, Iterable, Mapping

from django.db import connection, transaction

from catalog.models import Listing, PublishingRule, Reason
from catalog.publishing.change_log import forget_sites, prune_change_log
from catalog.publishing.extracted import store_tours
from classifier.labels import Decided, decide
from classifier.tour_types import TourTypes
from crawler.models import Site
from crawler.outcomes import Status
from travelsite.core.batches import batches

__all__ = [
    "min_confidence",
    "prune_change_log",
    "publish",
    "reason_unlisted",
    "store_tours",
    "withdraw",
]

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
            listed, unlisted = [], {}
            for site in Site.objects.filter(pk__in=ids).select_related("label", "prediction"):
                decided = decide(site, types)
                if reason := reason_unlisted(site, decided, threshold):
                    unlisted[site.pk] = reason
                else:
                    listed.append((site, decided))
            _replace(listed, unlisted, types, rewrite)


@transaction.atomic
def withdraw(site_ids: Collection[int]) -> None:
    """Take sites that are about to be deleted out of the directory."""
    _lock(site_ids)
    _replace([], dict.fromkeys(site_ids, Reason.DELETED), None, rewrite=False)


def reason_unlisted(site: Site, decided: Decided, threshold: float) -> Reason | None:
    """None for a site that belongs in the directory."""
    if site.status == Status.BLOCKED:
        return Reason.BLOCKED
    if not (site.page_count and hasattr(site, "prediction")):
        return Reason.UNREADABLE
    if decided.has_changed_hands:
        return Reason.CHANGED_HANDS
    if site.duplicate_of_id:
        return Reason.COPY
    if not decided.is_operator:
        return Reason.NO_OPERATOR
    return Reason.DOUBTFUL if decided.verdict.get("confidence", 1) < threshold else None


def _lock(site_ids: Collection[int]) -> None:
    """Keeps a worker from publishing over a label that is being saved."""
    list(Site.objects.filter(pk__in=site_ids).select_for_update().order_by("pk").values("pk"))


def _replace(
    listed: list[tuple[Site, Decided]],
    unlisted: Mapping[int, Reason],
    types: TourTypes | None,
    rewrite: bool,
) -> None:
    forget_sites([pk for pk, why in unlisted.items() if why in (Reason.BLOCKED, Reason.DELETED)])
    if not (listed or Listing.objects.filter(pk__in=unlisted).exists()):
        return
    # Imported here, since they load NumPy, which the crawl worker does without.
    from catalog.publishing.drafts import Drafts, draft_sites
    from catalog.publishing.store import lock_edition, store

    edition = lock_edition()
    drafts = draft_sites(listed, types) if types else Drafts()
    drafts.absences |= {-pk: (reason, None) for pk, reason in unlisted.items()}
    store(edition, [*unlisted, *(site.pk for site, _ in listed)], drafts, rewrite)
