"""Tours in a price table, one to a row."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from classifier.tours.durations import find_duration
from classifier.tours.names import MAX_NAME, read_name
from classifier.tours.outline import text_pieces
from classifier.tours.reading import Reading
from classifier.tours.sightings import Sighting, Source, first_picture, first_prose
from classifier.tours.words import kinds_in

_MAX_ROWS = 300
_MAX_COLUMNS = 12
_TOUR_COLUMN = frozenset({"tour", "tours", "vague", "destination"})


def table_tours(reading: Reading) -> Iterator[Sighting]:
    tables: dict[int, list[Sighting]] = {}
    headers: dict[int, list[str]] = {}
    for row in reading.page.tree.css("tr")[:_MAX_ROWS]:
        table = row.parent.parent if row.parent else None
        if table is None or row.css_first("table"):
            continue
        nodes = [cell for cell in row.iter() if cell.tag in ("td", "th")][:_MAX_COLUMNS]
        cells = [" ".join(cell.text(separator=" ")[:1000].split()) for cell in nodes]
        header = headers.setdefault(table.mem_id, cells)
        if sighting := _row(row, nodes, cells, header, reading):
            tables.setdefault(table.mem_id, []).append(sighting)
    for identity, rows in tables.items():
        title = kinds_in(" ".join(headers[identity][:2])[:60])
        named = [row for row in rows if row.name.strength]
        timed = [row for row in rows if row.minutes]
        most_are_tours = 2 * max(len(named), len(timed)) > len(rows)
        yield from rows if most_are_tours or title & _TOUR_COLUMN else named


def _row(
    row: LexborNode, nodes: list[LexborNode], cells: list[str], header: list[str], reading: Reading
) -> Sighting | None:
    first = next(
        (n for n, cell in enumerate(cells[:2]) if len(cell.strip("0123456789.")) > 2), None
    )
    if first is None or reading.money_in(cells[first]):
        return None
    # A long cell holds a name and then a description.
    label = cells[first] if len(cells[first]) < 60 else text_pieces([nodes[first]])[0]
    name = read_name(label[: MAX_NAME + 1])
    if not name.is_fit or "not_price" in name.kinds:
        return None
    # Each cell is read under its column's title, which tells an adult's fare from a child's.
    titles = header if header is not cells and len(header) == len(cells) else [""] * len(cells)
    rest = cells[first + 1 :]
    text = "\n|".join(map("\n".join, zip(titles[first + 1 :], rest, strict=True)))
    if not (mentions := reading.money_in(text)):
        return None
    anchor = row.css_first("a[href]")
    return Sighting(
        Source.ROW,
        name,
        reading.page.url,
        link=reading.detail_page(anchor) if anchor else "",
        summary=first_prose([cells[first].removeprefix(label), *rest], name),
        picture=first_picture(row.css("img"), reading.base),
        price=reading.price(text, mentions, row.css),
        minutes=name.minutes or find_duration(rest),
    )
