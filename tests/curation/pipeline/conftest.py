import pytest
from django.utils import timezone

from catalog.models import Listing
from crawler.models import Crawl
from crawler.sites import add_sites
from curation.pipeline import steps


@pytest.fixture
def run(live_db, monkeypatch, settings):
    """Crawl the addresses again, then work until nothing is due."""
    settings.BROWSER = "off"
    monkeypatch.setattr("crawler.crawl.runner._TICK_SECONDS", 0.02)

    def work(*urls):
        add_sites(urls, again=True)
        while True:
            steps.crawl_due_sites()
            steps.tag_due_sites()
            if not Crawl.objects.filter(due_at__lte=timezone.now()).exists():
                return

    return work


def listed():
    return list(Listing.objects.order_by("pk").values_list("site__url", flat=True))
