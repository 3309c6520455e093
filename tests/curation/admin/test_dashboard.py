from datetime import timedelta

from django.utils import timezone

from crawler.models import Crawl, Site
from crawler.sites import add_sites
from curation.admin import dashboard_figures
from curation.models import Worker
from curation.review.labels import label_site
from tests.product import eventually
from travelsite.core.models import Job


def test_each_step_of_the_funnel_links_to_as_many_sites(admin_client, tagged_site):
    add_sites(["https://waiting.example/"])
    tagged_site("held", confidence=0.55)
    tagged_site("published")
    label_site(tagged_site("hotel").pk, {"is_operator": False}, None, 0)
    label_site(tagged_site("golfers", False).pk, {"is_operator": True, "types": ["golf"]}, None, 0)
    shown = admin_client.get("/admin/").context
    assert [step.value for step in shown["funnel"]] == [5, 4, 3, 2, 1]
    for step in shown["funnel"]:
        listed = admin_client.get(f"/admin/crawler/site/?{step.query}").context["cl"]
        assert listed.result_count == step.value
    assert {x["slug"]: x["labels"] for x in shown["coverage"] if x["labels"]} == {"golf": 1}
    assert (shown["progress"]["done"], shown["progress"]["total"]) == (0, 1)


def test_failures_are_retried_by_reason(admin_client):
    for name, reason in ("a", "Timed out."), ("b", "Timed out."), ("c", "No such domain."):
        Site.objects.create(url=f"http://{name}.example/", key=name, status="failed", reason=reason)
    assert [x["sites"] for x in dashboard_figures.failures()] == [2, 1]
    assert (
        admin_client.get("/admin/crawler/site/?reason=Timed+out.").context["cl"].result_count == 2
    )
    admin_client.post("/admin/retry/", {"reason": "Timed out."})
    assert Crawl.objects.count() == 2


def test_a_real_worker_shows_as_alive_until_it_falls_silent(product):
    product.start("worker")
    eventually(lambda: dashboard_figures.workers()["crawl"] == 1)
    product.stop()
    Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    assert not any(dashboard_figures.workers().values())


def test_discovery_starts_as_a_job(curator):
    asked = {"directories": "guide.example\nnot an address", "budget": 50}
    assert "Line 2" in curator.post("/admin/discover/", asked).text
    curator.post("/admin/discover/", asked | {"directories": "guide.example"})
    assert Job.objects.get().arguments == {"directories": ["http://guide.example/"], "budget": 50}


def test_no_failure_is_left_out_however_many_reasons_there_are(curator):
    for n in range(13):
        Site.objects.create(
            url=f"https://{n}.example/", key=str(n), status="failed", reason=f"Cause {n}."
        )
    assert "3 more sites, for 3 other reasons" in curator.get("/admin/").text
    listed = curator.get("/admin/failures/").text
    assert all(f"Cause {n}." in listed for n in range(13))


def test_sites_that_fail_together_raise_a_warning(curator, tagged_site):
    for n in range(5):
        tagged_site(f"site{n}", failing_since=timezone.now(), reason="No network.")
    assert "5 of the 5 sites" in curator.get("/admin/").text
