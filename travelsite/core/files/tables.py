"""The one table reader: delimited text and workbooks, as people really save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TextIO

from travelsite.core.errors import InputError
from travelsite.core.files.delimited import split_rows
from travelsite.core.files.workbooks import is_workbook, read_sheets

if TYPE_CHECKING:
    from travelsite.core.files.sources import Source

_DELIMITERS = "\t;,|"  # in order of preference: commas also stand inside values
_SAMPLE_ROWS = 200
_ENCODING_SAMPLE_BYTES = 32 << 20
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)  # Excel's first line


class Row(NamedTuple):
    line: int  # where it starts in the file, or its number in the sheet
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """Delimited text on disk."""

    name: str
    path: Path
    encoding: str
    delimiter: str

    def rows(self) -> Iterator[Row]:
        """Every row that is not empty, with its cells trimmed."""
        for line, cells in self.raw_rows():
            if cells and any(trimmed := [cell.replace("\0", "").strip() for cell in cells]):
                yield Row(line, trimmed)

    def raw_rows(self) -> Iterator[tuple[int, list[str]]]:
        """Every row with its line, for bulk readers that clean only the cells they need."""
        with open_text(self.path, self.encoding) as file:
            try:
                yield from split_rows(file, self.delimiter)
            except UnicodeError as error:
                raise InputError(f"{self.name}: not {self.encoding} text throughout") from error
            except ValueError as error:
                raise InputError(f"{self.name}, {error}") from error

    def header(self, known: Collection[str]) -> Row:
        """The row near the top that names most of the `known` columns, as `column_name`s."""
        top = islice(self.rows(), _SAMPLE_ROWS)
        named = [Row(line, [column_name(cell) for cell in cells]) for line, cells in top]
        best = max(named, key=lambda row: len(set(row.cells).intersection(known)), default=None)
        if best is None:
            raise InputError(f"{self.name}: the file is empty")
        counts = Counter(cell for cell in best.cells if cell in known)
        if not counts:
            columns = ", ".join(sorted(known))
            raise InputError(f"{self.name}: no header row names any of these columns: {columns}")
        if twice := [cell for cell, count in counts.items() if count > 1]:
            raise InputError(f"{self.name}, line {best.line}: two columns are named {twice[0]}")
        return best

    def records(self, known: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
        """The rows below the header, each with its line and its cells by column name."""
        return self.records_below(self.header(known))

    def records_below(self, header: Row) -> Iterator[tuple[int, dict[str, str]]]:
        for line, cells in self.rows():
            if line <= header.line:
                continue
            if any(cells[len(header.cells) :]):
                raise InputError(
                    f"{self.name}, line {line}: more cells than the header has columns; "
                    f"remove a stray cell, or put a value with {self.delimiter!r} in quotes"
                )
            yield line, dict(zip(header.cells, cells, strict=False))


def read_tables(source: "Source") -> list[Table]:
    """One table for a text file; one for each visible sheet of a workbook that has content."""
    if is_workbook(source.path):
        return _sheets(source)
    encoding = text_encoding(source.path)
    return [Table(source.name, source.path, encoding, _delimiter(source.path, encoding))]


def column_name(cell: str) -> str:
    """'Hotel Cluster ' and 'hotel-cluster' are both hotel_cluster."""
    return re.sub(r"[\W_]+", "_", cell.casefold()).strip("_")


def text_encoding(path: Path) -> str:
    from w3lib.encoding import html_to_unicode

    with path.open("rb") as file:
        found = html_to_unicode(None, file.read(_ENCODING_SAMPLE_BYTES) + file.readline(1 << 20))[0]
    return "gb18030" if found == "gbk" else found  # browsers read the one as the other


@contextmanager
def open_text(path: Path, encoding: str, errors: str = "strict") -> Iterator[TextIO]:
    """Open a text file past its byte order mark."""
    mark = "\ufeff".encode(encoding, "ignore")
    with path.open("rb") as file:
        if file.read(len(mark)) != mark:
            file.seek(0)
        yield io.TextIOWrapper(file, encoding, errors, newline="")


def _delimiter(path: Path, encoding: str) -> str:
    """The one that splits the most rows into the same number of cells. Titles do not sway it."""
    with open_text(path, encoding, errors="replace") as file:
        lines = io.StringIO(file.read(1 << 20), newline="").readlines()
    if lines and (hint := _SEPARATOR_HINT.match(lines[0])):
        return hint[1]

    def agreement(delimiter: str) -> tuple[int, int]:
        rows = islice(split_rows(lines, delimiter), _SAMPLE_ROWS)
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return max(_DELIMITERS, key=agreement)


def _sheets(source: "Source") -> list[Table]:
    paths = {}
    try:
        for number, (name, rows) in enumerate(read_sheets(source.path)):
            path = source.scratch / f"sheet-{number}.csv"
            with path.open("w", encoding="utf-8", newline="") as text:
                csv.writer(text).writerows(rows)
            if next(Table(name, path, "utf-8", ",").rows(), None):
                paths[name] = path
    except ValueError as error:
        raise InputError(f"{source.name}: the workbook cannot be read ({error})") from error
    return [
        Table(f"{source.name}, sheet {name}" if len(paths) > 1 else source.name, path, "utf-8", ",")
        for name, path in paths.items()
    ]
