"""What a whole page is about: its main heading, its body, and features of both."""

from collections.abc import Sequence
from itertools import islice

from classifier.documents import Document
from classifier.line_models import SENSES
from classifier.tours.candidates import Area, Candidate
from classifier.tours.fields.values import PageValues
from classifier.tours.likeness import address_words, overlap, page_key, words_of
from classifier.tours.outline import Outline
from classifier.tours.pages import language_of
from classifier.tours.sighting import Span
from classifier.tours.styles import styles
from classifier.tours.tally import Tally, sense_columns
from crawler.urls.normalize import path_within
from crawler.urls.page_kind import PageKind
from travelsite.core.text import title_parts

FURNITURE = styles("menu", "footer")
_PAGE_KINDS = (PageKind.TOUR, PageKind.OFFER, PageKind.ABOUT, PageKind.SIDE)
_ABOVE_HEADING = 120  # characters


def main_heading(candidates: Sequence[Candidate], outline: Outline) -> Candidate | None:
    """The large heading that is most like the page's title and address."""
    page = outline.page
    title, address = (
        words_of(next(iter(title_parts(page.title[:300])), "")),
        address_words(page.url),
    )

    def fitness(x: Candidate) -> float:
        likeness = overlap(words_of(x.name), title) + overlap(words_of(x.name), address)
        is_furniture = bool(outline.zones[x.element] & (FURNITURE | styles("brand", "sidebar")))
        lateness = x.span.start / len(outline.layout.text)
        is_linked = bool(outline.anchors[x.element])
        return likeness + 0.7 * (x.rank == 1) - 0.1 * x.rank - lateness - is_furniture - is_linked

    headings = (x for x in candidates if x.rank <= 4 and x.form in ("line", "lines"))
    return max(headings, key=fitness, default=None)


def body_of(outline: Outline, main: Candidate | None) -> Span:
    start, elements = main.span.start if main else 0, outline.layout.elements
    for around in islice(elements[main.element].lineage(), 5) if main else ():
        if main and main.span.start - around.start <= _ABOVE_HEADING and around.tag != "body":
            start = min(start, around.start)  # facts may stand above the heading
    footers = (x.start for x in elements if x.tag == "footer" and x.depth <= 4 and x.start > start)
    return Span(start, max(footers, default=len(outline.layout.text)))


def page_facts(
    outline: Outline,
    document: Document,
    values: PageValues,
    tally: Tally,
    main: Candidate | None,
    body: Span,
) -> dict[str, float]:
    page, elements = outline.page, outline.layout.elements
    first, last = (outline.layout.element_at(x).index for x in (body.start, body.end))
    inside = tally.within("body", [Area(*body, first, last)])
    kind, path = document.kind_of(page), path_within(document.pages[0].url, page.url)
    title = next(iter(title_parts(page.title[:300])), "")
    topics = [x for x in (title, main and main.name, page_key(f"http://site/{path}")) if x]
    senses = SENSES.chances(topics or [""])
    inside |= sense_columns("topic.", senses.mean(axis=0, keepdims=True))
    inside |= sense_columns("address.", senses[-1:] * (page is not document.pages[0]))
    home_language = language_of(document.pages[0])
    types = {str(x["@type"]) for x in page.structured}
    return {
        **{name: float(column[0]) for name, column in inside.items()},
        **{f"is_{x.name.lower()}": kind is x for x in _PAGE_KINDS},
        "is_home": page is document.pages[0],
        "steps": page_key(f"http://site/{path}").count("/"),
        "is_translated": language_of(page) != home_language,
        "has_query": "?" in page.url,
        "address_words": len(address_words(page.url)),
        "prices": len({x.value for x in values.amounts if body.start <= x.start < body.end}),
        "marked": len(values.marked),
        "marked_trips": sum(x.is_trip for x in values.marked),
        "marked_article": any("Article" in x or "Posting" in x for x in types),
        "marked_list": any("ItemList" in x or "Collection" in x for x in types),
        "dates": sum(x.tag == "time" for x in elements),
        "forms": sum(x.tag == "form" for x in elements[first:last]),
    }
