import pytest

from classifier.documents import Document, DocumentPage
from classifier.topics.default import TopicTagger, built_in_types
from crawler.html.parse import parse_page

HOME = "https://example.org/"


def page(title, body, path="", head=""):
    html = f"<html><head><title>{title}</title>{head}</head><body>{body}</body></html>".encode()
    parsed = parse_page(html, HOME + path)
    return DocumentPage(HOME + path, parsed.title, parsed.text, list(parsed.links), html)


def site(*pages):
    return Document(list(pages), HOME)


@pytest.fixture(scope="module")
def tag():
    tagger = TopicTagger(built_in_types())
    return lambda *pages: tagger.tag([site(*pages)])[0]


def operator_chance(verdict):
    return verdict.confidence if verdict.is_operator else 1 - verdict.confidence


def test_what_is_offered_beats_what_is_mentioned(tag):
    verdict, types = tag(
        page(
            "Lakeland Kayak Tours",
            "<nav><a href=/tours>Our tours</a></nav><h2>Sunset kayak, $60 per person</h2>"
            "<p>The valley is also known for hiking, and hikers love its trails. Friends of ours "
            "go hiking every weekend, and the hike to the summit is said to be lovely.</p>",
        )
    )
    assert verdict.is_operator
    assert [found.slug for found in types] == ["water"]


def test_a_site_with_two_kinds_of_tour_gets_both(tag):
    _, types = tag(
        page("Alpina", "<h2>Guided hiking weeks</h2><h2>Wine tasting days</h2><p>Book now</p>"),
        page("Hut to hut trek", "<p>From €700 per person</p>", "tours/huts"),
        page("Vineyard tour", "<p>From €90 per person</p>", "tours/wine"),
    )
    assert {found.slug for found in types} == {"hiking", "culinary"}
    assert types[0].confidence >= types[1].confidence


def test_evidence_is_the_sentence_and_its_page(tag):
    _, types = tag(
        page("Maren and Jon", "<p>Welcome to our corner of the coast.</p>"),
        page("Days out", "<p>Wrap up warm. We offer fly fishing for wild trout. Call us.</p>", "a"),
    )
    assert types[0].evidence.sentence == "We offer fly fishing for wild trout."
    assert types[0].evidence.page == HOME + "a"


def test_articles_count_less_than_tour_pages(tag):
    _, types = tag(
        page("Andes Days", "<p>Welcome</p>"),
        page("Cycling the pass", "<p>A long day</p>", "blog/pass"),
        page("Rafting the gorge", "<p>A long day</p>", "tours/gorge"),
    )
    assert types[0].slug == "water"


def test_a_booking_widget_speaks_for_an_operator(tag):
    body = "<h1>Blue Heron</h1>"
    widget = '<script src="https://fareharbor.com/embeds/api/v1/"></script>'
    assert not tag(page("Blue Heron", body))[0].is_operator
    verdict, _ = tag(page("Blue Heron", body + widget))
    assert verdict.is_operator
    assert "fareharbor.com" in verdict.evidence.sentence


@pytest.mark.parametrize(("schema_type", "expected"), [("TravelAgency", True), ("Hotel", False)])
def test_schema_org_types_settle_a_vague_site(tag, schema_type, expected):
    head = f'<script type="application/ld+json">{{"@type": ["{schema_type}", 7]}}</script>'
    verdict, _ = tag(page("Casa Azul", "<p>Excursions nearby</p>", head=head))
    assert verdict.is_operator is expected


def test_affiliate_links_count_against(tag):
    body = "<h1>Boat tours in Split</h1><p>A boat trip costs about €40.</p>"
    links = "".join(f'<a href="https://shop.example/t{n}?partner_id=7">See</a>' for n in range(6))
    plain, affiliated = (tag(page("Split by sea", body + more))[0] for more in ("", links))
    assert operator_chance(affiliated) < 0.5 < operator_chance(plain)


def test_a_disclosure_in_the_footer_of_a_long_page_is_found(tag):
    filler = "".join(f"<p>Paragraph {n} says little of anything at all.</p>" for n in range(400))
    footer = "<footer>We may earn a commission when you book.</footer>"
    verdict, _ = tag(page("Food tours in Lyon", filler + footer))
    assert not verdict.is_operator
    assert "commission" in verdict.evidence.sentence


def test_a_hotel_that_mentions_tours_is_no_operator_but_has_types(tag):
    verdict, types = tag(
        page(
            "Hotel Marina | Rooms and suites",
            "<nav><a href=/r>Our rooms</a><a href=/b>Book your stay</a></nav>"
            "<p>Double rooms from €90 per night. Reception can suggest a boat trip.</p>",
        )
    )
    assert not verdict.is_operator
    assert types[0].slug == "cruise"


def test_an_operator_that_also_rents_is_an_operator(tag):
    body = "<h2>Our tours</h2><h2>Bike rental</h2><p>Book your tour today.</p>"
    assert tag(page("Bike tours and bike rental", body))[0].is_operator


def test_an_empty_site_is_a_doubtful_no(tag):
    verdict, types = tag(page("", ""))
    assert not verdict.is_operator
    assert verdict.confidence < 0.7
    assert types == []


def test_a_dive_centre_with_rooms_is_an_operator(tag):
    body = "<h2>Fun dives</h2><p>Open Water course $380<h2>Rooms</h2><p>Double room $40 per night"
    assert tag(page("Coral Bay Divers and Guesthouse", body))[0].is_operator


def test_a_host_name_about_tours_counts_for_an_operator(tag):
    def chance(host):
        head = f'<link rel="canonical" href="https://{host}/">'
        return operator_chance(tag(page("Nimal", "<p>Contact me for prices", head=head))[0])

    assert chance("nimaltours.example") > 0.5 > chance("nimal.example")


TREKS = "<h1>Treks in the high valleys</h1><h2>Guided trek to the lakes</h2><h2>Day tour</h2>"


def trek_site(extra="", title="Trek {}", pages=12):
    inner = (page(title.format(n), f"<p>Stage {n}{extra.format(n)}", f"t{n}") for n in range(pages))
    return page("High Valley Treks", TREKS + extra.format("")), *inner


def test_a_site_that_cannot_be_booked_and_gives_advice_is_no_operator(tag):
    assert tag(*trek_site('<a href="tel:+97715550100">Call</a>'))[0].is_operator
    verdict, _ = tag(*trek_site(title="How to pack for stage {}"))
    assert not verdict.is_operator
    assert verdict.evidence.sentence in (
        "Gives no telephone number, messenger or booking form",
        "Many of its pages are advice articles",
    )


@pytest.mark.parametrize(
    "extra",
    [
        '<a rel="nofollow" href="https://www.viator.com/tours/{}">Check dates</a>',
        '<a rel="sponsored" href="/go/{}">Check dates</a>',
        "<p>Posted on 3 May by Ann",
        "<p>Club members and new members meet monthly.",
    ],
)
def test_what_marks_other_peoples_tours_counts_against(tag, extra):
    plain, marked = (operator_chance(tag(*trek_site(x))[0]) for x in ("", extra))
    assert marked < plain - 0.05


def test_reading_on_does_not_turn_the_verdict(tag):
    first = trek_site('<a href="tel:+97715550100">Call</a>', pages=19)
    posts = [page(f"Tips {n}", f"<p>Posted on {n} May. We went.", f"blog/{n}") for n in range(300)]
    assert operator_chance(tag(*first, *posts)[0]) > 0.8
