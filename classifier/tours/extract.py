"""A crawled site in, its tours out."""

from collections import defaultdict
from itertools import chain

from classifier.documents import Document, DocumentPage
from classifier.tags import FoundTour
from classifier.tours.cards import as_sighting, find_cards
from classifier.tours.currencies import SiteCurrencies
from classifier.tours.durations import DAY
from classifier.tours.merging import merge
from classifier.tours.money import PageMoney
from classifier.tours.names import Name
from classifier.tours.options import option_tours
from classifier.tours.page_choice import by_language, worth_reading
from classifier.tours.price_lines import line_tours
from classifier.tours.reading import Reading
from classifier.tours.sightings import Sighting, Source, page_key
from classifier.tours.skimming import Skimmer
from classifier.tours.structured import marked_up_tours
from classifier.tours.tables import table_tours
from classifier.tours.tour_pages import completed, page_tour
from classifier.tours.words import read_kinds

MAX_TOURS = 200
_FEW = 3
_NEAR = 400  # characters from a name to its price


def extract_tours(document: Document, country: str | None) -> list[FoundTour]:
    """`country` is the site's main one (ISO 3166-1 alpha-2); it settles "$" and "kr"."""
    pages, side_pages = worth_reading(document.pages)
    if not pages:
        return []
    currencies = SiteCurrencies(country, [page.text for page in pages])
    home = Reading(pages[0], PageMoney(pages[0].text, currencies))
    tours: list[FoundTour] = []
    best: list[Sighting] = []
    # Translations repeat the same tours, so another language is read only if the first has few.
    for version in by_language(pages):
        sightings = _read_pages(version, home)
        if len(found := merge(sightings)) > len(tours):
            tours, best = found, sightings
        if len(tours) >= _FEW:
            break
    if not any(tour.price for tour in tours) and (aside := _priced_aside(side_pages, home)):
        tours = merge(best + aside)
    # A site that sells a single tour describes it on its home page.
    if not tours and (only := page_tour(home, home.page)) and only.price and only.name.strength:
        only.sure = True
        return merge([only])
    return tours[:MAX_TOURS]


def _read_pages(pages: list[DocumentPage], home: Reading) -> list[Sighting]:
    skimmer = Skimmer(home.page)
    sightings: list[Sighting] = []
    for page in pages:
        money = home.money if page is home.page else PageMoney(page.text, home.money.currencies)
        if page is home.page:
            found = _read(home, page)
        elif card := skimmer.known_tour(page, money):
            found = [completed(card, page, money, home.page)]
        elif skimmer.is_worth_parsing(page, money):
            found = _read(Reading(page, money), home.page)
        else:
            continue
        skimmer.note(found)
        sightings += found
    # A form's list mostly repeats the tours under shorter names, so only new prices count.
    prices = {seen.price for seen in sightings if seen.sure}
    options = (seen for page in pages for seen in option_tours(page, home.money.currencies))
    return sightings + [seen for seen in options if seen.price not in prices]


def _priced_aside(pages: list[DocumentPage], home: Reading) -> list[Sighting]:
    """A small site may give its only prices on its contact or rental page."""
    found: list[Sighting] = []
    for page in pages:
        found += option_tours(page, home.money.currencies)
        money = PageMoney(page.text, home.money.currencies)
        if any(
            "tour" in read_kinds(page.text[max(0, x.start - _NEAR) : x.end])
            for x in money.mentions[:20]
        ):
            seen = _read(Reading(page, money), home.page)
            found += [x for x in seen if x.price and x.name.says_tour and "tour" in x.name.kinds]
    return found


