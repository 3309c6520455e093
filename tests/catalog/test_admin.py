import re

from catalog.models import Tour, TourCorrection
from tests.catalog.samples import tour

TOURS, CORRECTIONS = "/admin/catalog/tour/", "/admin/catalog/tourcorrection/"


def edit(admin_client, **changes):
    address = f"{TOURS}{Tour.objects.get().pk}/change/"
    form = admin_client.get(address).context["adminform"].form
    shown = {field.name: field.value() for field in form if field.value() is not None}
    return admin_client.post(address, shown | changes)


def test_only_what_a_curator_changes_becomes_a_correction(operator, admin_client, found):
    operator("Oars", [tour("Sunset kayak", 5, "NOK", 180, summary="Calm water.")])
    assert edit(admin_client).status_code == 302 and not TourCorrection.objects.exists()
    edit(admin_client, price="", where="Voss, Norway", main_type="fishing")
    assert TourCorrection.objects.get().changes.keys() == {"price", "currency", "place", "types"}
    corrected = Tour.objects.get()
    assert (corrected.price, corrected.types, corrected.place.country) == (None, "fishing", "NO")
    assert corrected.place.name != "Bergen" and found(type="fishing") == ["Sunset kayak"]
    assert "types: [" in admin_client.get(CORRECTIONS).text

    admin_client.post(f"{CORRECTIONS}{corrected.pk}/delete/", {"post": "yes"})
    assert Tour.objects.get().price == 5


def test_bad_corrections_are_refused(operator, admin_client):
    operator("Oars", [tour("Sunset kayak")])
    refused = edit(admin_client, url="javascript:alert(1)", price="5", where="Xqzzy", name="")
    assert refused.context["adminform"].form.errors.keys() == {"url", "currency", "where", "name"}


def test_tours_are_found_hidden_and_shown_again(directory, admin_client, found):
    [listed] = admin_client.get(TOURS, {"q": "regatta"}).context["cl"].result_list
    admin_client.post(TOURS, {"action": "hide", "_selected_action": [listed.pk]})
    assert found("yacht") == ["Yacht charter"]
    assert admin_client.get(f"{CORRECTIONS}{listed.pk}/change/").status_code == 200
    admin_client.post(CORRECTIONS, {"action": "show", "_selected_action": [listed.pk]})
    assert len(found("yacht")) == 2 and not TourCorrection.objects.exists()


def test_someone_who_may_only_look_can(operator, client, django_user_model):
    operator("Oars", [tour("Sunset kayak")])
    user = django_user_model.objects.create(username="viewer", is_staff=True)
    user.user_permissions.set(user.user_permissions.model.objects.filter(codename="view_tour"))
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    address = f"{TOURS}{Tour.objects.get().pk}/change/"
    assert "Sunset kayak" in client.get(address).text
    assert client.post(address, {"name": "Changed"}).status_code == 403


def test_a_new_token_is_shown_once_and_works(admin_client, client):
    shown = admin_client.post("/admin/catalog/apitoken/add/", {"name": "Shop", "is_active": "on"})
    secret = re.search(r'id="token"[^>]*>([^<]+)', shown.text)[1]
    assert secret not in admin_client.get("/admin/catalog/apitoken/").text
    headers = {"Authorization": f"Bearer {secret}"}
    answer = client.get("/api/v1/stays/personal?user=1&destination=1", headers=headers)
    assert answer.status_code == 200
