"""Sites that were flagged as duplicates, and what a curator says of them."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from catalog.publishing import min_confidence, publish
from crawler.crawl.duplicates import flag_duplicates
from crawler.models import Site
from crawler.sites import lock_sites
from curation.models import CopyVerdict
from curation.pipeline.depth import guide_crawler
from curation.pipeline.digests import after_tagging


def flag_copies(site_ids: Collection[int]) -> set[int]:
    """Returns the sites whose flag has changed."""
    is_likely = Q(prediction__is_operator=True, prediction__confidence__gte=min_confidence())
    is_operator = Q(label__is_operator=True) | (Q(label__is_operator=None) & is_likely)
    return flag_duplicates(site_ids, Site.objects.filter(is_operator))


def undecided_copies() -> QuerySet[Site]:
    flagged = Site.objects.filter(duplicate_of__gt=0)  # unlike "is not null", it uses the index
    return flagged.exclude(pk__in=CopyVerdict.objects.values("pk"))


@transaction.atomic
def decide_copy(site_id: int, is_copy: bool | None, user: Any) -> CopyVerdict | None:
    """None takes the verdict back. Returns an earlier verdict that stands in the way."""
    list(lock_sites([site_id]).values("pk"))
    earlier = CopyVerdict.objects.filter(pk=site_id)
    if is_copy is None:
        earlier.delete()
    elif earlier:
        return earlier[0]
    else:
        CopyVerdict.objects.create(site_id=site_id, is_copy=is_copy, author=user)
    changed = {site_id} | flag_copies([site_id])
    after_tagging(changed)
    guide_crawler(changed)
    publish(changed)
    return None
