"""A crawled site in, its tours out."""

from classifier.documents import Document, DocumentPage
from classifier.tags import FoundTour
from classifier.tours.cards import as_sighting, find_cards
from classifier.tours.currencies import SiteCurrencies
from classifier.tours.merging import merge
from classifier.tours.page_choice import by_language, worth_reading
from classifier.tours.price_tags import tagged_tours
from classifier.tours.reading import Reading
from classifier.tours.sightings import Sighting, page_key
from classifier.tours.structured import marked_up_tours
from classifier.tours.tables import table_tours
from classifier.tours.tour_pages import page_tour

MAX_TOURS = 200


def extract_tours(document: Document, country: str | None) -> list[FoundTour]:
    """`country` is the site's main one (ISO 3166-1 alpha-2); it settles "$" and "kr"."""
    pages = worth_reading(document.pages)
    if not pages:
        return []
    home = pages[0]
    currencies = SiteCurrencies(country, [page.text for page in pages])
    # A translation repeats the same tours, so only the first language that has any is used.
    for version in by_language(pages):
        sightings = [seen for page in version for seen in _read(Reading(page, currencies), home)]
        if tours := merge(sightings):
            return tours[:MAX_TOURS]
    # A site that sells a single tour describes it on its home page.
    only = page_tour(Reading(home, currencies), home)
    return merge([only]) if only and only.price else []


def _read(reading: Reading, home: DocumentPage) -> list[Sighting]:
    page = reading.page
    marked = list(marked_up_tours(page, reading.currencies))
    own = None if page is home else page_tour(reading, home)
    is_marked_page = page is not home and _claim_page(marked, page)
    is_tour_page = is_marked_page or bool(own and own.sure and not own.name.is_plural)

    cards = find_cards(reading, is_tour_page)
    listed = [as_sighting(card, reading) for card in cards]
    if reading.mentions:
        listed += table_tours(reading)
        explained = {mention.price for card in cards if card.sure for mention in card.mentions}
        listed += tagged_tours(reading, explained | {row.price for row in listed if row.price})
    if own is None:
        return marked + listed

    others = [seen for seen in listed if seen.name.key != own.name.key]
    sure = [seen for seen in others if seen.sure]
    offers = {seen.name.key for seen in sure if seen.price and seen.name.strength and not seen.link}
    if len(offers) > 1 or (sure and not is_tour_page):  # a list of tours, or one with variants
        own.price = None
        keep_own = is_tour_page and own.name.strength >= 2
        return marked + others + ([own] if keep_own else [])
    # What else has a price here is this tour's booking box, or leads to another tour.
    if own.price is None and len(boxes := {x.price for x in listed if x.price and not x.link}) == 1:
        own.price = boxes.pop()
    return [*marked, *(seen for seen in others if seen.link), own]


def _claim_page(marked: list[Sighting], page: DocumentPage) -> bool:
    """Whether the markup describes just one tour, which then has this page for its own."""
    here = [seen for seen in marked if not seen.link or page_key(seen.link) == page_key(page.url)]
    if not 0 < len(here) <= 2 or len({seen.price for seen in here if seen.price}) > 1:
        return False
    for seen in here:
        seen.link = page.url
    return True
