"""What a curator does to whole sites."""

from collections.abc import Iterable

from django.db import transaction

from catalog.publishing import withdraw
from crawler.models import Block, Site
from crawler.sites import queue_crawls
from crawler.urls.blocklist import block_pattern
from curation.pipeline.staleness import queue_tagging
from curation.pipeline.steps import enforce_blocklist
from travelsite.core.batches import batches
from travelsite.core.work.jobs import Log


@transaction.atomic
def block_sites(urls: Iterable[str], note: str) -> int:
    entries = [Block(pattern=x, note=note[:300]) for x in sorted(set(map(block_pattern, urls)))]
    Block.objects.bulk_create(entries, ignore_conflicts=True, batch_size=1000)
    return enforce_blocklist([entry.pattern for entry in entries])


def delete_sites(site_ids: Iterable[int]) -> None:
    """A site that was held back as a copy of a deleted one gets its turn."""
    for ids in batches(site_ids, 200):
        with transaction.atomic():
            sites = Site.objects.filter(pk__in=ids)
            copies = Site.objects.filter(duplicate_of__in=ids).exclude(pk__in=ids)
            queue_tagging(list(copies.values_list("pk", flat=True)))
            withdraw(ids)
            sites.delete()


def delete_many_sites(log: Log, site_ids: list[int]) -> None:
    """A job."""
    delete_sites(site_ids)
    log(f"Deleted {len(site_ids):,} sites.")


def queue_many_sites(log: Log, site_ids: list[int]) -> None:
    """A job."""
    queued = sum(queue_crawls(Site.objects.filter(pk__in=ids)) for ids in batches(site_ids))
    log(f"{queued:,} sites queued for crawling.")
