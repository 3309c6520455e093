import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from catalog.models import Listing
from classifier.labels.store import set_site_label
from classifier.models import Label
from crawler.models import Site
from curation.models import Handout
from curation.review import queues
from curation.review.disputes import find_disputes
from curation.review.labels import label_site
from tests.curation.conftest import BERGEN

REVIEW = "/admin/review/informative/"


def names(client, count=5, queue="informative", **more):
    reply = client.post(f"/admin/review/{queue}/next/", {"count": count, **more})
    return [card["name"] for card in reply.json()["cards"]]


def save(client, site, **fields):
    label = {"is_operator": True, "types": '["golf"]', "places": json.dumps([BERGEN])}
    return client.post(f"{REVIEW}save/", {"site": site.pk, "revision": 0} | label | fields)


def test_the_least_certain_site_comes_first_and_copies_never(admin_client, tagged_site):
    sure = tagged_site("sure", confidence=0.99)
    tagged_site("unsure", confidence=0.55)
    tagged_site("mirror", confidence=0.5, duplicate_of=sure)
    assert names(admin_client) == ["unsure", "sure"]
    assert names(admin_client, queue="held") == ["unsure"]


def test_a_label_leaves_the_queue_unless_it_is_less_trusted(admin_client, tagged_site):
    save(admin_client, tagged_site("checked"))
    set_site_label(tagged_site("copied").pk, {"is_operator": True}, None, is_trusted=False)
    assert names(admin_client) == ["copied"]


def test_a_site_is_reserved_until_it_is_let_go_or_time_is_up(admin_client, curator, tagged_site):
    site = tagged_site("paddlers")
    assert names(admin_client) == ["paddlers"]
    assert names(admin_client, holding=site.pk) == names(curator) == []
    names(admin_client, count=0)
    assert names(curator) == ["paddlers"]
    Handout.objects.update(until=timezone.now() - timedelta(seconds=1))
    assert names(admin_client) == ["paddlers"]


def test_curators_who_ask_at_the_same_moment_get_different_sites(
    live_db, tagged_site, django_user_model
):
    for n in range(12):
        tagged_site(f"site{n}")
    users = [django_user_model.objects.create(username=f"curator{n}") for n in range(4)]

    def ask(user):
        try:
            return queues.hand_out(queues.INFORMATIVE, user, 3)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        handed = list(pool.map(ask, users))
    assert all(handed)
    assert len(set().union(*handed)) == sum(map(len, handed))


def test_a_skipped_site_goes_to_someone_else(admin_client, curator, tagged_site):
    admin_client.post(f"{REVIEW}skip/", {"site": tagged_site("paddlers").pk})
    assert names(admin_client) == []
    assert names(curator) == ["paddlers"]
    names(curator, count=0)
    admin_client.post(f"{REVIEW}unskip/")
    assert names(admin_client) == ["paddlers"]


def test_neither_a_save_nor_an_undo_overwrites_another_curator(admin_client, curator, tagged_site):
    site = tagged_site("paddlers")
    save(admin_client, site)
    refused = save(curator, site, is_operator=False)
    assert refused.status_code == 409
    assert refused.json()["theirs"]["label"]["types"] == ["golf"]
    save(curator, site, is_operator=False, revision=1)
    undo = {"site": site.pk, "revision": 1, "back_to": 0}
    assert admin_client.post(f"{REVIEW}undo/", undo).status_code == 409
    assert Label.objects.get().is_operator is False


def test_any_revision_can_be_restored_and_the_history_stays(admin_client, tagged_site):
    site = tagged_site("paddlers")
    save(admin_client, site)
    save(admin_client, site, is_operator=False, revision=1)
    label = Label.objects.get()
    admin_client.post(f"/admin/labels/{label.pk}/restore/", {"revision": 2, "back_to": 1})
    assert Listing.objects.get().type_slugs == ["golf"]
    assert [x.is_operator for x in label.history.all()] == [True, False, True]
    assert "Back to revision 1" in admin_client.get(f"/admin/crawler/site/{site.pk}/change/").text


@pytest.mark.parametrize(
    "fields",
    [
        {"is_operator": ""},
        {"types": '["no-such-type"]'},
        {"types": '"golf"'},
        {"places": '[{"lat": NaN, "lon": 0}]'},
        {"places": '[{"lat": 91, "lon": 0}]'},
        {"places": "[3]"},
        {"revision": "x"},
    ],
)
def test_a_bad_label_is_refused(admin_client, tagged_site, fields):
    assert save(admin_client, tagged_site("paddlers"), **fields).status_code == 400
    assert not Label.objects.exists()


def test_a_changed_site_is_queued_until_its_label_is_confirmed(admin_client, tagged_site):
    site = tagged_site("paddlers")
    save(admin_client, site)
    assert names(admin_client, queue="changed") == []
    Site.objects.update(content_hash="newer")
    assert names(admin_client, queue="changed") == ["paddlers"]
    save(admin_client, site, revision=1)
    assert names(admin_client, queue="changed") == []


def test_a_label_that_the_pages_contradict_is_queued(admin_client, tagged_site):
    text = "Book our guided sea kayak tours. Our guides lead small group kayaking trips daily."
    right, wrong = tagged_site("right", text=text), tagged_site("wrong", text=text)
    label_site(right.pk, {"is_operator": True, "types": ["water"]}, None, 0)
    label_site(wrong.pk, {"is_operator": True, "types": ["golf"]}, None, 0)
    find_disputes(print)
    assert names(admin_client, queue="disputed") == ["wrong"]
    save(admin_client, wrong, revision=1)
    assert names(admin_client, queue="disputed") == []


def test_a_card_leads_to_its_tours(curator, tagged_site):
    tagged_site("paddlers")
    [card] = curator.post(f"{REVIEW}next/", {"count": 1}).json()["cards"]
    assert curator.get(card["tours_page"]).status_code == 200


def test_edited_guidance_is_shown(curator):
    assert "must offer them directly" in curator.get(REVIEW).text
    curator.post("/admin/guidance/", {"text": "Ferries are not tours."})
    assert "Ferries are not tours." in curator.get(REVIEW).text
