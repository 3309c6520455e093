"""Choose each tour's summary, picture and details among what its sightings offer."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

from classifier.prose import shortened
from classifier.tags import Evidence, FoundTour, Support
from classifier.tours.fields.excerpt import Excerpt
from classifier.tours.likeness import page_key

MAX_SUMMARY = 400

# These fields are chosen by rule, so a confidence is the share that was right in a sample.
_CONFIDENCE = 0.9
_SECTIONS = ("description", "itinerary", "inclusions", "meeting_point", "group_size")


def fill_details(
    tours: Sequence[FoundTour], excerpts: Sequence[list[Excerpt]], home_url: str
) -> None:
    # What several tours share is the firm's own blurb or picture.
    sharers = Counter(
        value
        for found in excerpts
        for value in {y for x in found for y in (*x.summaries, *x.pictures, x.details.description)}
    )
    no_forms = {page_key(url) for url in (home_url, *(tour.url for tour in tours))}
    for tour, found in zip(tours, excerpts, strict=True):
        cards_first = sorted(found, key=lambda x: (x.seen.is_own_page, -x.seen.score))
        page_first = sorted(cards_first, key=lambda x: not x.seen.is_own_page)
        _fill_card(tour, cards_first, sharers)
        _fill_sections(tour, page_first, sharers)
        _fill_booking(tour, page_first, no_forms)


def _fill_card(tour: FoundTour, excerpts: list[Excerpt], sharers: Counter[str]) -> None:
    for excerpt in excerpts:
        text = next((x for x in excerpt.summaries if sharers[x] == 1), "")
        if text and not tour.summary:
            tour.summary = shortened(text.partition("\n")[0], MAX_SUMMARY)
            tour.support["summary"] = _support(excerpt, tour.summary)
        url = next(
            (x for x in excerpt.pictures if sharers[x] == 1 or not excerpt.seen.is_own_page), ""
        )
        if url and not tour.picture:
            tour.picture, tour.support["picture"] = url, _support(excerpt, url)


def _fill_sections(tour: FoundTour, excerpts: list[Excerpt], sharers: Counter[str]) -> None:
    for name, excerpt in product(_SECTIONS, excerpts):
        value = getattr(excerpt.details, name)
        if value and name not in tour.support and (name != "description" or sharers[value] == 1):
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
