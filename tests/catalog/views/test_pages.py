import json
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from selectolax.lexbor import LexborHTMLParser

from catalog.models import Tour
from catalog.publishing import publish
from classifier.models import Label, TourType
from crawler.models import Site
from tests.catalog.samples import BERGEN, recrawl, tour

HOSTILE = '</script><img src=x onerror="alert(1)">'


@pytest.fixture
def page(client):
    def get(path, status=200):
        response = client.get(path)
        assert response.status_code == status, path
        return LexborHTMLParser(response.content)

    return get


def test_every_link_of_the_main_pages_leads_somewhere(directory, client, page):
    listing = directory["Fjord Paddlers"].listing
    starts = ["/", "/places/no/", "/search/?q=wine+near+Bergen", listing.get_absolute_url()]
    parts = [x.attrs for start in starts for x in page(start).css("[href], [src]")]
    links = {x.get("href") or x["src"] for x in parts}
    assert len(links) > 40
    for link in links:
        if link.startswith("/"):
            assert client.get(link).status_code == 200, link


def test_a_tour_page_shows_its_facts_and_their_sources(directory, page):
    site = directory["Fjord Paddlers"]
    Label.objects.create(site=site, places=[BERGEN], made_at=timezone.now())
    publish([site.pk])
    Site.objects.update(crawled_at="2026-03-04T10:00Z")
    shown = page(Tour.objects.get(name="Sunset kayaking").get_absolute_url())
    text = " ".join(shown.body.text().split())
    for fact in ("NOK 500", "3 hours", "Last checked 4 March 2026", "Set by a curator"):
        assert fact in text
    assert "Set by the model, 90% sure" in text and "“We guide every trip.”" in text
    assert "Arctic kayak week" in text.partition("Similar tours")[2]
    markup = json.loads(shown.css_first('script[type="application/ld+json"]').text())
    assert (markup["@type"], markup["offers"]["priceCurrency"]) == ("TouristTrip", "NOK")
    assert shown.css_first('[property="og:title"]').attrs["content"] == "Sunset kayaking"


def test_nearby_tours_are_other_operators_within_reach(directory, operator, client):
    operator("Harbour Eats", [tour("Fish market tasting")], types=["culinary"])
    answer = client.get(f"/api/v1/tours/{Tour.objects.get(name='Ridge walk').pk}").json()
    assert [x["name"] for x in answer["nearby"]] == ["Fish market tasting"]
    assert [x["name"] for x in answer["similar"]] == ["Wanderungen zur Großen Alm"]


def test_crawled_text_stays_text(operator, page, client):
    bad = tour(HOSTILE, summary=HOSTILE, url="javascript:alert(1)", picture="javascript:alert(1)")
    evidence = {"sentence": HOSTILE, "page": "javascript:alert(1)"}
    place = BERGEN | {"name": HOSTILE}
    listing = operator(HOSTILE, [bad], place, summary=HOSTILE, evidence=evidence).listing
    entries = (listing, listing.place, Tour.objects.get())
    for path in ["/", f"/search/?q={HOSTILE}", *(x.get_absolute_url() for x in entries)]:
        shown = page(path)
        assert not shown.css('[onerror], [href^="javascript"], [style], script:not([type])')
        for script in shown.css('script[type="application/ld+json"]'):
            assert json.loads(script.text())["name"] == HOSTILE
    assert "unsafe" not in client.get("/")["Content-Security-Policy"]


def test_old_addresses_lead_to_the_new(operator, client):
    site = operator("Fjord Paddlers", [first := tour("Sunset kayak")])
    old = Tour.objects.get().get_absolute_url()
    recrawl(site, tours=[first | {"name": "夕日 kayak"}])
    assert client.get(old, follow=True).redirect_chain == [
        (Tour.objects.get().get_absolute_url(), 302)
    ]
    TourType.objects.filter(slug="water").update(slug="paddling", formerly=["water"])
    assert client.get("/types/water/")["Location"] == "/types/paddling/"


def test_a_place_page_names_its_typical_styles(directory, page):
    styles = page("/places/it/siena/").css_first(".styles").text()
    assert "Food and drink" in styles and "5.5 times as common" in styles


def test_an_empty_result_offers_ways_out_that_work(directory, page):
    empty = page("/search/?q=kayak+near+Bergen&duration=week")
    ways = {x.text(deep=False).strip(): x.attrs["href"] for x in empty.css(".empty .chip")}
    assert {name: len(page(href).css(".rows .card")) for name, href in ways.items()} == {
        "Any duration": 3,
        "Further away": 1,
    }
    assert "Sunset kayaking" in empty.css_first(".shelf").text()


