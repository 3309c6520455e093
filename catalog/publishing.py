"""Bring the directory in line with sites' labels and predictions."""

from collections.abc import Iterable

from django.db import transaction

from catalog.models import Listing, PublishingRule, Tour
from classifier.decided import Decided, decide
from classifier.tour_types import TourTypes
from crawler.models import Site
from travelsite.core.batches import batches

DEFAULT_MIN_CONFIDENCE = 0.6


def min_confidence() -> float:
    rule = PublishingRule.objects.order_by("pk").last()
    return rule.min_confidence if rule else DEFAULT_MIN_CONFIDENCE


def publish(site_ids: Iterable[int]) -> None:
    """List, update or withdraw each of the sites."""
    types, threshold = TourTypes(), min_confidence()
    for ids in batches(sorted(site_ids), 200):
        with transaction.atomic():
            # The lock keeps a worker from publishing over a label that is being saved.
            list(Site.objects.filter(pk__in=ids).select_for_update().order_by("pk").values("pk"))
            listings, tours = [], []
            for site in Site.objects.filter(pk__in=ids).select_related("label", "prediction"):
                decided = decide(site, types)
                if not _is_listed(site, decided, threshold):
                    continue
                name, summary = site.prediction.name, site.prediction.summary
                listings.append(
                    Listing(site.pk, site.home, name, summary, decided.types, decided.places)
                )
                tours += [
                    Tour(
                        None,
                        site.pk,
                        x["name"],
                        x["url"],
                        x["price"],
                        x["currency"] or "",
                        x["duration_minutes"],
                    )
                    for x in decided.tours
                ]
            Listing.objects.filter(pk__in=ids).delete()
            Listing.objects.bulk_create(listings)
            Tour.objects.bulk_create(tours)


def _is_listed(site: Site, decided: Decided, threshold: float) -> bool:
    if not (site.page_count and hasattr(site, "prediction")) or site.duplicate_of_id:
        return False
    return bool(decided.is_operator) and decided.verdict.get("confidence", 1) >= threshold
