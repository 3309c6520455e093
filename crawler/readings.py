"""What the pipeline tells the crawler of a site, which decides how far the site is read."""

from collections.abc import Collection, Mapping

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from crawler.crawl.frontier import Frontier
from crawler.crawl.standing import brief_of, set_standing
from crawler.models import Crawl, Reading, Site
from crawler.outcomes import Stage
from crawler.sites import lock_sites, queue_visits
from travelsite.core.work.leases import FREE

_READ_BEFORE_READING_ON = "Only its first pages have been read; the next crawl reads on."
_STANDING = ("reason", "complete", "unread_pages", "next_crawl_at")


@transaction.atomic
def read_on(tour_pages: Mapping[int, Collection[str] | None]) -> None:
    """For each operator, the addresses of and with its tours; None for a site that is none.

    Call it in the transaction that publishes the sites, so that none is ever seen as finished
    between two rounds of reading.
    """
    sites = list(lock_sites(tour_pages))
    told = {site.pk: _told(site, tour_pages[site.pk]) for site in sites}
    known = Reading.objects.in_bulk(list(told))
    busy = set(Crawl.objects.filter(pk__in=told).values_list("pk", flat=True))
    news, stages = [], {}
    for site in sites:
        reading, old = told[site.pk], known.get(site.pk)
        before = (old.is_operator, old.tour_pages) if old else None
        if before == (reading.is_operator, reading.tour_pages) and (site.complete or site.reason):
            continue
        news.append(reading)
        # A visit that is under way ends by looking at what was told meanwhile.
        if site.pk not in busy and site.page_count and not site.failing_since:
            stages[site] = _update_standing(site, reading, old)
    Reading.objects.bulk_create(
        news,
        update_conflicts=True,
        unique_fields=["site"],
        update_fields=["is_operator", "tour_pages"],
    )
    # An operator's plain pages must not wait for its turn in the browser.
    operators = [reading.pk for reading in news if reading.is_operator]
    Crawl.objects.filter(FREE, pk__in=operators, stage=Stage.RENDER).update(stage=Stage.FURTHER)
    queue_visits({site: stage for site, stage in stages.items() if stage is not None})


def _told(site: Site, urls: Collection[str] | None) -> Reading:
    pages = "\n".join(sorted(set(urls or ())))
    return Reading(site_id=site.pk, is_operator=urls is not None, tour_pages=pages)


def _update_standing(site: Site, reading: Reading, old: Reading | None) -> Stage | None:
    before, stage = [getattr(site, name) for name in _STANDING], None
    if old and (frontier := Frontier.unpacked(old.frontier)):
        reading.started_at = old.started_at
        # Only the crawl worker knows whether it has a browser.
        brief = brief_of(site.is_glimpse, reading, has_browser=not old.needs_browser)
        stage = set_standing(site, reading, frontier, brief)
    elif reading.is_operator and site.page_count >= settings.CRAWL_LIMITS.pages:
        site.complete, site.reason = False, _READ_BEFORE_READING_ON
        site.next_crawl_at = timezone.now()
    if before != [getattr(site, name) for name in _STANDING]:
        site.save(update_fields=_STANDING)
    return stage
