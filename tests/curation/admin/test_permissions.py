import re

import pytest
from django.contrib.auth.models import Permission

from catalog.models import PublishingRule
from classifier.models import Label
from crawler.models import Block, Crawl, Site
from curation.admin.pages import URLS

PAGES = [f"/admin/{re.sub('<.*?>', '1', str(url.pattern))}" for url in URLS]
SITES = "/admin/crawler/site/"


@pytest.fixture
def onlooker(client, django_user_model):
    user = django_user_model.objects.create(username="onlooker", is_staff=True)
    client.force_login(user)
    return user


def test_every_page_asks_for_a_login(client, db):
    assert all("/admin/login/" in client.post(page).url for page in PAGES)


def test_every_page_asks_for_a_permission(client, onlooker):
    assert {client.post(page).status_code for page in PAGES} == {403}
    assert client.get(f"{SITES}1/change/").status_code == 403
    assert "funnel" not in client.get("/admin/").context


def test_who_may_only_view_sites_changes_nothing(client, onlooker, tagged_site):
    onlooker.user_permissions.add(Permission.objects.get(codename="view_site"))
    site = tagged_site("paddlers")
    label = {"is_operator": True, "revision": 0}
    assert client.post(f"{SITES}{site.pk}/change/", label).status_code == 403
    for action in ("label_all", "cluster", "crawl_again", "block", "delete_selected"):
        chosen = {"action": action, "_selected_action": site.pk, "confirmed": 1, "post": "yes"}
        assert "cl" in client.post(SITES, chosen, follow=True).context
    assert Site.objects.exists()
    assert not any(table.objects.exists() for table in (Label, Crawl, Block))


def test_curators_manage_neither_users_nor_settings(curator):
    for page in (
        *("auth/user/", "auth/user/add/", "auth/group/", "crawler/block/add/"),
        *("audits/threshold/", "models/0/activate/", "models/train/"),
    ):
        assert curator.post(f"/admin/{page}", {"threshold": 0.5}).status_code == 403, page
    assert not PublishingRule.objects.exists()


@pytest.mark.parametrize("who", ["curator", "admin_client"])
def test_every_link_in_the_sidebar_opens(request, who):
    client = request.getfixturevalue(who)
    groups = client.get("/admin/").context["sidebar_navigation"]
    links = [item["link"] for group in groups for item in group["items"]]
    assert ("/admin/auth/user/" in links) == (who == "admin_client")
    assert dict.fromkeys(links, 200) == {x: client.get(x, follow=True).status_code for x in links}


def test_a_new_user_is_a_curator_by_default(admin_client):
    form = admin_client.get("/admin/auth/user/add/").context["adminform"].form
    assert form["is_staff"].value()
    assert [group.name for group in form.initial["groups"]] == ["Curators"]


def test_login_attempts_are_limited(client, admin_user):
    for _ in range(5):
        client.post("/admin/login/", {"username": "admin", "password": "wrong"})
    reply = client.post("/admin/login/", {"username": "admin", "password": "password"})
    assert reply.status_code == 429
