import pytest

from catalog import corrections
from catalog.models import ApiToken, Tour
from tests.catalog.samples import recrawl, tour

CONTACTS = {"emails": ["post@oars.example"], "telephones": ["+4755000000"]}
KAYAK = tour(
    *("Sunset kayak", 890, "NOK"),
    description="We paddle out. " * 40 + "The secret cove.",
    itinerary=["Harbour briefing"],
    booking_url="https://book.example/1",
    booking_provider="FareHarbor",
)


@pytest.fixture
def site(operator):
    return operator("Oars", [KAYAK, tour("Ridge walk")], contacts=CONTACTS)


def bearer(*scopes):
    return {"Authorization": f"Bearer {ApiToken(name='Shop', scopes=list(scopes)).issue()}"}


def test_contacts_and_full_texts_need_their_scopes(site, client):
    kayak = Tour.objects.get(name="Sunset kayak")
    paths = ["tours", f"tours/{kayak.pk}", "operators", "search?q=kayak", "search?kind=operators"]
    pages = [kayak.get_absolute_url(), site.listing.get_absolute_url()]

    def seen(headers):
        text = "".join(
            client.get(x, headers=headers).text for x in [*pages, *(f"/api/v1/{x}" for x in paths)]
        )
        return {x for x in ("FareHarbor", "secret cove", "briefing", "post@oars") if x in text}

    assert seen({}) == seen(bearer("submit", "tag", "stays")) == {"FareHarbor"}
    assert seen(bearer("details")) == {"FareHarbor", "secret cove", "briefing"}
    assert seen(bearer("contacts")) == {"FareHarbor", "post@oars"}
    assert client.get("/api/v1/tours", headers={"Authorization": "Bearer old"}).status_code == 401


def test_the_change_log_has_old_and_new_values_and_reasons(site, client):
    since = client.get("/api/v1/tours").json()["as_of"]
    walk = Tour.objects.get(name="Ridge walk").pk
    recrawl(site, tours=[KAYAK | {"price": 990}, tour("Ridge walk")], contacts={})
    corrections.set_hidden([walk], True)
    log, cursor, headers = [], "", bearer("changes")
    while cursor is not None:
        asked = {"changed_since": since, "limit": 2, "cursor": cursor}
        page = client.get("/api/v1/changes", asked, headers=headers).json()
        log, cursor = log + page["results"], page["next_cursor"]
    repriced, withdrawn = (x for x in log if x["tour_id"])
    assert (repriced["kind"], repriced["differences"]["price"]) == (
        "repriced",
        {"old": 890, "new": 990},
    )
    assert (withdrawn["tour_id"], withdrawn["kind"], withdrawn["reason"]) == (
        walk,
        "withdrawn",
        "hidden",
    )
    assert "contacts" in str(log) and "post@oars" not in str(log)
    assert client.get("/api/v1/changes").status_code == 401
