"""The tour that a curator points to on a page, with its fields filled in."""

import re
from dataclasses import replace
from itertools import islice, takewhile

from classifier.documents import Document, DocumentPage
from classifier.layout import Element, Layout
from classifier.tags import FoundTour
from classifier.tours.fields.fill import fill_fields
from classifier.tours.fields.surroundings import DEEPEST, HEADINGS
from classifier.tours.fields.values import SiteValues
from classifier.tours.sighting import Sighting, Span
from travelsite.core.text import one_line, title_parts

_LONGEST_NAME = 200
_MOST_PLACES = 20  # where the name stands on the page


def tour_on_page(
    document: Document, page: DocumentPage, name: str, country: str | None
) -> FoundTour:
    """Without a name, the tour that the whole page is about."""
    layout = page.layout
    main = next((x for x in layout.elements if x.tag == "h1" and x.end > x.start), None)
    own_name = layout.text_of(main.node) if main else next(iter(title_parts(page.title)), "")
    tour = FoundTour(one_line(name or own_name)[:_LONGEST_NAME], page.url, page=page.url)
    whole = Span(0, len(layout.text))
    seen = Sighting(page, tour.name, "title", Span(0, 0), whole, None, "", True, 1.0)
    pattern = re.compile(r"\s".join(map(re.escape, tour.name.split())) or "(?!)", re.IGNORECASE)
    places = [Span(*x.span()) for x in islice(pattern.finditer(layout.text), _MOST_PLACES)]
    if places:
        span = min(places, key=lambda x: _rank(layout, x))
        element = layout.element_at(span.start)
        is_own = not name or bool(main and main.holds(element))
        card = Span(span.start, whole.end) if is_own else _card(layout, element, span)
        seen = replace(
            seen,
            source="text",
            name_span=span,
            card=card,
            element=element.index,
            is_own_page=is_own,
        )
    elif name and not pattern.search(page.title):
        return tour
    values = SiteValues(document, country)
    sightings = [seen]
    if any(tour.name in marked.name for marked in values.of(page).marked):
        sightings.append(replace(seen, source="markup"))
    fill_fields([(tour, sightings)], values)
    return tour


def _rank(layout: Layout, span: Span) -> tuple[str, bool, int]:
    """The largest heading comes first, then a line outside the menu that holds little else."""
    tags = [x.tag for x in islice(layout.element_at(span.start).lineage(), DEEPEST)]
    start, end = layout.line_at(span.start)
    return min(HEADINGS.intersection(tags), default="z"), "nav" in tags, end - start


def _card(layout: Layout, named: Element, name: Span) -> Span:
    """The largest box with no other name set like this one, or else the text up to the next."""
    alike = [
        x
        for x in layout.elements
        if (x.tag, x.depth, x.classes) == (named.tag, named.depth, named.classes) and x is not named
    ]
    around = list(islice(named.lineage(), DEEPEST))
    if row := next((x for x in around[:4] if x.tag in ("tr", "li", "option")), None):
        return Span(row.start, row.end)
    *_, box = named, *takewhile(lambda x: not any(map(x.holds, alike)), around)
    end = next((x.start for x in alike if x.start >= name.end), len(layout.text))
    is_box = box.end > name.end and (alike or box.depth)
    return Span(box.start, box.end) if is_box else Span(name.start, end)