def test_a_page_says_what_it_left_out_and_where_to_find_that(directory, page):
    shown = page("/search/?q=wine+near+Bergen")
    assert shown.css_first("h1").text() == "Tours near Bergen, Norway"
    assert "No tour fits “wine”" in shown.css_first(".notice").text()
    assert shown.css_first(".is-unmet").text() == "Wine"
    assert "Wine tasting" in page(shown.css_first(".ways a").attrs["href"]).body.text()


def test_a_price_has_its_unit_and_a_tour_its_details(operator, page):
    details = {"price_per": "group", "booking_url": "https://book.example/1"}
    site = operator("Oars", [tour("Raft", 400, "EUR", description="Down the gorge.", **details)])
    shown = page(Tour.objects.get().get_absolute_url())
    assert "Down the gorge." in shown.css_first(".description").text()
    assert shown.css('a[href="https://book.example/1"][rel="nofollow noopener"]')
    for path in (
        Tour.objects.get().get_absolute_url(),
        site.listing.get_absolute_url(),
        "/search/",
    ):
        assert "€400 per group" in page(path).body.text()


def test_an_operators_page_says_when_its_site_was_not_read_in_full(directory, page):
    path = directory["Arctic Oars"].listing.get_absolute_url()
    Site.objects.update(complete=True)
    assert "may be missing" not in page(path).body.text()
    Site.objects.update(complete=False, unread_pages=46)
    assert "at least 46 pages are unread" in page(path).css_first(".notice").text()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ({"by": "curator"}, "Set by a curator"),
        ({"by": "import"}, "From an imported list"),
        ({"by": "import", "less_trusted": True}, "From an imported list, unverified"),
        ({"by": "curator", "less_trusted": True}, "Set for a group of sites at once, unverified"),
    ],
)
def test_a_tag_names_its_true_source(operator, page, source, words):
    listing = operator("Oars").listing
    listing.tags["verdict"] = source
    listing.save()
    assert page(listing.get_absolute_url()).css_first(".source").text(strip=True) == words


def test_a_heading_says_what_is_listed(directory, page):
    def heading(query):
        return page(f"/search/?q={query}").css_first("h1").text().strip()

    assert heading("day+trips+from+Bergen") == "Day trips near Bergen, Norway"
    assert heading("half-day+tours") == "Half-day tours"
    assert heading("kayak+day+trips") == "Kayaking and canoeing"
    assert heading("regatta+trips") == "Tours for “regatta”"


def test_a_damaged_link_keeps_what_can_be_used(directory, page):
    shown = page("/search/?q=wine&km=nan&sort=sideways&page=99")
    assert len(shown.css(".rows .card")) == 2
    assert "km, sort" in shown.css_first(".notice").text()


def test_unknown_addresses_get_the_error_page(db, page):
    for path in ("/nothing/", "/tours/7/", f"/tours/{10**30}/", "/places/no/", "/types/none/"):
        assert page(path, 404).css_first("h1").text() == "This page is off the map"


def test_query_counts_do_not_grow_with_the_page(operator, client):
    def counts(listing):
        first = listing.tours.first()
        paths = ["/", "/search/?q=kayak", "/api/v1/search?q=kayak", "/api/v1/tours", "/places/no/"]
        found = []
        for path in [*paths, listing.get_absolute_url(), first.get_absolute_url()]:
            client.get(path)
            with CaptureQueriesContext(connection) as queries:
                client.get(path)
            found.append(len(queries))
        return found

    def add(count):
        pictured = {"picture": "https://tours.example/a.jpg"}
        return operator("Oars", [tour(f"Kayak {n}", **pictured) for n in range(count)]).listing

    add(1)
    few = counts(add(1))
    add(10), add(10)
    assert counts(add(30)) == few


def test_the_sitemaps_list_every_page(directory, client):
    def locations(path):
        root = ElementTree.fromstring(client.get(path).content)
        return [x.text.removeprefix("http://testserver") for x in root.iterfind(".//{*}loc")]

    assert b"Sitemap: http://testserver/sitemap.xml" in client.get("/robots.txt").content
    listed = {path for part in locations("/sitemap.xml") for path in locations(part)}
    assert {x.get_absolute_url() for x in Tour.objects.all()} < listed
    assert {"/", "/places/no/tromso/", "/types/golf/"} < listed
    assert directory["Quiet Anglers"].listing.get_absolute_url() in listed
