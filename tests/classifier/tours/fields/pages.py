"""Small pages around the markup under test."""

from classifier.documents import Document, DocumentPage
from classifier.tours.extract import extract_tours
from classifier.tours.fields.chosen import tour_on_page
from crawler.html.parse import parse_page

HOME = "https://tern.example/"
TEXT = "Our guide leads a small group along the quiet coast, with time for photographs."


def site(**pages):
    read = []
    for path, html in pages.items():
        url = HOME + path.replace("home", "").replace("_", "/")
        page = parse_page(html.encode(), url)
        read.append(DocumentPage(url, page.title, page.text, list(page.links), html.encode()))
    return Document(read, HOME)


def card(name, body):
    return f'<div class="card"><h3>{name}</h3>{body}<a href="#book">Book now</a></div>'


def listing(*cards):
    return f"<h1>Tern Travel</h1><section><h2>Our tours</h2>{''.join(cards)}</section>"


def tours(country="US", **pages):
    return {tour.name: tour for tour in extract_tours(site(**pages), country)}


def on_card(body, country="US", name="Heron Bay Cruise"):
    """The tour on a card, beside another."""
    other = card("Cedar Canyon Hike", f"<p>{TEXT}</p>")
    document = site(home=listing(card(name, body), other))
    return tour_on_page(document, document.pages[0], name, country)


def on_own_page(body, country="US", head=""):
    page = f"<title>Heron Bay Cruise</title>{head}<h1>Heron Bay Cruise</h1>{body}"
    document = site(home=listing(), tours_heron=page)
    return tour_on_page(document, document.pages[1], "", country)
