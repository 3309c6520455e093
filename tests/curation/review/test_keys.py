"""The review screen, driven by keyboard in a real browser."""

import re

import pytest
from django.contrib.auth.models import Group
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
    expect(screen.locator("#places")).to_have_text(re.compile("^Lisbon, .*Portugal ×$"))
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


def hold_place_searches(page):
    """Returns a function that lets the answers through, as a slow line would at last."""
    waiting = []
    page.route("**/admin/places/*", lambda route: waiting.append(route))

    def release():
        page.wait_for_timeout(100)
        for route in waiting:
            route.continue_()
        page.unroute("**/admin/places/*")

    return release


def test_keys_typed_before_a_place_has_arrived_wait_for_it(screen):
    release = hold_place_searches(screen)
    screen.keyboard.type("xplisbon\n6\n")
    release()
    eventually(lambda: screen.wait_for_timeout(20) or labels())
    assert labels() == {"first": (True, ["water", "golf"], ["Lisbon"])}


def test_a_fast_typist_is_asked_about_a_namesake(screen):
    release = hold_place_searches(screen)
    screen.keyboard.type("xpcordoba\n\n")
    release()
    expect(screen.locator("#message")).to_contain_text("Choose which place")
    screen.get_by_role("option", name="Andalusia, Spain").first.click()
    press(screen, "Enter", then="second")
    eventually(lambda: labels())
    assert [place["country"] for place in Label.objects.get().places] == ["ES"]


def test_a_form_suggests_places_line_by_line(screen):
    screen.goto(f"/admin/crawler/site/{Listing.objects.get(name='second').pk}/change/")
    for state in "Maine", "Oregon":
        screen.locator("#id_places").press_sequentially("portland")
        screen.get_by_role("option", name=f"Portland, {state}").first.click()
        screen.keyboard.press("Enter")
    for _ in range(2):
        screen.click("text=Save and publish")
        expect(screen.get_by_text("The label is saved.")).to_be_visible()
    assert [round(place["lon"]) for place in Label.objects.get().places] == [-70, -123]


def test_a_refused_undo_shows_the_label_that_stands(screen):
    press(screen, "6", "Enter", then="second")
    eventually(lambda: labels())
    label_site(Label.objects.get().site_id, {"types": ["air"]}, None, 1)
    screen.keyboard.press("u")
    expect(screen.locator("#problem")).to_contain_text("is not undone")
    expect(screen.locator("#types [aria-pressed=true]")).to_have_attribute("data-type", "air")


def test_the_chosen_permissions_fit_a_small_screen(browser_page, admin_client, live_server):
    cookie = {"name": "sessionid", "value": admin_client.cookies["sessionid"].value}
    browser_page.context.add_cookies([cookie | {"url": live_server.url}])
    browser_page.set_viewport_size({"width": 1280, "height": 800})
    browser_page.goto(f"/admin/auth/group/{Group.objects.get().pk}/change/")
    box = browser_page.locator(".selector-chosen").bounding_box()
    assert box["x"] + box["width"] < 1260
