"""Read the rows of a file of texts or labels: JSON Lines, or any table."""

import json
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from travelsite.core.errors import InputError
from travelsite.core.files.sources import Source, open_source
from travelsite.core.files.tables import (
    Table,
    column_name,
    is_workbook,
    open_text,
    read_tables,
    text_encoding,
)

_TEXT_COLUMNS = {"id": "id", "text": "text"}
_HEADER_ROWS = 200


class TextRow(NamedTuple):
    where: str  # the file and the line, for messages
    values: dict[str, Any]
    is_cells: bool  # from a table, where every value is text


def read_records(source: Source, columns: Mapping[str, str]) -> Iterator[TextRow]:
    """`columns` gives the field for each name that a table's header may use."""
    if not is_workbook(source.path):
        with open_text(source.path, encoding := text_encoding(source.path)) as file:
            try:
                lines = ((n, text) for n, line in enumerate(file, 1) if (text := line.strip()))
                if not (first := next(lines, None)):
                    return
                if first[1].startswith(("{", "[")):
                    yield _json_record(source.name, *first)
                    yield from (_json_record(source.name, *line) for line in lines)
                    return
            except UnicodeError as error:
                raise InputError(f"{source.name}: not {encoding} text throughout") from error
    for table in _with_columns(read_tables(source), columns):
        for line, cells in table.records(columns):
            yield TextRow(f"{table.name}, line {line}", _by_field(cells, columns), True)


def read_texts(given: str | Path) -> tuple[list[Any], list[str]]:
    """Each row's id, or else its number, and its text."""
    ids, texts = [], []
    with open_source(given) as source:
        for number, (where, values, is_cells) in enumerate(read_records(source, _TEXT_COLUMNS), 1):
            if "text" not in values or not isinstance(values["text"], str | None):
                kind = "cell in a column named text" if is_cells else 'string named "text"'
                raise InputError(f"{where}: the row has no {kind}")
            ids.append(values.get("id", number))
            texts.append(clean_text(values["text"] or ""))
    return ids, texts


def clean_text(text: str) -> str:
    """The same whichever format carried it, and fit for any database."""
    text = unicodedata.normalize("NFC", text.replace("\0", "").encode(errors="replace").decode())
    return "\n".join(text.strip().splitlines())


def _json_record(name: str, line: int, text: str) -> TextRow:
    where = f"{name}, line {line}"
    try:
        values = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise InputError(f"{where}: not JSON ({cause}); write one object a line") from error
    if not isinstance(values, dict):
        raise InputError(f"{where}: not a JSON object; write one object a line")
    return TextRow(where, values, False)


def _with_columns(tables: list[Table], columns: Mapping[str, str]) -> list[Table]:
    """Without a workbook's sheets of notes. If all look so, the first gives the error."""

    def has_header(table: Table) -> bool:
        top = islice(table.rows(), _HEADER_ROWS)
        return any(column_name(cell) in columns for row in top for cell in row.cells)

    return list(filter(has_header, tables)) or tables[:1]


def _by_field(cells: dict[str, str], columns: Mapping[str, str]) -> dict[str, str]:
    """A column with the field's own name wins over one with another name for it."""
    return {columns[name]: cell for name, cell in cells.items() if name in columns} | cells
