"""Read the rows of a file of texts or labels: JSON Lines, a JSON array, or any table."""

import json
import re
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
    open_text,
    read_tables,
    text_encoding,
)
from travelsite.core.files.workbooks import is_workbook

_TEXT_COLUMNS = {"id": "id", "text": "text"}
_HEADER_ROWS = 200
_START_CHARACTERS = 10_000
_JSON_START = re.compile(r'\s*(?:\{|\[\s*(?:[{\[\]"\d]|$))')  # not a title such as "[Draft]"
_JSON_ADVICE = "write one object a line, or one array of objects"
_BETWEEN_OBJECTS = re.compile(r"[\s,]*")


class TextRow(NamedTuple):
    where: str  # the file and the line, for messages
    values: dict[str, Any]
    is_cells: bool  # from a table, where every value is text


def read_records(source: Source, columns: Mapping[str, str]) -> Iterator[TextRow]:
    """`columns` gives the field for each name that a table's header may use."""
    if not is_workbook(source.path):
        with open_text(source.path, encoding := text_encoding(source.path)) as file:
            try:
                start = file.read(_START_CHARACTERS)
                if _JSON_START.match(start):
                    yield from _json_records(source.name, start + file.read())
                    return
                if not start.strip() and len(start) < _START_CHARACTERS:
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


def _json_records(name: str, text: str) -> Iterator[TextRow]:
    """Objects one after another, or in one array, however they are spread over lines."""
    text = text.rstrip().replace("\r\n", "\n").replace("\r", "\n")
    position, end, line, counted = len(text) - len(text.lstrip()), len(text), 1, 0
    if text[position] == "[":
        position, end = position + 1, end - text.endswith("]")
    decoder = json.JSONDecoder()
    while (position := _BETWEEN_OBJECTS.match(text, position).end()) < end:  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, position), position
        where = f"{name}, line {line}"
        try:
            values, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise InputError(f"{where}: not JSON ({cause}); {_JSON_ADVICE}") from error
        if not isinstance(values, dict):
            raise InputError(f"{where}: not a JSON object; {_JSON_ADVICE}")
        yield TextRow(where, values, False)
    if text.lstrip().startswith("[") and end == len(text):
        raise InputError(f"{name}, line {line}: the array does not end; is the file cut short?")


def _with_columns(tables: list[Table], columns: Mapping[str, str]) -> list[Table]:
    """Without a workbook's sheets of notes. If all look so, the first gives the error."""

    def has_header(table: Table) -> bool:
        top = islice(table.rows(), _HEADER_ROWS)
        return any(column_name(cell) in columns for row in top for cell in row.cells)

    return list(filter(has_header, tables)) or tables[:1]


def _by_field(cells: dict[str, str], columns: Mapping[str, str]) -> dict[str, str]:
    """A column with the field's own name wins over one with another name for it."""
    return {columns[name]: cell for name, cell in cells.items() if name in columns} | cells
