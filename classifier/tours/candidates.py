"""Every short text of a page that might name a tour, with the card that it stands on."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from operator import attrgetter
from typing import Literal, NamedTuple
from zlib import crc32

from classifier.layout import Element
from classifier.tours.fields.markup import MarkedTour
from classifier.tours.likeness import address_words, grouped, overlap, words_of
from classifier.tours.names import CUT, MAX_NAME, tidy
from classifier.tours.outline import PLAIN, Outline
from classifier.tours.sighting import Span
from classifier.tours.words import width
from travelsite.core.text import title_parts

MOST_CANDIDATES = 4000  # of a page
_LONGEST_CLIMB = 14  # elements from a name up to its card
_LONGEST_PLAIN = 110  # characters of a text that is neither a heading nor stressed
_SMALL_BOX = 700  # characters
_MOST_LINKS = 8  # on a card; one with more has none of its own
_ROW_OF_LINKS = 3  # a line with this many is a menu, and only they are names
_STRESSED = frozenset({"a", "b", "strong"})
_LEAD_IN = re.compile(r": | [–—|-] |：| ?[(（]")
_BETWEEN_OFFERS = re.compile(r" ?[|;·•] ")

# A line; part of one, by its tags; a line's words up to a colon or dash; a heading of several lines
Form = Literal["line", "piece", "lead-in", "lines", "title", "markup"]


class Area(NamedTuple):
    start: int  # in the page's text
    end: int
    first: int  # among its elements
    last: int

    @classmethod
    def of(cls, element: Element) -> "Area":
        return cls(element.start, element.end, element.index, element.last)


NOWHERE = Area(0, 0, 0, -1)


@dataclass(slots=True, eq=False)
class Candidate:
    name: str
    form: Form
    span: Span = Span(0, 0)  # noqa: RUF009  (a tuple)
    element: int = 0
    rank: int = PLAIN
    design: int = 0  # equal for the texts of a site that are laid out alike
    is_option: bool = False  # in a drop-down list
    peers: int = 1  # of its design on its page
    card: Area = NOWHERE  # the most that holds none of its peers
    box: Area = NOWHERE  # the nearest element around it that has siblings of its kind
    link: str = ""  # to another page of the site
    picture: str = ""
    list_title: "Candidate | None" = None
    list_start: int = 0  # of the first card of the unbroken run that its own is in
    markup: MarkedTour | None = None
    fingerprint: int = 0  # equal for its copies on other pages, as in a menu
    price: float = 0  # the first on its card: good enough to compare two cards by
    minutes: int = 0  # likewise


def find_candidates(
    outline: Outline, amounts: Sequence[Span], marked: Sequence[MarkedTour]
) -> list[Candidate]:
    """Those of the text in its order, then those of the title and the markup."""
    found: dict[tuple[int, str], Candidate] = {}
    for span, element, form in islice(_texts(outline, amounts), 2 * MOST_CANDIDATES):
        if name := tidy(_without_amounts(outline.layout.text, span, amounts)):
            line = outline.layout.line_at(span.start)[0]
            look = f"{outline.kinds[element.index][1]} {form} {_opens(span, element, amounts)}"
            design = crc32(look.encode(), outline.paths[element.index])
            candidate = Candidate(name, form, span, element.index, outline.rank(element), design)
            candidate.is_option = element.tag == "option"
            found.setdefault((line, name), candidate)
    listed = sorted(found.values(), key=lambda x: (x.span.start, -x.span.end))[:MOST_CANDIDATES]
    _split_designs(listed, outline, amounts)
    _set_cards(listed, outline)
    _set_list_titles(listed)
    return [*listed, *_unseen(outline, marked)]


def _opens(span: Span, element: Element, amounts: Sequence[Span]) -> bool:
    """Whether it is the first text of its element, or like that one has a price after it."""
    return span.start == element.start or bool(_within(amounts, span))


def _texts(outline: Outline, amounts: Sequence[Span]) -> Iterator[tuple[Span, Element, Form]]:
    layout, text = outline.layout, outline.layout.text
    pieces: dict[int, list[Element]] = defaultdict(list)  # by the start of their line
    for element in layout.elements:
        if 1 < element.end - element.start <= MAX_NAME:
            start, end = layout.line_at(element.start)
            if element.end > end:
                if outline.headings[element.index] is element:
                    yield Span(element.start, element.end), element, "lines"
            elif element.end - element.start < end - start:
                pieces[start].append(element)
    for start, after in pairwise(layout.line_starts):
        end, owner = after - 1, layout.element_at(start)
        while owner.end < end and owner.parent:
            owner = owner.parent
        end = next((x.start for x in pieces.get(start, ()) if _is_aside(x, start, outline)), end)
        is_short = end - start <= MAX_NAME
        prices = len(_within(amounts, Span(start, end)))
        is_marked = prices or outline.headings[owner.index] or outline.anchors[owner.index]
        is_one = is_short and sum(x.tag == "a" for x in pieces.get(start, ())) < _ROW_OF_LINKS
        if is_one and (is_marked or width(text[start:end]) <= _LONGEST_PLAIN):
            yield Span(start, end), owner, "line"
        inner = [
            x
            for x in pieces.get(start, ())
            if x.start < end and (is_short or x.tag in _STRESSED or x.start == start)
        ]
        yield from ((Span(x.start, x.end), x, "piece") for x in inner)
        if inner and is_marked and is_short and inner[0].start > start:
            yield Span(start, inner[0].start), owner, "lead-in"
        if divider := _LEAD_IN.search(text, start, min(end, start + 70)):
            yield Span(start, divider.start()), owner, "lead-in"
        if prices > 1 and is_short:
            for divider in _BETWEEN_OFFERS.finditer(text, start, end):
                yield Span(divider.end(), end), owner, "line"


def _is_aside(piece: Element, line: int, outline: Outline) -> bool:
    """Whether the line's own words end before it, since it is hidden or in another language."""
    first = outline.layout.element_at(line)
    language, own = outline.languages.get(piece.index), outline.languages.get(first.index)
    is_translation = bool(language and own and language != own)
    return piece.start > line and (is_translation or (piece.is_hidden and not first.is_hidden))