def _read(reading: Reading, home: DocumentPage) -> list[Sighting]:
    page = reading.page
    marked = list(marked_up_tours(page, reading.money.currencies))
    own = None if page is home or len(marked) > 3 else page_tour(reading, home)
    is_marked_page = page is not home and _claim_page(marked, page)
    if own and _is_whole_page(own, reading):
        return [*marked, own]
    is_tour_page = is_marked_page or bool(own and own.sure and not own.name.is_plural)

    cards = find_cards(reading, is_tour_page)
    rows = list(table_tours(reading, is_tour_page))
    if not is_marked_page:
        settled = [card for card in cards if card.sure and (is_tour_page or not card.may_head_list)]
        explained = {node.mem_id for card in settled for node in card.heading.block}
        prices = {card.price for card in settled} | {row.price for row in rows}
        rows += line_tours(reading, explained, prices, is_tour_page)
    listed = _cards_or_rows([as_sighting(card, reading) for card in cards], rows)
    return marked + (_with_own_tour(own, listed, is_tour_page) if own else listed)


def _cards_or_rows(cards: list[Sighting], rows: list[Sighting]) -> list[Sighting]:
    """A heading over a price list is either the list's title, or a tour with its fares."""
    under: dict[Name | None, list[Sighting]] = defaultdict(list)
    for row in rows:
        under[row.section].append(row)
    kept = []
    for card in cards:
        entries = under[card.name] if card.sure else []
        named = [x for x in entries if x.summary or x.link or "tour" in x.name.kinds]
        is_title = card.name.is_plural or not ("tour" in card.name.kinds or card.is_boxed)
        if len(named) < 2 and not (is_title and len(entries) > 1):
            kept.append(card)
            entries[:] = [x for x in entries if x.name.says_tour and x.price != card.price]
    return kept + list(chain.from_iterable(under.values()))


def _is_whole_page(own: Sighting, reading: Reading) -> bool:
    """Whether the rest of the page can only be the tour's days, lodgings and fares."""
    if not own.sure or "tours" in own.name.kinds:
        return False
    if own.price and (own.name.minutes or 0) > DAY:
        return True
    prices = [mention.price for mention in reading.money.mentions]
    return own.name.says_tour and prices in ([], [own.price])


def _with_own_tour(own: Sighting, listed: list[Sighting], is_tour_page: bool) -> list[Sighting]:
    """Decide whether the page is about one tour, a tour with variants, or a list of tours."""
    others = [seen for seen in listed if seen.name.key != own.name.key]
    sure = [seen for seen in others if seen.sure]
    if sure and not is_tour_page:
        return others
    # A list of tours may be named like a tour, and its first price is then not its own.
    linked = [seen.price for seen in sure if seen.price and seen.link]
    if (
        len(linked) > 1
        and own.price == linked[0]
        and len(linked) == len(sure)
        and not own.name.minutes
    ):
        own.price, own.sure = None, False
    offers = [seen for seen in sure if seen.price and not seen.link]
    named = [x for x in offers if x.name.strength or x.minutes or x.source == Source.CARD]
    if len({x.name.key for x in named}) > (1 if len({x.price for x in named}) > 1 else 2):
        if own.name.strength < 2:
            return others
        # Under its own price stands either one of its variants, or just another of its headings.
        same = [x for x in named if x.price == own.price]
        if len(same) == 1 and not same[0].is_boxed and same[0].source == Source.CARD:
            return [*(seen for seen in others if seen is not same[0]), own]
        own.price = None if same else own.price
        return [*others, own]
    # What else has a price here is this tour's booking box, or leads to another tour.
    boxes = [seen for seen in listed if seen.price and not seen.link]
    if len({box.price for box in boxes}) == 1:
        own.price = own.price or boxes[0].price
        own.sure |= boxes[0].sure
        if (
            len(boxes) == 1
            and boxes[0].price == own.price
            and own.name.strength < 2
            and boxes[0].name.says_tour
        ):
            own.name = max(own.name, boxes[0].name, key=lambda name: name.strength)
    return [*(seen for seen in others if seen.link), own]


def _claim_page(marked: list[Sighting], page: DocumentPage) -> bool:
    """Whether the markup describes just one tour, which then has this page for its own."""
    here = [seen for seen in marked if not seen.link or page_key(seen.link) == page_key(page.url)]
    prices = {seen.price for seen in here if seen.price}
    if len(here) != 1 and (len(here) != 2 or len(prices) != 1):
        return False
    for seen in here:
        seen.link = page.url
    return True
