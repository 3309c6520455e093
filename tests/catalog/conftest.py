import pytest
from django.utils import timezone

from classifier.models import Prediction
from crawler.models import Site
from tests.catalog.samples import BERGEN, DIRECTORY, recrawl


def add_operator(name, tours=(), place=BERGEN, types=("water",), **predicted):
    url = f"https://site-{Site.objects.count()}.example/"
    site = Site.objects.create(
        url=url, key=url[8:-1], home=url, status="crawled", page_count=1, crawled_at=timezone.now()
    )
    evidence = {"confidence": 0.9, "evidence": {"sentence": "We guide every trip.", "page": url}}
    fields = {"is_operator": True, "language": "en", "summary": "A family business."} | evidence
    Prediction.objects.create(
        site=site,
        name=name,
        types=[{"slug": slug} | evidence for slug in types],
        places=[place | evidence] if place else [],
        made_at=timezone.now(),
        **fields | predicted,
    )
    recrawl(site, tours=tours)
    return site


@pytest.fixture
def operator(db):
    """Store a site as crawling and tagging would leave it, and publish it."""
    return add_operator


@pytest.fixture
def directory(db):
    return {entry["name"]: add_operator(**entry) for entry in DIRECTORY}


@pytest.fixture
def search(client):
    def ask(q="", **parameters):
        response = client.get("/api/v1/search", {"q": q} | parameters)
        assert response.status_code == 200, response.content
        return response.json()

    return ask


@pytest.fixture
def found(search):
    return lambda *query, **more: [x["name"] for x in search(*query, **more)["results"]]
