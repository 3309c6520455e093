import json

from classifier.documents import Document, DocumentPage
from classifier.tours.extract import extract_tours
from crawler.html.parse import parse_page

SITE = "https://paddlers.example/"
HOME = "<h1>Welcome</h1>"
OFFERS = [("Misty Lakes", 45), ("Old Harbour and Castle", 60), ("Northern Highlights", 120)]
TEXT = "Forests, water and wide views, at an easy pace and in good company."
ABOUT = "Paddle between the islands as the sun goes down, and land on a beach for supper by a fire."
TOUR_PAGE = f"""<h1>Sunset kayak tour</h1><img src="/sunset.jpg"><p>{ABOUT}</p>
    <p>Duration: 3 hours</p><p>$89 per person</p><h2>What's included</h2><p>A kayak</p>"""


def page(html, path="", site=SITE):
    parsed = parse_page(html.encode(), site + path)
    return DocumentPage(site + path, parsed.title, parsed.text, list(parsed.links), html.encode())


def tours_of(*pages, country="US"):
    """Those that would be published."""
    return [x for x in extract_tours(Document(list(pages), SITE), country) if not x.is_doubtful]


def priced(tours):
    return {tour.name: tour.price for tour in tours}


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def card(name, price, link="#"):
    return f'<div><h3>{name}</h3><p>${price}</p><a href="{link}">Details</a></div>'
