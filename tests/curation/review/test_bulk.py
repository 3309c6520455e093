from catalog.models import Listing
from classifier.labels.store import set_site_label
from classifier.models import Label, TourType
from curation.models import BulkChange, Cluster
from curation.review import bulk
from curation.review.clusters import cluster_sites
from curation.review.labels import label_site
from travelsite.core.work.jobs import run_waiting_jobs

SEARCH = "/admin/crawler/site/?q=kayak"
EVERY_FIND = {"action": "label_all", "select_across": 1, "_selected_action": 1}


def seen(reply):
    form = reply.context["form"]
    return {name: form[name].value() for name in ("looked_at", "selection")}


def label_finds(client, look=None, **fields):
    look = look or client.post(SEARCH, EVERY_FIND)
    return client.post(SEARCH, EVERY_FIND | seen(look) | {"main_type": "golf"} | fields)


def undo(client):
    client.post(f"/admin/bulk-changes/{BulkChange.objects.last().pk}/undo/")


def types():
    return {x.name: x.type_slugs[0] for x in Listing.objects.all()}


def test_a_search_result_is_labelled_but_for_single_labels_and_those_left_out(curator, tagged_site):
    _, own, unticked, _ = (tagged_site(x) for x in ("kayak1", "kayak2", "kayak3", "raft"))
    label_site(own.pk, {"types": ["air"]}, None, 0)
    reply = label_finds(curator, left_out=unticked.pk)
    assert types() == {"kayak1": "golf", "kayak2": "air", "kayak3": "water", "raft": "water"}
    assert "Left as they were" in curator.get(reply.url).text
    assert "Golf" in curator.get("/admin/curation/bulkchange/").text


def test_undo_restores_what_was_there_and_keeps_later_work(curator, tagged_site):
    _, imported, later = (tagged_site(f"kayak{n}") for n in (1, 2, 3))
    set_site_label(imported.pk, {"types": ["air"]}, None, source="import", is_trusted=False)
    label_finds(curator)
    label_site(later.pk, {"types": ["winter"]}, None, 1)
    undo(curator)
    assert types() == {"kayak1": "water", "kayak2": "air", "kayak3": "winter"}
    assert Label.objects.get(site=imported).less_trusted == ["types"]


def test_sites_that_were_not_looked_at_are_not_labelled(curator, tagged_site):
    tagged_site("kayak1")
    look = curator.post(SEARCH, EVERY_FIND)
    tagged_site("kayak2")
    assert "Look again" in label_finds(curator, look).text
    assert not Label.objects.exists()


def test_a_label_made_since_the_look_is_spared(curator, admin_client, tagged_site):
    tagged_site("kayak1")
    look = curator.post(SEARCH, EVERY_FIND)
    label_finds(admin_client, main_type="air")
    label_finds(curator, look)
    assert types() == {"kayak1": "air"}


def test_many_sites_are_left_to_a_job(live_db, curator, tagged_site, monkeypatch):
    monkeypatch.setattr(bulk, "AT_ONCE", 2)
    for n in range(3):
        tagged_site(f"kayak{n}")
    label_finds(curator, is_rough=True)
    assert not Label.objects.exists()
    run_waiting_jobs()
    assert [x.less_trusted for x in Label.objects.all()] == [["types"]] * 3
    undo(curator)
    run_waiting_jobs()
    assert set(types().values()) == {"water"}


def test_a_cluster_becomes_a_type(curator, tagged_site):
    # A label has the sites tagged again, so they must read as operators.
    offer = "Book our guided tours: haunted lantern evenings with ghosts, spirits and legends"
    for n in range(3):
        tagged_site(f"ghost{n}", text=offer)
        tagged_site(f"kayak{n}", text="Paddle a sea kayak and go snorkelling in the lagoon")
    cluster_sites(print, "operators", 2)
    ghosts = Cluster.objects.get(members__site__title="ghost0")
    assert str(ghosts) in curator.get("/admin/clusters/").text
    new_type = {"name": "Ghost walks", "slug": "ghosts", "description": "Haunted places"}
    look = curator.post(f"/admin/clusters/{ghosts.pk}/new-type/", new_type, follow=True)
    assert look.context["form"]["main_type"].value() == TourType.objects.last().slug == "ghosts"
    curator.post(f"/admin/clusters/{ghosts.pk}/", seen(look) | {"main_type": "ghosts"})
    assert {name for name, x in types().items() if x == "ghosts"} == {"ghost0", "ghost1", "ghost2"}
