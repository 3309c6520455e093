from catalog.models import Listing, SuggestedSite
from crawler.models import Crawl
from curation.pipeline.steps import queue_tagging, tag_due_sites

TEXT = "Book our guided sea kayak tours. Our guides lead small group kayaking trips daily."


def test_an_accepted_suggestion_is_crawled_and_a_second_opinion_is_reported(curator):
    suggestion = SuggestedSite.objects.create(url="https://paddlers.example/")
    assert suggestion.url in curator.get("/admin/suggested/").text
    for status in ("accepted", "rejected"):
        decision = {"suggestion": suggestion.pk, "status": status}
        reply = curator.post("/admin/suggested/", decision, follow=True)
    assert "already decided" in reply.text
    assert SuggestedSite.objects.get().status == "accepted"
    assert Crawl.objects.get().site.url == suggestion.url


def test_a_site_of_its_own_stays_published_when_it_is_tagged_again(live_db, curator, tagged_site):
    original = tagged_site("paddlers", text=TEXT)
    twin = tagged_site("twin", text=TEXT, content_hash="paddlers", duplicate_of=original)
    assert twin.url in curator.get("/admin/duplicates/").text
    curator.post("/admin/duplicates/", {"site": twin.pk, "is_copy": "false"})
    queue_tagging([original.pk, twin.pk])
    tag_due_sites()
    assert Listing.objects.filter(site=twin).exists()
    second = curator.post("/admin/duplicates/", {"site": twin.pk, "is_copy": "true"}, follow=True)
    assert "already decided" in second.text
    curator.post("/admin/duplicates/", {"site": twin.pk})
    assert not Listing.objects.filter(site=twin).exists()
