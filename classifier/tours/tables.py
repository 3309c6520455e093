"""Tours in a price table, one to a row or one to a column."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from classifier.documents import DocumentPage
from classifier.tours.durations import find_duration
from classifier.tours.headings import ancestors_of, text_pieces
from classifier.tours.money import find_mentions
from classifier.tours.names import MAX_NAME, is_charge, is_fare, read_name
from classifier.tours.price_lists import tours_among
from classifier.tours.reading import Reading
from classifier.tours.sightings import Sighting, Source, first_picture, first_prose
from classifier.tours.words import kinds_in

_MAX_TABLES = 30
_MAX_ROWS = 200
_MAX_COLUMNS = 12
_LONG_CELL = 60  # characters; such a cell holds a name and then a description
_TOUR_COLUMN = frozenset({"tour", "tours", "vague", "destination"})
_UNIT = re.compile(r"\((?:in )?([A-Z]{3}|[A-Z]{0,2}[$€£¥₹₽฿円])\)")
_BARE_NUMBER = re.compile(r"\d[\d., ]{0,12}")

Cells = list[LexborNode]


def table_tours(reading: Reading, on_tour_page: bool) -> Iterator[Sighting]:
    has_prices = reading.money.mentions or has_price_column(reading.page)
    for table in reading.page.tree.tags("table")[:_MAX_TABLES] if has_prices else ():
        if reading.money.mentions and table.mem_id not in reading.priced:
            continue
        groups = [child for child in table.iter() if child.tag in ("thead", "tbody")]
        grid = [
            [cell for cell in row.iter() if cell.tag in ("td", "th")][:_MAX_COLUMNS]
            for row in [row for group in groups for row in group.iter()][:_MAX_ROWS]
        ]
        if grid := [cells for cells in grid if len(cells) > 1]:
            yield from _tours_in(table, grid, reading, on_tour_page)


def has_price_column(page: DocumentPage) -> bool:
    """Whether a table may give bare numbers under a title such as "Price (EUR)"."""
    return bool(_UNIT.search(page.text)) and b"<table" in page.html


def _tours_in(
    table: LexborNode, grid: list[Cells], reading: Reading, on_tour_page: bool
) -> list[Sighting]:
    full_rows = [cells for cells in grid if len(cells) == len(grid[0])][:_MAX_COLUMNS]
    for lines in (grid, [list(column) for column in zip(*full_rows, strict=True)]):
        if not (entries := _entries(lines, reading)):
            continue
        titles = [_text(cell)[:_LONG_CELL] for cell in lines[0]]
        # Where most lines are for rooms, cars or fares, so are the rest.
        is_mixed = "goods" in kinds_in(" ".join(titles)) or 2 * len(entries) < len(lines) - 1
        heading = reading.outline.section_of(ancestors_of(table))
        tours = tours_among(entries, heading, _text(table), on_tour_page or is_mixed)
        if lines is grid and kinds_in(" ".join(titles[:2])) & _TOUR_COLUMN:
            return entries
        if tours:
            return tours
    return []


def _entries(grid: list[Cells], reading: Reading) -> list[Sighting]:
    header = [_text(cell) for cell in grid[0]]
    titles = [] if reading.money.find("\n".join(header)) else header
    return [entry for cells in grid if (entry := _entry(cells, titles, reading))]


def _entry(nodes: Cells, titles: list[str], reading: Reading) -> Sighting | None:
    cells = [_text(node) for node in nodes]
    first = next(
        (n for n, x in enumerate(cells[:2]) if not is_fare(read_name(x[:_LONG_CELL]))), None
    )
    if len(titles) == len(cells) > 2 and _titles_tours(titles[1]) and not _titles_tours(titles[0]):
        first = 1  # after a date or a code
    if first is None or reading.money.find(cells[first]):
        return None
    label = cells[first]
    if len(label) >= _LONG_CELL or nodes[first].css_first("br,small,p"):
        opening = next(iter(text_pieces([nodes[first]])), label)
        label = opening if " " in opening or len(label) >= _LONG_CELL else label
    name = read_name(label[: MAX_NAME + 1])
    if not name.possible or is_charge(name):
        return None
    # Each cell is read under its column's title, which tells an adult's fare from a child's.
    titles = titles if len(titles) == len(cells) else [""] * len(cells)
    text = "\n|".join(map(_under_title, titles[first + 1 :], cells[first + 1 :]))
    if not (mentions := find_mentions(text, reading.money.currencies)):
        return None

    def select(selector: str) -> Cells:
        return [hit for node in nodes for hit in node.css(selector)]

    rest = cells[first + 1 :]
    return Sighting(
        Source.ROW,
        name,
        reading.page.url,
        link=next(map(reading.detail_page, select("a[href]")), ""),
        summary=first_prose([cells[first].removeprefix(label), *rest], name),
        picture=first_picture(select("img"), reading.base),
        price=reading.price(text, mentions, select),
        minutes=name.minutes or find_duration(rest),
    )


def _under_title(title: str, cell: str) -> str:
    unit = _BARE_NUMBER.fullmatch(cell) and _UNIT.search(title)
    return f"{title.replace(unit[0], '')}:\n{cell} {unit[1]}" if unit else f"{title}:\n{cell}"


def _titles_tours(title: str) -> bool:
    kinds = kinds_in(title[:_LONG_CELL])
    return not kinds.isdisjoint(_TOUR_COLUMN) and kinds.isdisjoint(
        ("price_label", "duration_label")
    )


def _text(cell: LexborNode) -> str:
    return " ".join(cell.text(separator=" ")[:1000].split())
