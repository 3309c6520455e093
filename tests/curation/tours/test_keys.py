"""The tour screens, driven by keyboard in a real browser."""

import pytest
from playwright.sync_api import expect

from catalog.models import Listing, Tour, TourAuditItem
from curation.tours.audits import draw_audit
from tests.curation.tours.conftest import published


@pytest.fixture
def page(browser_page, site, curator, live_server):
    cookie = {"name": "sessionid", "value": curator.cookies["sessionid"].value}
    browser_page.context.add_cookies([cookie | {"url": live_server.url}])
    expect.set_options(timeout=30_000)
    return browser_page


def press(page, *keys, then):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator(".curation")).to_contain_text(then)


def test_an_operators_tours_are_put_right_without_the_mouse(page, site):
    page.goto(f"/admin/tours/operator/{site.pk}/")
    expect(page.locator("#source mark")).to_have_text("Sunset kayak")
    press(page, "j", "m", "k", "Enter", then="Now part of “Sunset kayak”")
    assert Tour.objects.get(name="Sunset kayak").summary == "Calm water."
    press(page, "j", "j", "h", then="Hide 2 more of the same design")
    press(page, "d", then="Hide 2 tours: done.")
    press(page, "j", "j", "a", then="Accept “Øygarden <img")
    assert len(published()) == 2
    press(page, "u", "u", then="Undone: Hide 2 tours.")
    assert list(published()) == ["Sunset kayak", "Dry bag", "Wool hat"]

    press(page, *"kkkkk", "e", " ", "2", then="Correct the tour")
    expect(page.locator("#sheet input:focus")).to_have_value("Sunset kayak 2")
    press(page, "Enter", then="Correct “Sunset kayak 2”: done.")

    press(page, "n", then="Its name on that page")
    page.get_by_label("Its name on that page").fill("Glacier hike")
    press(page, "Enter", then="Check what was filled in")
    press(page, "Enter", then="Add “Glacier hike”: done.")
    added = Tour.objects.get(name="Glacier hike")
    assert (added.price, added.currency, added.duration_minutes) == (1450, "NOK", 300)
    expect(page.locator("#lines [aria-selected=true]")).to_contain_text("Glacier hike")

    press(page, "p", then="Correct the operator")
    expect(page.locator("#sheet input:focus")).to_have_value("Fjord Paddlers")
    page.keyboard.type(" AS")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert Listing.objects.get().name == "Fjord Paddlers AS"


def test_an_audit_is_checked_and_a_check_corrected(page, site):
    page.goto(f"/admin/tours/audits/{draw_audit(5, None).pk}/")
    expect(page.locator("#source mark")).to_have_text("Sunset kayak")
    press(page, "2", "y", "y", "x", "x", "y", then="Really a tour: 3 of 5")
    press(page, "u", "x", then="Really a tour: 2 of 5")
    expect(page.locator("#summary")).to_contain_text("Price right: 0 of 1")
    assert TourAuditItem.objects.order_by("pk")[0].wrong == ["price"]
