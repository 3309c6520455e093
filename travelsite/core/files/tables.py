"""The one table reader: delimited text and workbooks, as people really save them."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TextIO

from travelsite.core.errors import InputError

if TYPE_CHECKING:
    from travelsite.core.files.sources import Source

_DELIMITERS = "\t;,|"  # in order of preference: commas also stand inside values
_SAMPLE_ROWS = 200
_ENCODING_SAMPLE_BYTES = 32 << 20
_WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)  # Excel's first line

csv.field_size_limit(16 << 20)


class Row(NamedTuple):
    line: int  # where it starts in the file, or its number in the sheet
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """Delimited text on disk. Bulk readers may hand these fields to a faster parser."""

    name: str
    path: Path
    encoding: str
    delimiter: str

    def rows(self) -> Iterator[Row]:
        """Every row that is not empty, with its cells trimmed."""
        for line, cells in self.raw_rows():
            trimmed = [cell.replace("\0", "").strip() for cell in cells]
            if any(trimmed):
                yield Row(line, trimmed)

    def raw_rows(self) -> Iterator[tuple[int, list[str]]]:
        """Every row with its line, for bulk readers that clean only the cells they need."""
        with open_text(self.path, self.encoding) as file:
            reader = csv.reader(file, delimiter=self.delimiter, skipinitialspace=True)
            line = 1
            try:
                for cells in reader:
                    yield line, cells
                    line = reader.line_num + 1
            except csv.Error as error:
                raise InputError(f"{self.name}, line {line}: {error}") from error
            except UnicodeError as error:
                raise InputError(f"{self.name}: not {self.encoding} text throughout") from error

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
        header = self.header(known)
        for line, cells in self.rows():
            if line <= header.line:
                continue
            if any(cells[len(header.cells) :]):
                raise InputError(
                    f"{self.name}, line {line}: more cells than the header has columns; "
                    f"put quotes around a value that contains {self.delimiter!r}"
                )
            yield line, dict(zip(header.cells, cells, strict=False))


def read_tables(source: "Source") -> list[Table]:
    """One table for a text file; one for each visible sheet of a workbook that has content."""
    if is_workbook(source.path):
        return list(_sheets(source))
    encoding = text_encoding(source.path)
    return [Table(source.name, source.path, encoding, _delimiter(source.path, encoding))]


def column_name(cell: str) -> str:
    """'Hotel Cluster ' and 'hotel-cluster' are both hotel_cluster."""
    return re.sub(r"[\W_]+", "_", cell.casefold()).strip("_")


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in _WORKBOOK_MAGIC


def text_encoding(path: Path) -> str:
    from w3lib.encoding import html_to_unicode

    with path.open("rb") as file:
        return html_to_unicode(None, file.read(_ENCODING_SAMPLE_BYTES) + file.readline(1 << 20))[0]


def open_text(path: Path, encoding: str) -> TextIO:
    """Open a text file past its byte order mark."""
    marked = {"utf-8": "utf-8-sig", "utf-16-le": "utf-16", "utf-16-be": "utf-16"}
    return path.open(encoding=marked.get(encoding, encoding), newline="")


def _delimiter(path: Path, encoding: str) -> str:
    """The one that splits the most rows into the same number of cells. Titles do not sway it."""
    with path.open(encoding=encoding, errors="replace") as file:
        lines = file.read(1 << 20).lstrip("\ufeff").split("\n")
    if hint := _SEPARATOR_HINT.match(lines[0]):
        return hint[1]

    def agreement(delimiter: str) -> tuple[int, int]:
        rows = islice(csv.reader(lines, delimiter=delimiter), _SAMPLE_ROWS)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return max(_DELIMITERS, key=agreement)


def _sheets(source: "Source") -> Iterator[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with source.path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        visible = [x.name for x in book.sheets_metadata if x.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in visible]
    except CalamineError as error:
        raise InputError(f"{source.name}: the workbook cannot be read ({error})") from error
    sheets = [sheet for sheet in sheets if sheet.height]
    for number, sheet in enumerate(sheets):
        path = source.scratch / f"sheet-{number}.csv"
        with path.open("w", encoding="utf-8", newline="") as text:
            rows = sheet.to_python(skip_empty_area=False)
            csv.writer(text).writerows([_cell_text(cell) for cell in row] for row in rows)
        name = f"{source.name}, sheet {sheet.name}" if len(sheets) > 1 else source.name
        yield Table(name, path, "utf-8", ",")


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, date):
        return cell.isoformat(" ") if isinstance(cell, datetime) else cell.isoformat()
    # One line a row keeps line numbers equal to the sheet's row numbers.
    return str(cell).replace("\r\n", "\u2028").replace("\n", "\u2028").replace("\r", "\u2028")
