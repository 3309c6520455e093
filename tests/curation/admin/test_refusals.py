import pytest
from django.contrib import admin
from django.urls import reverse

HUGE = "9" * 25


def lists():
    return [
        reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        for model in admin.site._registry
    ]


def test_every_list_refuses_absurd_requests_in_words(admin_client):
    admin_client.get("/admin/")  # registers the lists
    for path in lists():
        for reply, status, words in [
            (admin_client.get(path, {"q": "word " * 2000}), 400, "up to 200 characters"),
            (admin_client.get(path, {"status__exact": "a\0"}), 400, "holds a character"),
            (admin_client.get(path, {"pk__in": f"1,{HUGE}"}), 400, "too large"),
            (admin_client.get(f"{path}{HUGE}/change/"), 404, "Nothing has this number"),
        ]:
            assert (reply.status_code, words in reply.text) == (status, True), path


@pytest.mark.parametrize("selected", ["x", HUGE, ""])
@pytest.mark.parametrize("path", ["/admin/crawler/site/", "/admin/catalog/tour/"])
def test_a_selection_must_name_records(admin_client, path, selected):
    reply = admin_client.post(path, {"action": "delete_selected", "_selected_action": selected})
    assert (reply.status_code, "names no record" in reply.text) == (400, True)


def test_a_paste_that_is_too_large_is_told_to_be_uploaded(admin_client):
    reply = admin_client.post("/admin/add-sites/", {"text": "tours.example\n" * 300_000})
    assert (reply.status_code, "upload that" in reply.text) == (400, True)


def test_a_form_for_what_is_gone_stays_in_the_admin(admin_client):
    reply = admin_client.post("/admin/clusters/7/", {"is_operator": True})
    assert (reply.status_code, "deleted or replaced" in reply.text) == (404, True)
