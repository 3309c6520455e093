def test_a_public_page_may_be_shared_and_has_a_validator(client, db):
    first = client.get("/search/")
    assert first["Cache-Control"].startswith("public")
    assert client.get("/search/", HTTP_IF_NONE_MATCH=first["ETag"]).status_code == 304


def test_nothing_personal_may_be_shared(client, admin_client):
    replies = [
        admin_client.get("/admin/"),
        client.get("/suggest/"),
        client.get("/api/v1/operators", HTTP_AUTHORIZATION="Bearer token"),
        client.get("/no-such-page"),
    ]
    assert all("private" in reply["Cache-Control"] for reply in replies)
