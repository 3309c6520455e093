"""Shared by the tests of the place tagger."""

from functools import cache

from django.conf import settings

from classifier.documents import Document, DocumentPage
from classifier.places.gazetteer import Gazetteer
from crawler.html.parse import parse_page


@cache
def gazetteer():
    return Gazetteer.load(settings.HOME / "cache")


def site(url="https://tours.example/", **pages):
    """Pages by path, as HTML; `home` comes first."""
    made = []
    for path, html in pages.items():
        address = url + ("" if path == "home" else path)
        parsed = parse_page(html.encode(), address)
        links = list(parsed.links)
        made.append(DocumentPage(address, parsed.title, parsed.text, links, html.encode()))
    return Document(made, url)
