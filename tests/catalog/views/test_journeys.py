"""What a traveller does, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from catalog.models import SuggestedSite
from tests.catalog.conftest import add_operator
from tests.catalog.samples import DIRECTORY, tour, town

expect.set_options(timeout=20_000)


@pytest.fixture
def page(browser_page):
    for entry in DIRECTORY:
        add_operator(**entry)
    return browser_page


def test_search_filter_theme_and_map_by_keyboard_with_no_outside_request(page, live_server):
    markup = "<b id=x>Bold</b>"
    add_operator(markup, [tour(markup)], town(markup, "IS", 64.1, -21.9))
    requested, cards = [], page.locator(".rows .card")
    page.on("request", lambda request: requested.append(request.url))

    page.goto("/places/no/")
    page.get_by_role("searchbox").fill("kayk near Bergen")
    page.keyboard.press("Enter")
    expect(cards).to_have_count(3)
    page.get_by_label("Up to 3 hours").press("Space")
    expect(cards).to_have_count(1)
    expect(page.get_by_role("checkbox", name="Up to 3 hours")).to_be_focused()
    expect(page).to_have_url(re.compile("duration=short"))
    cards.get_by_role("link").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Sunset kayaking")
    page.go_back()
    expect(cards).to_have_count(1)

    page.goto("/search/")
    page.get_by_label("Themes").get_by_role("link", name="yacht").click()
    expect(cards).to_have_count(2)

    page.goto("/map/?country=IS&country=NO")
    expect(page.locator("path.land").first).to_be_attached()
    page.get_by_role("button", name="1 tour in <b").press("Enter")
    expect(page.locator(".leaflet-popup li")).to_contain_text(markup)
    expect(page.locator("#x")).to_have_count(0)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="4 tours around Bergen").click()
    expect(page.get_by_role("button", name="3 tours in Bergen")).to_be_visible()
    assert all(url.startswith(live_server.url) for url in requested)


def test_a_phone_without_scripts_can_filter_and_suggest(page, live_server):
    phone = page.context.browser.new_page(
        base_url=live_server.url, java_script_enabled=False, viewport={"width": 360, "height": 740}
    )
    for path in ("/", "/places/no/", "/api/", "/search/"):
        phone.goto(path)
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360, path
    phone.get_by_role("link", name="Group these into themes").click()
    expect(phone.get_by_label("Themes").get_by_role("link", name="yacht")).to_be_attached()
    phone.get_by_role("button", name="Filters", exact=True).click()
    phone.get_by_label("Italy").check()
    phone.get_by_role("button", name="Show results").click()
    expect(phone.locator(".rows .card")).to_have_count(2)

    phone.get_by_role("link", name="Suggest a site").click()
    phone.get_by_label("website").fill("oars.example")
    phone.keyboard.press("Enter")
    expect(phone.get_by_role("heading", name="Thank you")).to_be_visible()
    assert SuggestedSite.objects.get().url == "http://oars.example/"
