import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.models import Listing
from classifier.models import Label, TourType
from crawler.models import Block, Crawl, Site
from curation.models import Tagging
from travelsite.core.work.jobs import run_waiting_jobs

SITES = "/admin/crawler/site/"


def act(client, action, *sites, **more):
    return client.post(SITES, {"action": action, "_selected_action": [x.pk for x in sites], **more})


def listed(client, query):
    return {site.title for site in client.get(f"{SITES}?{query}").context["cl"].result_list}


def test_bad_rows_are_reported_by_line_and_good_ones_go_in(admin_client):
    reply = admin_client.post(
        "/admin/add-sites/", {"pasted": "a.example\nftp://b.example\nc.example"}
    )
    assert "line 2" in reply.text
    assert Crawl.objects.count() == 2


def test_an_uploaded_table_is_read(admin_client):
    file = SimpleUploadedFile("list.csv", b"name,website\nA,a.example\n")
    admin_client.post("/admin/add-sites/", {"file": file})
    assert Site.objects.get().url == "http://a.example/"


@pytest.mark.parametrize("field", ["pasted", "address"])
def test_typed_text_is_never_a_path(admin_client, tmp_path, field):
    (tmp_path / "list.txt").write_text("private.example\n")
    reply = admin_client.post("/admin/add-sites/", {field: str(tmp_path / "list.txt")})
    assert reply.context["form"].errors
    assert not Site.objects.exists()


def test_a_list_is_read_from_its_address(admin_client, website):
    server = website({"/list.txt": "a.example\nb.example\n"})
    admin_client.post("/admin/add-sites/", {"address": f"{server.url}list.txt"})
    assert Site.objects.count() == 2


def test_a_label_wins_and_is_published_at_once(admin_client, tagged_site):
    site = tagged_site("paddlers", is_operator=False)
    label = {"is_operator": True, "main_type": "golf", "places": "Lisbon", "revision": 0}
    admin_client.post(f"{SITES}{site.pk}/change/", label)
    assert Listing.objects.get().type_slugs == ["golf"]
    assert "Lisbon" in admin_client.get(Listing.objects.get().get_absolute_url()).text
    assert Label.objects.get().places[0]["country"] == "PT"
    assert listed(admin_client, "type=golf&operator=yes&published=yes&q=padd") == {"paddlers"}
    assert listed(admin_client, "type=water") == set()


def test_types_are_shown_by_name(admin_client, tagged_site):
    TourType.objects.filter(slug="water").update(name="Afloat")
    TourType.objects.filter(slug="golf").update(name="On the green")
    path = f"{SITES}{tagged_site('paddlers').pk}/change/"
    assert "Afloat<small>Bergen" in admin_client.get(SITES).text
    admin_client.post(path, {"is_operator": True, "main_type": "golf", "revision": 0})
    text = admin_client.get(path).text
    assert "<th>Afloat</th>" in text and "Operator · On the green" in text


def test_more_rows_take_no_more_queries(admin_client, tagged_site):
    def queries_with(*names):
        for name in names:
            tagged_site(name)
        with CaptureQueriesContext(connection) as queries:
            admin_client.get(SITES)
        return len(queries)

    assert queries_with("first") >= queries_with("second", "third")


def test_a_label_changed_meanwhile_is_not_overwritten(admin_client, tagged_site):
    page = f"{SITES}{tagged_site('paddlers').pk}/change/"
    admin_client.post(page, {"is_operator": True, "revision": 0})
    reply = admin_client.post(page, {"is_operator": False, "revision": 0})
    assert "changed this label in the meantime" in reply.text
    assert Label.objects.get().is_operator


def test_crawled_text_stays_text(admin_client, tagged_site):
    site = tagged_site("paddlers", text="<script>x</script>", title="<script>x</script>")
    for page in (SITES, f"{SITES}{site.pk}/change/", f"/admin/pages/{site.pages.get().pk}/"):
        text = admin_client.get(page).text
        assert "&lt;script&gt;x" in text
        assert "<script>x" not in text


def test_blocking_withdraws_a_site_and_unblocking_queues_it(admin_client, tagged_site):
    site = tagged_site("paddlers")
    assert "Block 1 site?" in act(admin_client, "block", site).text
    act(admin_client, "block", site, confirmed=1)
    assert not Listing.objects.exists()
    admin_client.post(f"/admin/crawler/block/{Block.objects.get().pk}/delete/", {"post": "yes"})
    assert Crawl.objects.get().site == site


def test_a_blocklist_entry_is_normalised(admin_client, tagged_site):
    tagged_site("paddlers")
    assert "Cannot block" in admin_client.post("/admin/crawler/block/add/", {"pattern": "a b"}).text
    admin_client.post("/admin/crawler/block/add/", {"pattern": "HTTPS://Paddlers.example/"})
    assert Block.objects.get().pattern == "paddlers.example"
    assert Site.objects.get().status == "blocked"


def test_crawl_again_queues_the_site(admin_client, tagged_site):
    act(admin_client, "crawl_again", tagged_site("paddlers"))
    assert Crawl.objects.count() == 1


def test_many_sites_are_queued_by_a_job(admin_client, tagged_site, monkeypatch):
    monkeypatch.setattr("curation.admin.sites._QUEUED_AT_ONCE", 1)
    act(admin_client, "crawl_again", tagged_site("paddlers"), tagged_site("riders"))
    assert not Crawl.objects.exists()
    run_waiting_jobs()
    assert Crawl.objects.count() == 2


def test_deleting_a_site_frees_its_duplicates(admin_client, tagged_site):
    original = tagged_site("paddlers")
    copy = tagged_site("mirror", duplicate_of=original)
    assert act(admin_client, "delete_selected", original).status_code == 200
    act(admin_client, "delete_selected", original, confirmed=1)
    assert Site.objects.get() == Tagging.objects.get().site == copy


def test_all_that_a_search_finds_is_deleted_by_a_job(admin_client, tagged_site):
    kept = tagged_site("paddlers")
    spam = Site.objects.bulk_create(
        Site(url=f"https://spam-{n}.example/", key=n) for n in range(101)
    )
    chosen = {"action": "delete_selected", "select_across": 1, "_selected_action": spam[0].pk}
    question = admin_client.post(f"{SITES}?q=spam", chosen).text
    assert "Delete 101 sites?" in question
    assert question.count('name="_selected_action"') == 1
    admin_client.post(f"{SITES}?q=spam", chosen | {"confirmed": 1})
    assert Site.objects.count() == 102
    run_waiting_jobs()
    assert Site.objects.get() == kept


def test_editing_a_blocklist_entry_frees_one_site_and_blocks_another(admin_client, tagged_site):
    first, moved = tagged_site("paddlers"), tagged_site("riders")
    Site.objects.filter(pk=moved.pk).update(home="https://www.stables.example/en/")
    admin_client.post("/admin/crawler/block/add/", {"pattern": "paddlers.example"})
    page = f"/admin/crawler/block/{Block.objects.get().pk}/change/"
    admin_client.post(page, {"pattern": "stables.example/en"})
    assert dict(Site.objects.values_list("pk", "status")) == {
        first.pk: "waiting",
        moved.pk: "blocked",
    }


def test_an_incomplete_site_says_so_and_can_be_filtered_for(curator, tagged_site):
    tagged_site("whole", complete=True)
    partial = tagged_site(
        "partial", complete=False, unread_pages=46, reason="The limit is reached."
    )
    listed = curator.get("/admin/crawler/site/?complete=no").context["cl"].result_list
    assert list(listed) == [partial]
    assert "46 pages unread" in curator.get(f"/admin/crawler/site/{partial.pk}/change/").text
