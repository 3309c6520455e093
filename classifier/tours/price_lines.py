"""Tours in running text: a name with its price on the same line, or just below."""

from collections.abc import Iterator

from classifier.tours.boxes import label_in
from classifier.tours.headings import text_pieces
from classifier.tours.reading import Reading
from classifier.tours.sightings import Sighting, Source

_MAX_TEXT = 40_000  # characters read on one page
_MAX_CLIMB = 3
_LINES_BACK = 3
_LONGEST_LEAD = 12  # characters before an amount that are no name: "From", "Adults:"


def line_tours(reading: Reading, explained: set[int]) -> Iterator[Sighting]:
    """Look around each price outside the elements that cards have `explained`."""
    visited: set[int] = set()
    budget = _MAX_TEXT
    for ancestors in reading.price_tags:
        if not explained.isdisjoint(ancestors) or reading.outline.is_aside(ancestors):
            continue
        for identity, node in list(ancestors.items())[:_MAX_CLIMB]:
            if identity in visited or node.tag in ("tr", "#document"):
                break
            visited.add(identity)
            pieces = text_pieces([node])
            if (budget := budget - sum(map(len, pieces))) < 0:
                return
            if found := list(_in_lines(pieces, reading)):
                yield from found
                break


def _in_lines(pieces: list[str], reading: Reading) -> Iterator[Sighting]:
    last_priced = -1
    for n, piece in enumerate(pieces):
        if not (mentions := reading.money.find(piece)):
            continue
        first = n if mentions[0].start > _LONGEST_LEAD else max(last_priced + 1, n - _LINES_BACK)
        last_priced = n
        labels = (label_in(line, reading.money) for line in reversed(pieces[first : n + 1]))
        names = (name for name in labels if name and name.is_fit)
        name = next((x for x in names if x.strength >= 2 or "tours" in x.kinds), None)
        if name and (price := reading.price(piece, mentions, lambda _: [])):
            yield Sighting(Source.ROW, name, reading.page.url, price=price, minutes=name.minutes)
