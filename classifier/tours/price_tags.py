"""Tours with no heading, found from their prices: list items, plain boxes and lines of text."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from classifier.tours.durations import find_duration
from classifier.tours.names import Name, read_name
from classifier.tours.outline import ancestors_of, text_pieces
from classifier.tours.prices import Price, without_price
from classifier.tours.reading import Reading
from classifier.tours.sightings import PICTURES, Sighting, Source, first_picture, first_prose
from classifier.tours.words import kinds_in

_MAX_AMOUNTS = 30
_MAX_TAGS = 100
_MAX_CLIMB = 6
_MAX_BOX = 1200  # characters
_MAX_LABEL = 80
_LINES_BACK = 3
_DIGITS = re.compile(r"\d+(?:[.,]\d{3})*")
_NOT_BOXES = {"script", "style", "title", "table", "tbody", "tr"}


def tagged_tours(reading: Reading, explained: set[Price]) -> Iterator[Sighting]:
    """Look around each amount on the page that no card or table has `explained`."""
    text = reading.page.text
    amounts = dict.fromkeys(
        digits[0]
        for mention in reading.mentions
        if mention.price not in explained
        and (digits := _DIGITS.search(text, mention.start, mention.end))
    )
    if not amounts:
        return
    selector = ",".join(f':lexbor-contains("{x}")' for x in islice(amounts, _MAX_AMOUNTS))
    headings = {h.node.mem_id for h in reading.outline.headings if h.rank < 7}
    visited: set[int] = set()
    for tag in reading.page.tree.css(selector)[:_MAX_TAGS]:
        if tag.mem_id in visited or tag.tag in _NOT_BOXES:
            continue
        ancestors = ancestors_of(tag)
        if not reading.outline.is_aside(ancestors):
            boxes = list(ancestors.values())[:_MAX_CLIMB]
            yield from _around(boxes, reading, headings, visited)


def _around(
    boxes: list[LexborNode], reading: Reading, headings: set[int], visited: set[int]
) -> Iterator[Sighting]:
    """Climb from a price to a box like its neighbours, or else to a run of lines with a name."""
    lines: list[Sighting] = []
    for box in boxes:
        if box.mem_id in visited or box.tag in _NOT_BOXES:
            break
        visited.add(box.mem_id)
        pieces = text_pieces([box])
        text = "\n".join(pieces)
        if not reading.money_in(text):
            continue
        if len(text) <= _MAX_BOX and _is_repeated(box, reading):
            if any(node.mem_id in headings for node in box.css("h1,h2,h3,h4,h5,h6")):
                break  # a card, and already judged as one
            if found := _box_tour(box, pieces, reading):
                yield found
                return
        lines = lines or list(_line_tours(pieces, reading))
        if len(text) > _MAX_BOX:
            break
    yield from lines


def _is_repeated(box: LexborNode, reading: Reading) -> bool:
    for direction in ("next", "prev"):
        other = getattr(box, direction)
        for _ in range(4):  # past white space and comments
            if other is not None and not other.is_element_node:
                other = getattr(other, direction)
        if other and other.tag == box.tag and reading.money_in("\n".join(text_pieces([other]))):
            return True
    return False


def _label(piece: str, reading: Reading) -> Name | None:
    if len(piece) > 2 * _MAX_LABEL or piece[0].islower():
        return None
    name = read_name(without_price(piece, reading.currencies))
    is_label = name.is_fit and len(name.text) <= _MAX_LABEL
    return name if is_label and name.kinds.isdisjoint(("not_price", "duration_label")) else None


def _box_tour(box: LexborNode, pieces: list[str], reading: Reading) -> Sighting | None:
    names = [name for piece in pieces[:4] if (name := _label(piece, reading))]
    picture = first_picture(box.css(PICTURES)[:4], reading.base)
    minutes = find_duration(pieces)
    name = next((name for name in names if name.says_tour), None)
    if name is None and minutes and (picture or "book" in kinds_in(pieces[-1][:40])):
        name = next((name for name in names if not name.minutes), None)
    if name is None and names and names[0].kinds & {"half_day", "full_day"} and len(pieces) < 4:
        name = names[0]
    text = "\n".join(pieces)
    if name is None or not (price := reading.price(text, reading.money_in(text), box.css)):
        return None
    anchor = box.css_first("a[href]")
    return Sighting(
        Source.ROW,
        name,
        reading.page.url,
        link=reading.detail_page(anchor) if anchor else "",
        summary=first_prose(pieces[1:], name),
        picture=picture,
        price=price,
        minutes=name.minutes or minutes,
    )


def _line_tours(pieces: list[str], reading: Reading) -> Iterator[Sighting]:
    """A name with its price on the same line, or just below."""
    last_priced = -1
    for n, piece in enumerate(pieces):
        if not (mentions := reading.money_in(piece)):
            continue
        has_own_label = mentions[0].start > 12
        first = n if has_own_label else max(last_priced + 1, n - _LINES_BACK)
        last_priced = n
        names = (_label(line, reading) for line in reversed(pieces[first : n + 1]))
        name = next((x for x in names if x and (x.strength >= 2 or "tours" in x.kinds)), None)
        price = reading.price(piece, mentions, lambda _: [])
        if name and price:
            yield Sighting(Source.ROW, name, reading.page.url, price=price, minutes=name.minutes)