def _without_amounts(text: str, span: Span, amounts: Sequence[Span]) -> str:
    start, parts = span.start, []
    for amount in _within(amounts, span):
        parts.append(text[start : amount.start])
        start = amount.end
    return CUT.join([*parts, text[start : span.end]]).replace("\n", " ").strip()


def _split_designs(candidates: list[Candidate], outline: Outline, amounts: Sequence[Span]) -> None:
    """Where each small box has several lines of one design, the first ones get their own."""
    for peers in grouped(candidates, attrgetter("design")).values():
        boxes = grouped(peers, lambda x: outline.boxes[x.element])
        if len(boxes) in (1, len(peers)) or outline.layout.elements[peers[0].element].tag == "li":
            continue
        if all(
            box and box.end - box.start < _SMALL_BOX and len(_within(amounts, box)) < 2
            for box in boxes
        ):
            for inside in boxes.values():
                for n, x in enumerate(inside):
                    x.design += n


def _within(amounts: Sequence[Span], area: Span | Element) -> Sequence[Span]:
    return amounts[bisect_left(amounts, (area.start,)) : bisect_left(amounts, (area.end,))]


def _set_cards(candidates: list[Candidate], outline: Outline) -> None:
    layout = outline.layout
    headings = [x for x in candidates if x.rank < PLAIN and x.form == "line"]
    above = {rank: [x for x in headings if x.rank <= rank] for rank in range(PLAIN + 1)}
    for peers in grouped(candidates, attrgetter("design")).values():
        for n, x in enumerate(peers):
            x.peers = len(peers)
            if len(peers) > 1:
                before, after = peers[n - 1] if n else None, next(iter(peers[n + 1 : n + 2]), None)
                closer = _around(x, above[x.rank - 1], outline)[1]
            else:
                before, after = _around(x, above[x.rank], outline)
                closer = after
            x.card = _card(x, before, after, closer, outline)
            follows = n and layout.text.count("\n", peers[n - 1].card.end, x.card.start) < 2
            x.list_start = peers[n - 1].list_start if follows else x.card.start
            box = outline.boxes[x.element]
            x.box = Area.of(box) if box else NOWHERE


