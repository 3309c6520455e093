"""Tours in a price table, one to a row or one to a column."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from classifier.tours.durations import find_duration
from classifier.tours.headings import ancestors_of, text_pieces
from classifier.tours.names import MAX_NAME, read_name
from classifier.tours.reading import Reading
from classifier.tours.sightings import Sighting, Source, first_picture, first_prose
from classifier.tours.words import kinds_in

_MAX_TABLES = 30
_MAX_ROWS = 200
_MAX_COLUMNS = 12
_LONG_CELL = 60  # characters; such a cell holds a name and then a description
_TOUR_COLUMN = frozenset({"tour", "tours", "vague", "destination"})

Cells = list[LexborNode]


def table_tours(reading: Reading) -> Iterator[Sighting]:
    tables: dict[int, LexborNode] = {}
    for ancestors in reading.price_tags:
        if table := next((node for node in ancestors.values() if node.tag == "table"), None):
            tables[table.mem_id] = table
    for table in list(tables.values())[:_MAX_TABLES]:
        groups = [child for child in table.iter() if child.tag in ("thead", "tbody")]
        grid = [
            [cell for cell in row.iter() if cell.tag in ("td", "th")][:_MAX_COLUMNS]
            for row in [row for group in groups for row in group.iter()][:_MAX_ROWS]
        ]
        if grid := [cells for cells in grid if len(cells) > 1]:
            yield from _by_rows(table, grid, reading) or _by_columns(grid, reading)


def _by_rows(table: LexborNode, grid: list[Cells], reading: Reading) -> list[Sighting]:
    rows = _entries(grid, reading)
    if not rows:
        return []
    heading = reading.outline.section_of(ancestors_of(table))
    section = heading.name.kinds if heading else frozenset()
    column_title = kinds_in(" ".join(map(_text, grid[0][:2]))[:60])
    if "tours" in section or column_title & _TOUR_COLUMN:
        return rows
    if not section.isdisjoint(("aside", "goods", "not_price")):
        return []
    named = [row for row in rows if row.name.strength and row.name.is_fit]
    timed = [row for row in rows if row.minutes]
    return rows if 2 * max(len(named), len(timed)) > len(rows) else named


def _by_columns(grid: list[Cells], reading: Reading) -> list[Sighting]:
    full_rows = [cells for cells in grid if len(cells) == len(grid[0])][:_MAX_COLUMNS]
    columns = [list(column) for column in zip(*full_rows, strict=True)]
    entries = _entries(columns, reading)
    named = [entry for entry in entries if entry.name.says_tour]
    # Columns of seasons or of group sizes do not each have a duration of their own.
    are_tours = len({entry.minutes for entry in entries}) > 1 or 2 * len(named) > len(entries)
    return entries if are_tours else named


def _entries(grid: list[Cells], reading: Reading) -> list[Sighting]:
    header = [_text(cell) for cell in grid[0]]
    titles = [] if reading.money.find("\n".join(header)) else header
    return [entry for cells in grid if (entry := _entry(cells, titles, reading))]


def _entry(nodes: Cells, titles: list[str], reading: Reading) -> Sighting | None:
    cells = [_text(node) for node in nodes]
    first = next((n for n, x in enumerate(cells[:2]) if len(x.strip("0123456789.")) > 1), None)
    if len(titles) == len(cells) > 2 and _titles_tours(titles[1]) and not _titles_tours(titles[0]):
        first = 1  # after a date or a code
    if first is None or reading.money.find(cells[first]):
        return None
    label = cells[first]
    if len(label) >= _LONG_CELL or nodes[first].css_first("br,small,p"):
        opening = next(iter(text_pieces([nodes[first]])), label)
        label = opening if " " in opening or len(label) >= _LONG_CELL else label
    name = read_name(label[: MAX_NAME + 1])
    if not name.possible or not name.kinds.isdisjoint(("not_price", "fee")):
        return None
    # Each cell is read under its column's title, which tells an adult's fare from a child's.
    titles = titles if len(titles) == len(cells) else [""] * len(cells)
    text = "\n|".join(list(map(":\n".join, zip(titles, cells, strict=True)))[first + 1 :])
    if not (mentions := reading.money.find(text)):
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


def _titles_tours(title: str) -> bool:
    kinds = kinds_in(title[:_LONG_CELL])
    return not kinds.isdisjoint(_TOUR_COLUMN) and kinds.isdisjoint(
        ("price_label", "duration_label")
    )


def _text(cell: LexborNode) -> str:
    return " ".join(cell.text(separator=" ")[:1000].split())
