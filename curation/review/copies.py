"""Sites that were flagged as duplicates, and what a curator says of them."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from catalog.publishing import publish
from crawler.crawl.duplicates import flag_duplicates
from crawler.models import Site
from crawler.sites import lock_sites
from curation.models import CopyVerdict
from curation.pipeline.digests import after_tagging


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
    changed = {site_id} | flag_duplicates([site_id])
    after_tagging(changed)
    publish(changed)
    return None