def _around(
    x: Candidate, headings: list[Candidate], outline: Outline
) -> tuple[Candidate | None, Candidate | None]:
    """The headings before and after it."""
    own = outline.headings[x.element] or x.span
    low = bisect_left(headings, own.start, key=_start)
    high = bisect_left(headings, own.end, low, key=_start)
    return headings[low - 1] if low else None, headings[high] if high < len(headings) else None


def _start(candidate: Candidate) -> int:
    return candidate.span.start


def _card(
    x: Candidate,
    before: Candidate | None,
    after: Candidate | None,
    closer: Candidate | None,
    outline: Outline,
) -> Area:
    """The largest element without the rivals `before` and `after` it, or else the run up to one."""
    layout = outline.layout
    element = layout.elements[x.element]
    opener = outline.anchors[x.element] or element
    pane = outline.panes.get(opener.index) or outline.panes.get(x.element)
    if pane and pane.start >= x.span.end and pane.end > pane.start:
        return Area.of(pane)
    floor = before.span.start if before else -1
    ceiling = after.span.start if after else len(layout.text) + 1
    card, around = None, element
    for around in islice(element.lineage(), _LONGEST_CLIMB):
        if around.start <= floor or around.end > ceiling:
            break
        card = around
    line_start, line_end = layout.line_at(x.span.end - 1)
    if card and (
        card.end > line_end + 2 or card.start < line_start or card.tag in ("li", "option")
    ):
        return Area.of(card)
    end, last = around.end, around.last
    for rival in (after, closer):
        if rival and x.span.end <= rival.span.start < end:
            end, last = rival.span.start, rival.element - 1
    return Area(x.span.start, max(end, x.span.end), card.index if card else x.element, last)


def _set_list_titles(candidates: list[Candidate]) -> None:
    """The nearest heading above that is larger, and not on its card."""
    open_headings: list[Candidate] = []
    for x in candidates:
        larger = (y for y in reversed(open_headings) if y.rank < x.rank)
        x.list_title = next(larger, None)
        if x.rank < PLAIN and x.form in ("line", "lines"):
            open_headings = [*(y for y in open_headings if y.rank < x.rank), x]


def set_link_and_picture(x: Candidate, outline: Outline) -> None:
    """Its own link, or else the one on its card that is most like its name."""
    if x.form in ("title", "markup"):
        return
    x.picture = outline.picture_in(x.card.first, x.card.last)
    anchor = outline.anchors[x.element]
    if anchor and anchor.index in outline.links:
        x.link = outline.links[anchor.index].url
        return
    links = outline.links_in(x.card.first, x.card.last, _MOST_LINKS + 1)
    if len(links) <= _MOST_LINKS and (urls := [link.url for link in links if link.url]):
        words = words_of(x.name)
        x.link = max(urls, key=lambda url: (overlap(words, address_words(url)), urls.count(url)))


def _unseen(outline: Outline, marked: Sequence[MarkedTour]) -> Iterator[Candidate]:
    page, layout = outline.page, outline.layout
    whole = Area(0, len(layout.text), 0, len(layout.elements) - 1)
    for n, part in enumerate(title_parts(page.title[: 2 * MAX_NAME])[:3]):
        if name := tidy(part):
            yield Candidate(name, "title", design=n, card=whole, peers=n + 1)
    for tour in marked[:MOST_CANDIDATES]:
        if name := tidy(tour.name[: 2 * MAX_NAME]):
            yield Candidate(
                name,
                "markup",
                design=crc32(" ".join(sorted(tour.types)).encode()),
                peers=len(marked),
                link=outline.inner_address(tour.url),
                markup=tour,
            )
