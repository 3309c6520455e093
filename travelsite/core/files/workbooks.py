"""The visible sheets of a workbook, as rows of text."""

import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from pathlib import Path
from xml.etree.ElementTree import ParseError

_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_FEW_CELLS = 1_000_000
_BYTES_A_CELL = 10  # of XML, at the least

Sheet = tuple[str, Iterable[Sequence[object]]]  # its name, and every row from the first


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in _MAGIC


def read_sheets(path: Path) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """Each sheet's name and rows; an empty row has no cells. Raises ValueError with the cause."""
    from python_calamine import CalamineError

    try:
        for name, rows in (_streamed if _is_sparse(path) else _loaded)(path):
            yield name, _as_text(rows)
    except (CalamineError, LookupError, ParseError, zipfile.BadZipFile) as error:
        raise ValueError(error) from error


def _loaded(path: Path) -> Iterator[Sheet]:
    """Fast, but it holds every cell between the first and the last, however few are filled."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    for name in (x.name for x in book.sheets_metadata if x.visible == SheetVisibleEnum.Visible):
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.height:
            yield name, sheet.iter_rows()


def _streamed(path: Path) -> Iterator[Sheet]:
    """Ten times slower for each filled cell, and free for the empty ones."""
    from openpyxl import load_workbook

    with path.open("rb") as file:
        for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()
                yield sheet.title, sheet.iter_rows(values_only=True)


def _is_sparse(path: Path) -> bool:
    """Whether an .xlsx sheet spans far more cells than it can hold, as a stray cell makes it."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        for part in archive.infolist():
            if part.filename.startswith("xl/worksheets/") and part.filename.endswith(".xml"):
                with archive.open(part) as xml:
                    last = _LAST_CELL.search(xml.read(4096))
                if last and _column_number(last[1]) * int(last[2]) > max(
                    _FEW_CELLS, part.file_size / _BYTES_A_CELL
                ):
                    return True
    return False


def _column_number(letters: bytes) -> int:
    return int(sum((x - ord("@")) * 26**power for power, x in enumerate(reversed(letters))))


def _as_text(rows: Iterable[Sequence[object]]) -> Iterator[list[str]]:
    try:
        for row in rows:
            yield list(map(_cell_text, row)) if row.count("") < len(row) else []
    except (LookupError, ParseError, zipfile.BadZipFile) as error:
        raise ValueError(error) from error


def _cell_text(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime):
        return cell.date().isoformat() if cell.time() == time() else cell.isoformat(" ")
    if isinstance(cell, date):
        return cell.isoformat()
    # One line a row keeps line numbers equal to the sheet's row numbers.
    return str(cell).replace("\r\n", "\u2028").replace("\n", "\u2028").replace("\r", "\u2028")
