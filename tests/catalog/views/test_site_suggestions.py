from datetime import timedelta

from django.test import Client
from django.utils import timezone

from catalog.models import SuggestedSite
from catalog.views.site_suggestions import FROM_ONE_SENDER
from crawler.models import Site


def suggest(client, url, sender="192.0.2.1"):
    return client.post("/suggest/", {"url": url, "note": "Lovely"}, REMOTE_ADDR=sender)


def test_a_suggestion_waits_for_a_curator(db, client):
    assert [suggest(client, "oars.example").status_code for _ in range(2)] == [302, 302]
    assert list(SuggestedSite.objects.values_list("url", "note", "status")) == [
        ("http://oars.example/", "Lovely", "waiting")
    ]
    assert not Site.objects.exists()


def test_what_cannot_be_queued_gets_an_answer(operator, client):
    assert "only http and https" in suggest(client, "javascript:alert(1)").text
    assert "already in the directory" in suggest(client, operator("Oars").url).text
    assert "expired" in suggest(Client(enforce_csrf_checks=True), "oars.example").text
    assert not SuggestedSite.objects.exists()


def test_one_sender_is_limited_for_an_hour(db, client):
    for n in range(FROM_ONE_SENDER):
        suggest(client, f"site-{n}.example", f"2001:db8::{n}")
    refused = suggest(client, "more.example", "2001:db8::99")
    assert refused.status_code == 429 and "more.example" in refused.text
    assert suggest(client, "other.example").status_code == 302
    SuggestedSite.objects.update(created_at=timezone.now() - timedelta(minutes=61))
    assert suggest(client, "more.example", "2001:db8::99").status_code == 302


def test_one_site_waits_once_with_all_its_notes(db, client):
    spellings = ["oars.example/tours/raft", "https://oars.example", "www.oars.example/index.html"]
    for n, url in enumerate([*spellings, "host.example/anna", "host.example/bo"]):
        client.post("/suggest/", {"url": url, "note": f"Note {n % 2}"})
    assert list(SuggestedSite.objects.order_by("pk").values_list("url", "note")) == [
        ("https://oars.example/", "Note 0\n\nNote 1"),
        ("http://host.example/anna", "Note 1"),
        ("http://host.example/bo", "Note 0"),
    ]
