"""Choose each tour's summary, picture and details among what its sightings offer."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from classifier.prose import shortened
from classifier.tags import Evidence, FoundTour, Support
from classifier.tours.fields.amounts import find_amounts
from classifier.tours.fields.excerpt import Excerpt
from classifier.tours.likeness import page_key

MAX_SUMMARY = 400
IsOwn = Callable[[Excerpt, str], bool]

# These fields are chosen by rule, so a confidence is the share that was right in a sample.
_CONFIDENCE = 0.9
_SECTIONS = ("description", "itinerary", "inclusions", "meeting_point", "group_size")


def fill_details(
    tours: Sequence[FoundTour], excerpts: Sequence[list[Excerpt]], home_url: str
) -> None:
    # What several tours share is the firm's own blurb or picture. A page has the text of its cards.
    holders = defaultdict(list)
    for tour, found in zip(tours, excerpts, strict=True):
        for x in found if not tour.is_doubtful else ():
            for value in {*x.summaries, *x.pictures, x.details.description}:
                holders[value].append((tour, x.seen.is_own_page))

    def is_own(tour: FoundTour, excerpt: Excerpt, value: str) -> bool:
        others = (is_page for other, is_page in holders[value] if other is not tour)
        return all(is_page and not excerpt.seen.is_own_page for is_page in others)

    no_forms = {page_key(url) for url in (home_url, *(tour.url for tour in tours))}
    for tour, found in zip(tours, excerpts, strict=True):
        cards_first = sorted(found, key=lambda x: (x.seen.is_own_page, -x.seen.score))
        page_first = sorted(cards_first, key=lambda x: not x.seen.is_own_page)
        _fill_card(tour, cards_first, partial(is_own, tour))
        _fill_sections(tour, page_first, partial(is_own, tour))
        _fill_booking(tour, page_first, no_forms)


def _fill_card(tour: FoundTour, excerpts: list[Excerpt], is_own: IsOwn) -> None:
    for excerpt in excerpts:
        text = next(
            (x for x in excerpt.summaries if is_own(excerpt, x) and x not in excerpt.seen.name), ""
        )
        if text and not tour.summary:
            tour.summary = shortened(_without_tail(text.partition("\n")[0]), MAX_SUMMARY)
            tour.support["summary"] = _support(excerpt, tour.summary)
        url = next(
            (x for x in excerpt.pictures if is_own(excerpt, x) or not excerpt.seen.is_own_page), ""
        )
        if url and not tour.picture:
            tour.picture, tour.support["picture"] = url, _support(excerpt, url)


def _without_tail(text: str) -> str:
    """A card made of inline elements runs on: "... by boat. From $60 Explore tour"."""
    sentences, _, tail = text.rpartition(". ")
    return f"{sentences}." if sentences and tail[-1:].isalnum() and find_amounts(tail) else text


def _fill_sections(tour: FoundTour, excerpts: list[Excerpt], is_own: IsOwn) -> None:
    for name, excerpt in product(_SECTIONS, excerpts):
        value = getattr(excerpt.details, name)
        if value and name not in tour.support and (name != "description" or is_own(excerpt, value)):
            setattr(tour.details, name, value)
            quote = "; ".join(value) if isinstance(value, list) else value
            tour.support[name] = _support(
                excerpt, excerpt.size_quote if name == "group_size" else quote
            )


def _fill_booking(tour: FoundTour, excerpts: list[Excerpt], no_forms: set[str]) -> None:
    """A booking system's link comes before the operator's own form."""
    links = [
        (y, x)
        for x in excerpts
        for y in x.bookings
        if y.provider or page_key(y.url) not in no_forms
    ]
    if links:
        booking, excerpt = min(links, key=lambda link: not link[0].provider)
        tour.details.booking_url, tour.details.booking_provider = booking.url, booking.provider
        tour.support["booking_url"] = _support(excerpt, booking.label or booking.url)


def _support(excerpt: Excerpt, quote: str) -> Support:
    return Support(_CONFIDENCE, Evidence(shortened(quote, 200), excerpt.seen.page.url))
