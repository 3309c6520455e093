import pytest

from classifier.tags import TourDetails
from classifier.tours.fields.chosen import tour_on_page
from tests.classifier.tours.fields.pages import (
    HOME,
    TEXT,
    card,
    listing,
    on_card,
    on_own_page,
    site,
    tours,
)


def test_a_tours_page():
    tour = on_own_page(
        f"""<img src="/logo.png"><img src="/bay.jpg"><p>Max 8 guests</p>
        <h2>Overview</h2><p>{TEXT}</p>
        <h2>Itinerary</h2><h3>Day 1</h3><p>To the island</p><h3>Day 2: Back</h3>
        <h2>What's included</h2><ul><li>✓ Guide<li>✓ Lunch<li>✗ Drinks</ul>
        <h2>Not included</h2><ul><li>Tips<li>Flights</ul>
        <p><b>Meeting point:</b> Pier 4</p>
        <a href="/contact">Book by mail</a>
        <a href="https://fareharbor.com/embeds/book/tern/items/7/">Dates</a>"""
    )
    assert (tour.summary, tour.picture) == (TEXT, f"{HOME}bay.jpg")
    assert tour.details == TourDetails(
        "https://fareharbor.com/embeds/book/tern/items/7/",
        "FareHarbor",
        TEXT,
        ["Day 1: To the island", "Day 2: Back"],
        ["Guide", "Lunch"],
        "Pier 4",
        8,
    )
    assert tour.support["group_size"].evidence.sentence == "Max 8 guests"


@pytest.mark.parametrize(
    "text",
    [
        "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor.",
        ".card { margin: 0 auto; color: #333; } .card h3 { font-size: 2rem; }",
        "We use cookies to give you the best experience on our website, and to count you.",
        "⏱ Five hours 👥 Small groups of friends 🗣 English and Spanish ⭐ Top rated",
    ],
)
def test_what_is_no_summary(text):
    assert on_card(f"<p>{text}</p>").summary == ""
    assert on_card(f"<p>{text}</p><p>{TEXT}</p>").summary == TEXT


def test_what_all_pages_say_and_show_is_no_tours_own():
    head = f'<meta name=description content="{TEXT}"><meta property="og:image" content="/firm.jpg">'
    names = {"tours_bay": "Heron Bay Cruise", "tours_hike": "Cedar Canyon Hike"}
    cards = (
        card(f'<a href="/{x.replace("_", "/")}">{y}</a>', "<p>$40</p>") for x, y in names.items()
    )
    pages = {x: f"{head}<title>{y}</title><h1>{y}</h1><p>$40</p>" for x, y in names.items()}
    found = tours(home=listing(*cards), **pages)
    assert [(tour.summary, tour.picture) for tour in found.values()] == [("", "")] * 2


@pytest.mark.parametrize(
    ("body", "provider"),
    [
        ('<iframe src="https://tern.rezdy.com/calendar/7"></iframe>', "Rezdy"),
        ('<div data-src="https://widgets.bokun.io/online-sales/x/experience/7"></div>', "Bokun"),
        ('<a href="https://book.peek.com/s/7">Book</a>', "Peek"),
        ('<a href="https://peek.com.tern.example/7">Book</a>', ""),
    ],
)
def test_booking_systems(body, provider):
    details = on_own_page(body).details
    assert details.booking_url
    assert details.booking_provider == provider


@pytest.mark.parametrize(
    "body",
    [
        '<a href="https://wa.me/4791827364">Book now</a><a href="javascript:go()">Book</a>',
        '<a href="/">Book a tour</a><a href="/booking-terms">Booking terms</a>',
        '<a href="https://www.viator.com/tours/7">What others think</a>',
        "<h2>Itinerary</h2><ul><li>Hour 1<li>Hour 2<li>Hour 3</ul>",
        "<p>2 Day 1 Night</p><p>Day</p><p>2 persons</p>",
        "<p>Activities: game drives, guided hiking, kayaking, boat trips, village visits</p>",
        "<p>1-2 guests</p><p>3-4 guests</p>",
        "<p>$500 for up to 4 people</p>",
        "<h3>Photos included</h3><p>Sharp</p><p>Bright</p>",
    ],
)
def test_what_is_no_detail(body):
    assert on_own_page(body).details == TourDetails()


@pytest.mark.parametrize(
    "items",
    [
        "<ul><li><b>Guide</b><br>Born here<li><b>Lunch</b><br>Fish soup</ul>",
        "<p>Guide<br>Lunch</p><div>Call us today</div>",
        "".join(
            f"<div><p class=a>{x}</p><p class=b>Our best</p></div>" for x in ("Guide", "Lunch")
        ),
    ],
)
def test_ways_to_list_inclusions(items):
    assert on_own_page(f"<h2>Included</h2>{items}").details.inclusions == ["Guide", "Lunch"]


def test_a_summary_ends_before_a_price_that_runs_into_it():
    assert on_card(f"<span>{TEXT}</span> <span>From $60</span>").summary == TEXT


def test_a_name_that_the_page_lacks_gets_no_fields():
    document = site(home=listing(card("Heron Bay Cruise", "<p>$40</p>")))
    tour = tour_on_page(document, document.pages[0], "Moon Walk", "US")
    assert (tour.name, tour.price, tour.support) == ("Moon Walk", None, {})
