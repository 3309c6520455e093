import pytest
from django.contrib.auth.models import Group, User
from django.test import Client
from django.utils import timezone

from catalog.publishing import publish
from classifier.models import Prediction
from crawler.models import Page, Site
from curation.pipeline.digests import after_tagging

BERGEN = {"name": "Bergen", "country": "NO", "lat": 60.39, "lon": 5.32, "level": "town"}


@pytest.fixture
def tagged_site(db):
    """Store a site as crawling and tagging would leave it."""

    def make(name, is_operator=True, confidence=0.9, types=("water",), text="", **fields):
        url, text = f"https://{name}.example/", text or f"Guided trips with {name}."
        evidence = {"sentence": text, "page": url}
        site = Site.objects.create(
            **{"url": url, "key": f"{name}.example", "home": url, "home_key": f"{name}.example"}
            | {"status": "crawled", "title": name, "page_count": 1, "content_hash": name[:32]}
            | fields
        )
        Page.objects.create(site=site, position=0, url=url, title=name, text=text, html=b"")
        Prediction.objects.create(
            site=site,
            is_operator=is_operator,
            confidence=confidence,
            evidence=evidence,
            types=[{"slug": x, "confidence": 0.9, "evidence": evidence} for x in types],
            places=[BERGEN | {"confidence": 0.9, "evidence": evidence}],
            name=name,
            summary=text,
            language="en",
            looked_for_tours=is_operator,
            made_at=timezone.now(),
        )
        after_tagging([site.pk])
        publish([site.pk])
        return site

    return make


@pytest.fixture
def curator(db):
    """A client that is logged in as a member of the Curators group."""
    user = User.objects.create(username="curator", is_staff=True)
    user.groups.add(Group.objects.get(name="Curators"))
    client = Client()
    client.force_login(user)
    return client
