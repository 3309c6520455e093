"""Tell the crawler which sites are operators and where their tours are, so that it reads on."""

from collections.abc import Collection

from catalog.models import ExtractedTour, TourCorrection, Verdict
from classifier.labels import decide
from classifier.tour_types import TourTypes
from crawler.models import Site
from crawler.readings import read_on
from travelsite.core.batches import batches


def guide_crawler(site_ids: Collection[int]) -> None:
    """Call in the transaction that has changed the sites' predictions, labels or tours."""
    types = TourTypes()
    for ids in batches(site_ids):
        sites = Site.objects.filter(pk__in=ids, prediction__isnull=False)
        tagged = list(sites.select_related("label", "prediction"))
        pages = {x.pk: set[str]() for x in tagged if _is_worth_reading(x, types)}
        found = ExtractedTour.objects.filter(site__in=pages, lost_at=None)
        added = TourCorrection.objects.filter(number__site__in=pages, verdict=Verdict.ADDED)
        for site, *urls in (
            *found.values_list("site", "page", "facts__url"),
            *added.values_list("number__site", "page", "changes__url"),
        ):
            pages[site].update(filter(None, urls))
        read_on({x.pk: sorted(pages[x.pk]) if x.pk in pages else None for x in tagged})


def _is_worth_reading(site: Site, types: TourTypes) -> bool:
    return bool(decide(site, types).is_operator) and not site.duplicate_of_id
