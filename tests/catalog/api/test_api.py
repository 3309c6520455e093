import io

import pytest
from django.core.management import call_command

from catalog.models import ApiToken
from crawler.models import Crawl
from tests.catalog.samples import DIRECTORY, recrawl, tour


@pytest.fixture
def token(db):
    call_command("create_api_token", "tests", stdout=(output := io.StringIO()))
    return output.getvalue().strip()


@pytest.fixture
def post(client):
    def send(path, body, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return client.post(f"/api/v1/{path}", body, "application/json", headers=headers)

    return send


def pages(client, path, **parameters):
    while True:
        yield (page := client.get(f"/api/v1/{path}", parameters).json())
        if not page["next_cursor"]:
            return
        parameters["cursor"] = page["next_cursor"]


@pytest.mark.parametrize("sort", ["best", "price", "-duration"])
def test_search_pages_join_up(directory, client, found, sort):
    paged = [
        x["name"] for page in pages(client, "search", limit=2, sort=sort) for x in page["results"]
    ]
    assert paged == found(sort=sort) and len(paged) == 11


def test_a_cursor_holds_when_earlier_results_go(directory, search, found):
    everything, first = found(sort="price"), search(sort="price", limit=1)
    recrawl(directory["Cantina Rossa"], tours=DIRECTORY[2]["tours"][:1])
    assert found(sort="price", cursor=first["next_cursor"]) == everything[1:]


def test_changed_since_keeps_a_copy_current(directory, client):
    def catch_up(path, copy, **since):
        changes = 0
        for page in pages(client, path, limit=2, **since):
            copy |= {x["id"]: x for x in page["results"]}
            for gone in page["withdrawn"]:
                del copy[gone["id"]]
            changes += len(page["results"]) + len(page["withdrawn"])
        return page["as_of"], changes

    copies = {"tours": {}, "operators": {}}
    [since] = {catch_up(path, copy)[0] for path, copy in copies.items()}
    assert catch_up("tours", {}, changed_since=since) == (since, 0)
    paddles = DIRECTORY[0]["tours"]
    recrawl(directory["Fjord Paddlers"], tours=[paddles[0], paddles[1] | {"price": 1}, tour("New")])
    recrawl(directory["Jadran Sails"], is_operator=False)

    for (path, copy), expected in zip(copies.items(), (6, 2), strict=True):
        assert catch_up(path, copy, changed_since=since)[1] == expected
        catch_up(path, fresh := {})
        assert copy == fresh
    assert client.get(f"/api/v1/operators/{directory['Jadran Sails'].pk}").status_code == 410


def test_types_and_places_are_there_too(directory, client):
    def get(path):
        return client.get(f"/api/v1/{path}").json()

    assert {x["slug"]: x["tours"] for x in get("types")}["sailing"] == 2
    assert [x["path"] for x in get("types/sailing")["top_places"]] == ["hr/split"]
    assert {x["value"]: x["count"] for x in get("places")["countries"]}["no"] == 5
    assert [x["slug"] for x in get("places/no/bergen")["styles"]] == ["water", "hiking"]
    assert len(get(f"tours?operator={directory['Jadran Sails'].pk}")["results"]) == 2


@pytest.mark.parametrize("path", ["nothing", "search/"])
def test_an_unknown_path_is_refused_in_json(db, client, path):
    answer = client.get(f"/api/v1/{path}")
    assert answer.status_code == 404 and "no such path" in answer.json()["detail"]


def test_bad_requests_are_refused_plainly(directory, client):
    statuses = {
        "search?cursor=x": 400,
        "tours?cursor=bmFuIDE": 400,
        "search?km=nan": 422,
        "search?limit=9999": 422,
        f"search?q={'a' * 201}": 422,
        "map?west=nan": 422,
        "tours?changed_since=yesterday": 422,
        "tours?changed_since=0001-01-01T00:00:00%2B14:00": 200,
        f"tours/{10**30}": 404,
        "places/n%00": 404,
        "stays?destination=%00": 422,
    }
    assert {path: client.get(f"/api/v1/{path}").status_code for path in statuses} == statuses


def test_writing_needs_an_active_token(token, post, client):
    assert token not in str(ApiToken.objects.values().get())
    ApiToken.objects.update(is_active=False)
    for secret in (None, "wrong", token):
        assert post("sites", {"urls": ["a.example"]}, secret).status_code == 401
        assert post("tag", {"text": "Kayak tours"}, secret).status_code == 401
    assert client.get("/api/v1/stays/personal?user=1&destination=1").status_code == 401
    assert not Crawl.objects.exists()


def test_submitted_sites_are_queued(token, post):
    response = post("sites", {"urls": ["a.example", "http://a.example/", "file:///x"]}, token)
    assert response.status_code == 202
    assert (response.json()["new"], response.json()["refused"][0]["url"]) == (1, "file:///x")
    assert Crawl.objects.get().site.url == "http://a.example/"


def test_text_is_tagged(token, post):
    text = "Book our guided kayak tours from Bergen, Norway. Our guides lead small groups."
    tagged = post("tag", {"text": text}, token).json()
    assert tagged["is_operator"]
    assert (tagged["types"][0]["slug"], tagged["places"][0]["name"]) == ("water", "Bergen")


def test_the_reference_page_has_every_operation(client):
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    reference = client.get("/api/").text
    assert len(paths) > 10
    assert all(f"<code>{path}</code>" in reference for path in paths)
