"""What a traveller does, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from catalog.models import SuggestedSite
from tests.catalog.conftest import add_operator
from tests.catalog.samples import DIRECTORY, tour, town
from tests.catalog.views.test_counts import COUNTED, number

expect.set_options(timeout=20_000)
PHONE = {"width": 360, "height": 740}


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
    page.get_by_label("Themes").get_by_role("link", name="Sailing").click()
    expect(cards).to_have_count(2)

    page.goto("/map/?country=IS&country=NO")
    expect(page.locator("path.land").first).to_be_attached()
    page.get_by_role("button", name="1 tour in <b").press("Enter")
    expect(page.locator(".leaflet-popup li")).to_contain_text(markup)
    expect(page.locator("#x")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(page.locator(".leaflet-popup")).to_have_count(0)
    expect(page.get_by_role("button", name="1 tour in <b")).to_be_focused()
    page.get_by_role("button", name="4 tours around Bergen").click()
    expect(page.get_by_role("button", name="3 tours in Bergen")).to_be_visible()
    assert all(url.startswith(live_server.url) for url in requested)


def test_a_phone_without_scripts_can_filter_and_suggest(page, live_server):
    phone = page.context.browser.new_page(
        base_url=live_server.url, java_script_enabled=False, viewport=PHONE
    )
    for path in ("/", "/places/no/", "/api/", "/search/"):
        phone.goto(path)
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360, path
    phone.get_by_role("link", name="Group these into themes").click()
    expect(phone.get_by_label("Themes").get_by_role("link", name="Sailing")).to_be_attached()
    phone.get_by_role("button", name="Filters", exact=True).click()
    phone.get_by_label("Italy").check()
    phone.get_by_role("button", name="Show results").click()
    expect(phone.locator(".rows .card")).to_have_count(2)

    phone.goto("/places/no/")
    expect(phone.get_by_role("heading", name="On the map")).to_be_hidden()
    phone.get_by_role("link", name="See all, with filters").click()
    phone.get_by_label("Where").fill("Siena")
    phone.keyboard.press("Enter")
    expect(phone.get_by_role("heading", level=1)).to_have_text("Tours near Siena, Italy")

    phone.get_by_role("link", name="Suggest a site").click()
    phone.get_by_label("website").fill("oars.example")
    phone.keyboard.press("Enter")
    expect(phone.get_by_role("heading", name="Thank you")).to_be_visible()
    assert SuggestedSite.objects.get().url == "http://oars.example/"


def test_back_undoes_a_filter_on_a_phone_and_after_a_reload(page):
    page.set_viewport_size(PHONE)
    cards = page.locator(".rows .card")
    page.goto("/search/")
    for finish in (page.get_by_role("button", name="Show 2 tours").click, page.reload):
        page.get_by_role("button", name="Filters", exact=True).click()
        page.get_by_role("checkbox", name="Italy").check()
        expect(cards).to_have_count(2)
        finish()
        expect(page.locator("#filters")).to_be_hidden()
        page.go_back()
        expect(cards).to_have_count(11)
        expect(page.locator("input[value=IT]")).not_to_be_checked()
    page.go_forward()
    expect(cards).to_have_count(2)


def test_what_was_understood_can_be_removed_chip_by_chip(page):
    page.goto("/search/?q=half+day+kayak+in+Norway+under+1000+NOK")
    cards, typed = page.locator(".rows .card"), page.get_by_label("What")
    expect(page.locator(".applied .chip")).to_have_text(
        ["Norway", "Kayaking and canoeing", "Half day", "Up to NOK 1,000"]
    )
    page.get_by_role("link", name="Remove Half day").click()
    expect(typed).to_have_value("kayak in Norway under 1000 NOK")
    page.get_by_role("link", name="Remove Norway").click()
    expect(typed).to_have_value("kayak under 1000 NOK")
    expect(cards).to_have_count(2)
    page.go_back()
    expect(typed).to_have_value("kayak in Norway under 1000 NOK")


def test_a_newly_typed_place_replaces_the_area(page):
    def see_all():
        page.goto("/places/no/")
        page.get_by_role("link", name="See all, with filters").click()

    def list_this_area():
        page.goto("/map/?near=Bergen")
        page.get_by_role("link", name="List this area").click()

    for arrive, box, text in (
        (see_all, "Where", "Siena"),
        (list_this_area, "Where", "Siena"),
        (see_all, "What", "wine in Siena"),
    ):
        arrive()
        expect(page.locator(".rows")).to_contain_text("Sunset kayaking")
        page.get_by_label(box, exact=True).fill(text)
        page.keyboard.press("Enter")
        expect(page.locator(".rows .card h3")).to_contain_text([re.compile("wine", re.I)] * 2)
        expect(page).not_to_have_url(re.compile("box|place|shown"))


def test_a_tile_opens_as_many_tours_as_it_says(page):
    add_operator("Isle", [tour("Isle kayak")], town("Askøy", "NO", 60.47, 5.15))
    page.goto("/types/water/")
    page.get_by_role("link", name="Bergen Norway · 3 tours").click()
    expect(page.locator(".rows .card")).to_have_count(3)


def test_every_count_that_is_shown_is_what_its_link_opens(page):
    add_operator("Isle", [tour("Isle kayak")], town("Askøy", "NO", 60.47, 5.15))
    read = "parts => parts.map(x => [(x.closest('a') ?? x.querySelector('a')).href, x.textContent])"
    counts = set()
    for start in ("/", "/places/no/", "/types/water/", "/search/"):
        page.goto(start)
        expect(page.locator("[data-load]")).to_have_count(0)  # a script fetches the themes
        counts |= {(href, number(text)) for href, text in page.locator(COUNTED).evaluate_all(read)}
    assert len(counts) > 20
    assert any("theme=" in href for href, _ in counts)
    for href, count in counts:
        page.goto(href, wait_until="domcontentloaded")
        assert number(page.locator("#announcement, .totals a").first.text_content()) == count, href

    page.goto("/search/")
    for name in ("Norway", "Up to 3 hours"):
        count = number(page.locator("#filters label", has_text=name).locator("small").inner_text())
        page.get_by_role("checkbox", name=name).check()
        expect(page.locator(".rows .card")).to_have_count(count)
        expect(page.locator("#announcement")).to_contain_text(f"{count} tour")


def test_themes_have_names_that_a_traveller_knows_or_are_not_shown(browser_page):
    page, themes = browser_page, browser_page.get_by_label("Themes").get_by_role("link")
    names = ["Half-day VIP dive", "Half-day VIP kayak", "Key dive", "Skip the line: the aquarium"]
    add_operator("Blue", [tour(name) for name in names])
    names = ["Immersioni 3 giorni", "Canoa 2 notti", *(f"Dolce Riposo {n}" for n in (1, 2, 3))]
    add_operator("Blu", [tour(name) for name in names], language="it")
    page.goto("/search/")
    expect(themes).to_have_text(["Diving 3", "Kayaking and canoeing 2"])
    themes.first.click()
    expect(page.locator(".rows .card")).to_have_count(3)

    names = [f"{letter} line {n} giorni" for n, letter in enumerate("abcdefgh", 2)]
    add_operator("Odd", [tour(name) for name in names], town("Siena", "IT", 43.32, 11.33))
    with page.expect_response("**/themes/?*"):
        page.goto("/search/?country=IT")
    expect(themes).to_have_count(0)


def test_picks_and_ties_are_full_and_sure_tours_of_different_operators(browser_page):
    for name, count in (("A", 10), ("B", 2), ("C", 2)):
        tours = [tour(f"Kayak {name}{n}", 50, "EUR", 120) for n in range(count)]
        unsure = tour(f"Kayak {name} unsure", 50, "EUR", 120, score=0.6)
        add_operator(name, [tour(f"Kayak {name} bare"), unsure, *tours])
    for path in ("/", "/search/?q=kayak"):
        browser_page.goto(path)
        first = browser_page.locator(".card:not(.is-operator) h3").all_inner_texts()[:8]
        assert {name.split()[1][0] for name in first[:3]} == set("ABC")
        assert all(re.fullmatch(r"Kayak \w\d", name) for name in first)


def test_the_map_keeps_its_position(page):
    area = page.get_by_role("link", name="List this area")
    page.goto("/map/?country=NO")
    page.get_by_role("button", name="4 tours around Bergen").click()
    expect(page.get_by_role("button", name="3 tours in Bergen")).to_be_visible()
    box = re.compile(re.search(r"box=-?\d+\.\d", area.get_attribute("href"))[0])
    page.get_by_role("checkbox", name="Hiking").check()
    page.get_by_role("button", name="1 tour in Bergen").click()
    expect(area).to_have_attribute("href", box)
    page.get_by_role("link", name="Ridge walk").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Ridge walk")
    page.go_back()
    expect(area).to_have_attribute("href", box)


def test_the_map_says_when_it_fails_and_can_try_again(page):
    page.route("**/api/v1/map?*", lambda route: route.fulfill(status=503))
    page.goto("/map/?country=IT")
    expect(page.get_by_role("alert")).to_contain_text("The map could not be loaded")
    page.unroute("**/api/v1/map?*")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("button", name="2 tours in Siena")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_suggestion_must_be_a_new_website(page):
    for address, answer in (
        ("https://fjord", "not a web address"),
        ("https://www.site-0.example/tours/sunset?x=1", "Fjord Paddlers is already in"),
    ):
        page.goto("/suggest/")
        page.get_by_label("website").fill(address)
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text(answer)
    assert not SuggestedSite.objects.exists()


def test_a_site_that_is_suggested_in_several_spellings_waits_once(browser_page):
    for address in ("oars.example", "https://oars.example", "www.oars.example"):
        browser_page.goto("/suggest/")
        browser_page.get_by_label("we should know").fill(f"From {address}")
        browser_page.get_by_label("website").fill(address)
        browser_page.keyboard.press("Enter")
        expect(browser_page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert SuggestedSite.objects.get().note.count("From") == 3
