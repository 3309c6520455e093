"""Group the stored sites by what they say, for a curator to label or to name."""

import random
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Left

from crawler.models import Page, Site
from curation.models import Cluster, Digest, Membership
from curation.review.queues import without_label
from travelsite.core.batches import batches
from travelsite.core.errors import InputError
from travelsite.core.work.jobs import Log

MOST_SITES = 20_000
SCOPES = {
    "operators": "Unlabelled operators",
    "untyped": "Operators of no type, or of the type Other",
    "others": "Unlabelled sites that seem not to be operators",
    "all": "All tagged sites",
}
_PAGES, _CHARACTERS = 3, 1000  # read of each site


def cluster_sites(
    log: Log, scope: str, count: int | None, site_ids: list[int] | None = None
) -> dict[str, Any]:
    """A job. The new clusters replace the earlier ones."""
    from classifier.clustering import cluster_texts

    if site_ids is None:
        site_ids = list(_sites_in(scope).order_by("pk").values_list("pk", flat=True))
    if len(site_ids) > MOST_SITES:
        log(f"Taking {MOST_SITES:,} of the {len(site_ids):,} sites at random.")
        site_ids = random.Random(0).sample(site_ids, MOST_SITES)
    texts: dict[int, str] = {}
    for ids in batches(site_ids):
        pages = Page.objects.filter(site__in=ids, position__lt=_PAGES)
        for site, title, text in pages.values_list("site", "title", Left("text", _CHARACTERS)):
            texts[site] = f"{texts.get(site, '')}{title}\n{text}\n"
    if len(texts) < 2:
        raise InputError("Clustering needs at least two sites that have pages.")
    log(f"Clustering {len(texts):,} sites.")
    found = cluster_texts(list(texts.values()), count)
    with transaction.atomic():
        Cluster.objects.all().delete()
        title = SCOPES.get(scope, scope)[:200]
        clusters = [
            Cluster.objects.create(scope=title, name=name, terms=terms)
            for name, terms in zip(found.names, found.terms, strict=True)
        ]
        for pairs in batches(zip(texts, found.assignments, strict=True)):
            kept = set(Site.objects.filter(pk__in=dict(pairs)).values_list("pk", flat=True))
            Membership.objects.bulk_create(
                Membership(site_id=pk, cluster=clusters[n]) for pk, n in pairs if pk in kept
            )
    log(f"Found {len(clusters)} clusters.")
    return {"clusters": len(clusters)}


def _sites_in(scope: str) -> QuerySet[Digest]:
    if scope == "all":
        return Digest.objects.filter(is_copy=False)
    sites = without_label().filter(is_operator=scope != "others")
    return sites.filter(Q(types=[]) | Q(types__0="other")) if scope == "untyped" else sites
