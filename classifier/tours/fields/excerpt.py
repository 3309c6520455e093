"""What one sighting of a tour offers for its summary, picture and details."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile

from classifier.documents import DocumentPage
from classifier.layout import Element
from classifier.prose import is_prose
from classifier.tags import TourDetails
from classifier.tours.fields.booking import Booking, bookings_among, is_link
from classifier.tours.fields.cues import cues_in
from classifier.tours.fields.itinerary import Step, first_run
from classifier.tours.fields.markup import MarkedTour, address
from classifier.tours.fields.mentions import Claim
from classifier.tours.fields.sections import (
    Line,
    description_in,
    group_size,
    is_paragraph,
    lines_between,
    read_sections,
)
from classifier.tours.fields.surroundings import DEEPEST, Surroundings
from classifier.tours.sighting import Sighting

_MOST_PICTURES = 4
_MOST_RIVALS = 50
_MOST_ELEMENTS = 3000
_SMALLEST_PHOTO = 100  # pixels
_PICTURE_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-bg", "src")
_BACKGROUND = re.compile(r"""url\(\s*['"]?([^'")]+)""")
_NO_PHOTO = re.compile(
    r"logo|icon|\.svg|\.gif|flag|avatar|badge|placeholder|whatsapp|tripadvisor|stars?\.|spinner|[{}]",
    re.IGNORECASE,
)
_NOT_ABOUT_IT = frozenset({"aside", "related"})


@dataclass(slots=True)
class Excerpt:
    """Summaries and pictures come best first."""

    seen: Sighting
    summaries: list[str] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)
    bookings: list[Booking] = field(default_factory=list)
    days: list[Step] = field(default_factory=list)
    details: TourDetails = field(default_factory=TourDetails)
    size_quote: str = ""


def read_excerpt(
    around: Surroundings,
    claim: Claim,
    claims: Sequence[Claim],
    steps: list[Step],
    marked: MarkedTour | None,
) -> Excerpt:
    """`claims` and `steps` are all those of the page, in its order."""
    seen, layout, page = claim.seen, around.layout, claim.seen.page
    if seen.source == "markup":
        summaries = [marked.description] if marked and is_prose(marked.description) else []
        return Excerpt(seen, summaries, [marked.picture] if marked and marked.picture else [])
    start, end = seen.card.start, min(seen.card.end, around.own_end(seen.name_span.start))
    first = bisect_left(claims, start, key=lambda x: x.seen.card.start)
    inside = takewhile(lambda x: x.seen.card.start < end, claims[first : first + _MOST_RIVALS])
    rivals = (x for x in inside if x.tour != claim.tour and x.strength > 0.5)
    others = [x.seen.card for x in rivals if x.size < claim.size]

    def is_own(element: Element) -> bool:
        is_others = any(card.start <= element.start < card.end for card in others)
        return not is_others and not (seen.is_own_page and around.is_in_frame(element))

    lines = lines_between(layout, max(start, seen.name_span.start), end)
    lines = [line for line in lines if is_own(line.element)]
    days = first_run(steps[bisect_left(steps, (start,)) : bisect_left(steps, (end,))])
    opening, details = _opening(lines, days), read_sections(lines, days, layout)
    details.group_size, size_quote = group_size(lines)
    elements = _elements(around, seen, end)
    links = (x for x in elements if is_link(x) and is_own(x))
    shown = (url for x in elements if _may_show(x) and (url := _picture(x, page.url)) and is_own(x))
    summaries = list(islice(filter(is_paragraph, (line.text for line in opening)), 2))
    pictures = list(islice(shown, _MOST_PICTURES if seen.is_own_page else 1))
    if seen.is_own_page:
        summaries[:0] = filter(is_paragraph, [page.description, details.description])
        pictures[:0] = _previews(page)
        details.description = details.description or description_in(opening)
    return Excerpt(
        seen,
        summaries,
        pictures,
        bookings_among(links, around, page.url),
        days,
        details,
        size_quote,
    )


def _previews(page: DocumentPage) -> list[str]:
    preview = (page.tree.head or page.tree).css_first('meta[property="og:image"]')
    url = address(page.url, preview.attrs.get("content")) if preview else ""
    return [url] if url and not _NO_PHOTO.search(url) else []


def _opening(lines: list[Line], days: list[Step]) -> list[Line]:
    """The lines before the itinerary, the reviews or the first heading that follows prose."""
    opening: list[Line] = []
    size = 0
    for line in takewhile(lambda x: not days or x.start < days[0].start, lines):
        is_other = line.is_heading and opening and cues_in(line.text[:80]) & _NOT_ABOUT_IT
        if is_other or (line.is_heading and size > 200):
            break
        opening.append(line)
        size += len(line.text) if len(line.text) > 80 else 0
    return opening


def _elements(around: Surroundings, seen: Sighting, end: int) -> list[Element]:
    """Those of a card. A picture has no text, so only the card's box shows whose it is."""
    layout, start = around.layout, seen.card.start
    named = layout.elements[seen.element or 0]
    boxes = takewhile(lambda x: start <= x.start and x.end <= end, islice(named.lineage(), DEEPEST))
    box = next(reversed(list(boxes)), None)
    if box and (box.start, box.end) == (start, end):
        return [box, *layout.inside(box)[:_MOST_ELEMENTS]]
    first = bisect_left(layout.elements, start, key=lambda element: element.start)
    following = layout.elements[first : first + _MOST_ELEMENTS]
    return list(takewhile(lambda element: element.start < end, following))


def _may_show(element: Element) -> bool:
    return element.tag == "img" or "style" in element.attributes or "data-bg" in element.attributes


def _picture(element: Element, base: str) -> str:
    """The address of an image or a background, if it is a photograph."""
    attributes = element.attributes
    if element.tag == "img":
        sources = (attributes.get(name) or "" for name in _PICTURE_SOURCES)
        source = next((x for x in sources if x and not x.startswith("data:")), "")
        source = source or (attributes.get("srcset") or "").partition(" ")[0]
        width = (attributes.get("width") or "")[:5]
        if width.isdecimal() and int(width) < _SMALLEST_PHOTO:
            return ""
    else:
        background = _BACKGROUND.search(attributes.get("style") or "")
        source = background[1] if background else attributes.get("data-bg") or ""
    return (
        ""
        if not source or _NO_PHOTO.search(f"{source} {element.classes}")
        else address(base, source)
    )
