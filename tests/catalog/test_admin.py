import re
import uuid

from catalog.models import ApiToken

TOKENS = "/admin/catalog/apitoken/"


def test_a_new_token_is_made_and_shown_once_with_only_the_ticked_scopes(admin_client, client):
    assert 'name="key"' in admin_client.get(f"{TOKENS}add/").text
    form = {"name": "Shop", "is_active": "on", "scopes": ["submit"], "key": uuid.uuid4()}
    secret = re.search(r'id="token"[^>]*>([^<]+)', admin_client.post(f"{TOKENS}add/", form).text)[1]
    reloaded = admin_client.post(f"{TOKENS}add/", form, follow=True)
    assert "made already" in reloaded.text and secret not in reloaded.text
    assert ApiToken.objects.get().scopes == ["submit"]

    headers = {"Authorization": f"Bearer {secret}"}
    sites = {"urls": ["paddlers.example"]}
    assert (
        client.post("/api/v1/sites", sites, "application/json", headers=headers).status_code == 202
    )
    for path in ("stays/personal?user=1&destination=1", "changes"):
        assert client.get(f"/api/v1/{path}", headers=headers).status_code == 403
