"""The review screen, driven by keyboard in a real browser."""

import pytest
from playwright.sync_api import expect

from catalog.models import Listing
from classifier.models import Label
from curation.review.labels import label_site
from tests.product import eventually


@pytest.fixture
def screen(browser_page, tagged_site, curator, live_server):
    text = "Guided trips <img src=x onerror=alert(1)>"
    for name, confidence in ("first", 0.51), ("second", 0.7), ("third", 0.95):
        tagged_site(
            name, confidence=confidence, text=f"{text} {name * 2}" if name == "first" else name
        )
    cookie = {"name": "sessionid", "value": curator.cookies["sessionid"].value}
    browser_page.context.add_cookies([cookie | {"url": live_server.url}])
    browser_page.goto("/admin/review/")
    expect(browser_page.locator("#name")).to_have_text("first")
    return browser_page


def press(page, *keys, then):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#name")).to_have_text(then)


def labels():
    rows = Label.objects.exclude(is_operator=None)
    return {x.site.title: (x.is_operator, x.types, [y["name"] for y in x.places]) for x in rows}


def test_accept_correct_skip_go_back_and_undo(screen):
    expect(screen.locator("#evidence")).to_contain_text("<img src=x")
    press(screen, "?", "Enter", then="first")  # Enter only closes the list of keys
    press(screen, "6", "m", "x", "p", then="first")
    screen.keyboard.type("lisbon")
    screen.keyboard.press("Enter")
    expect(screen.locator("#places")).to_have_text("Lisbon, Portugal ×")
    press(screen, "Enter", "n", "Enter", then="third")
    first = {"first": (True, ["golf", "water"], ["Lisbon"])}
    eventually(lambda: labels() == first | {"second": (False, [], [])})
    assert set(Listing.objects.values_list("name", flat=True)) == {"first", "third"}

    press(screen, "u", then="second")
    eventually(lambda: labels() == first)
    press(screen, "b", then="first")
    expect(screen.locator("#types .main")).to_contain_text("Golf")
    press(screen, "n", "Enter", "s", "Enter", then="third")
    expect(screen.locator("#finished")).to_be_visible()
    assert labels() == {"first": (False, [], []), "third": (True, ["water"], ["Bergen"])}
    press(screen, "u", "u", then="first")
    eventually(lambda: labels() == first)


def test_a_list_is_uploaded_in_the_browser(screen):
    screen.goto("/admin/add-sites/")
    file = {"name": "list.txt", "mimeType": "text/plain", "buffer": b"a.example"}
    screen.set_input_files("[name=file]", file)
    screen.click("text=Add and crawl")
    expect(screen.get_by_text("1 site, 1 new.")).to_be_visible()


def test_a_conflict_or_a_lost_connection_loses_nothing(screen):
    label_site(Listing.objects.get(name="second").pk, {"is_operator": False}, None, 0)
    screen.route("**/save/", lambda route: route.abort(), times=1)
    screen.keyboard.press("6")
    screen.keyboard.press("Enter")
    expect(screen.locator("#problem")).to_contain_text("cannot be reached")
    press(screen, "Enter", then="first")
    press(screen, "Enter", "Enter", then="third")
    expect(screen.locator("#problem")).to_contain_text("It now says: not an operator")
    assert labels() == {"first": (True, ["water", "golf"], ["Bergen"]), "second": (False, [], [])}
    screen.click("#replace")
    eventually(lambda: labels()["second"][0])
