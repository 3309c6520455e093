"""Choose each tour's summary, picture and details among what its sightings offer."""

from collections import Counter
from collections.abc import Sequence

from classifier.prose import shortened
from classifier.tags import Evidence, FoundTour, Support
from classifier.tours.fields.excerpt import Excerpt
from classifier.tours.likeness import page_key

MAX_SUMMARY = 400

# These fields are chosen by rule, so a confidence is the share that was right in a sample.
_CONFIDENCE = 0.9
_SECTIONS = ("description", "itinerary", "inclusions", "meeting_point", "group_size")


def fill_details(tours: Sequence[FoundTour], excerpts: Sequence[list[Excerpt]]) -> None:
    # What several tours share is the firm's own blurb or picture.
    sharers = Counter(
        value
        for found in excerpts
        for value in {y for x in found for y in (*x.summaries, *x.pictures, x.details.description)}
    )
    pages = {page_key(tour.url) for tour in tours}
    for tour, found in zip(tours, excerpts, strict=True):
        cards_first = sorted(
            found, key=lambda x: (x.seen.is_own_page, -x.seen.score, x.seen.page.url)
        )
        page_first = sorted(cards_first, key=lambda x: not x.seen.is_own_page)
        summaries = ((x, text) for x in cards_first for text in x.summaries if sharers[text] == 1)
        for excerpt, text in summaries:
            tour.summary = shortened(text.partition("\n")[0], MAX_SUMMARY)
            tour.support["summary"] = _support(excerpt, tour.summary)
            break
        pictures = [(x, url) for x in cards_first for url in x.pictures]
        for excerpt, url in pictures:
            if sharers[url] == 1 or not excerpt.seen.is_own_page:
                tour.picture, tour.support["picture"] = url, _support(excerpt, url)
                break
        for name in _SECTIONS:
            for excerpt in page_first:
                value = getattr(excerpt.details, name)
                if value and not (name == "description" and sharers[value] > 1):
                    setattr(tour.details, name, value)
                    tour.support[name] = _support(
                        excerpt, str(value[0] if isinstance(value, list) else value)
                    )
                    break
        bookings = [
            (x, y)
            for x in page_first
            for y in x.bookings
            if y.provider or page_key(y.url) not in pages
        ]
        for excerpt, booking in sorted(bookings, key=lambda x: not x[1].provider)[:1]:
            tour.details.booking_url, tour.details.booking_provider, label = booking
            tour.support["booking_url"] = _support(excerpt, label)


def _support(excerpt: Excerpt, quote: str) -> Support:
    return Support(_CONFIDENCE, Evidence(shortened(quote, 200), excerpt.seen.page.url))
