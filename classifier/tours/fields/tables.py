"""Which row and column of a table a cell is in."""

from collections.abc import Iterator
from typing import NamedTuple

from classifier.layout import Element, Layout

_WIDEST_SPAN = 20
_LONGEST_TITLE = 80


class Cell(NamedTuple):
    element: Element
    table: Element
    row: int
    column: int
    row_title: str  # empty for the first cell of a row
    column_title: str  # empty in the first row


def cells_of(layout: Layout) -> Iterator[Cell]:
    """In document order."""
    titles: dict[Element, dict[int, str]] = {}  # by table and column
    rows: dict[Element, int] = {}
    next_columns: dict[Element, tuple[int, str]] = {}  # by row, with its title
    for element in layout.elements:
        if element.tag not in ("td", "th") or not (row := element.parent) or not row.parent:
            continue
        table = row.parent.parent or row.parent
        text = layout.text[element.start : min(element.end, element.start + _LONGEST_TITLE)]
        if row not in next_columns:
            rows[table] = rows.get(table, -1) + 1
        column, row_title = next_columns.get(row, (0, ""))
        span = element.attributes.get("colspan") or ""
        end = column + (min(int(span[:3]), _WIDEST_SPAN) if span.isdecimal() else 1)
        next_columns[row] = end, row_title or text
        above = titles.setdefault(table, {})
        yield Cell(element, table, rows[table], column, row_title, above.get(column, ""))
        if not rows[table] or row.parent.tag == "thead":
            above |= {n: f"{above.get(n, '')} {text}"[-_LONGEST_TITLE:] for n in range(column, end)}
