"""A crawled site in, its tours out."""

from classifier.documents import Document, DocumentPage
from classifier.tags import FoundTour
from classifier.tours.cards import as_sighting, find_cards
from classifier.tours.currencies import SiteCurrencies
from classifier.tours.merging import merge
from classifier.tours.outline import Outline
from classifier.tours.pages import by_language, page_tour, worth_reading
from classifier.tours.rows import listed_tours, table_tours
from classifier.tours.sightings import Sighting
from classifier.tours.structured import marked_up_tours

MAX_TOURS = 200


def extract_tours(document: Document, country: str | None) -> list[FoundTour]:
    """`country` is the site's main one (ISO 3166-1 alpha-2); it settles "$" and "kr"."""
    pages = worth_reading(document.pages)
    currencies = SiteCurrencies(country, [page.text for page in pages])
    # A translation repeats the same tours, so only the first language that has any is used.
    for version in by_language(pages):
        sightings = [found for page in version for found in _read(page, pages[0], currencies)]
        if sightings:
            return merge(sightings)[:MAX_TOURS]
    return []


def _read(page: DocumentPage, home: DocumentPage, currencies: SiteCurrencies) -> list[Sighting]:
    outline = Outline(page.tree)
    marked = list(marked_up_tours(page, currencies))
    own = None if page is home else page_tour(page, outline, home, currencies)
    if len(marked) == 1 and page is not home:
        marked[0].link = page.url if own or not marked[0].link else marked[0].link
    cards = [
        as_sighting(card, page.url)
        for card in find_cards(outline, page.url, currencies, on_tour_page=bool(own))
        if not (own and card.heading.name.key == own.name.key)
    ]
    rows = [*table_tours(page, currencies), *listed_tours(page, currencies)]
    if own:
        others = cards + rows
        priced_here = [x for x in others if x.price and not x.link and x.name.strength]
        if len(priced_here) > 1 or (own.name.is_plural and others):
            own = None  # a list of tours
        else:
            cards = [card for card in cards if card.link]
            rows = []
    return marked + cards + ([own] if own else []) + rows
