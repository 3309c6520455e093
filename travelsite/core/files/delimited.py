"""Lines of delimited text as rows of cells. A stray quote does not take in the rows after it."""

import csv
import re
from collections.abc import Iterable, Iterator

_LINE_ENDS = "\r\n"
# A number or date, a code such as R-4001, a web address, an e-mail address.
_KINDS = re.compile(r"(\W?\d[\d\W]*)|([a-zA-Z]+-?\d+)|((?:https?://|www\.)\S+)|([^\s@]+@\S+)")
_WIDE = 6  # cells; prose hardly ever has just so many delimiters on most of its lines

csv.field_size_limit(16 << 20)


def split_rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Every row, with the number of the line on which it starts. Lines keep their ends."""
    taken: list[str] = []  # the lines of the row in hand, and "" if it ran into the file's end
    returned: list[str] = []  # lines to read again, last first
    source, quotes = iter(lines), _Quotes(delimiter)

    def feed() -> Iterator[str]:
        while returned:
            taken.append(returned.pop())
            yield taken[-1]
        for line in source:
            taken.append(line)
            yield line
        taken.append("")

    number = 1
    cells_above: list[str] = []
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True):
                if len(taken) > 1 and quotes.has_stray(taken, len(cells_above)):
                    break
                yield number, cells
                number += len(taken)
                cells_above = cells or cells_above
                taken.clear()
            else:
                return
        except csv.Error as error:
            if len(taken) == 1:  # else the cell that grew too long began with a stray quote
                raise ValueError(f"line {number}: {error}") from error
        yield number, quotes.cells_of(taken[0])
        number += 1
        returned += filter(None, reversed(taken[1:]))
        taken.clear()


class _Quotes:
    def __init__(self, delimiter: str) -> None:
        self._delimiter, mark = delimiter, re.escape(delimiter)
        plain = rf"[^{mark}\r\n]*+"
        cell = rf' *+(?:"(?:[^"]++|"")*+" *+|"[^"\r\n]*+"{plain}|(?!"){plain})'
        self._row = re.compile(rf"(?>{cell}{mark})*+{cell}[\r\n]*")
        self._cell = re.compile(rf' *+(?:"((?:[^"]++|"")*+)" *+|"?({plain})){mark}')

    def cells_of(self, line: str) -> list[str]:
        """A line on its own. A quote that opens a cell and does not close it is dropped."""
        found = self._cell.findall(line.rstrip(_LINE_ENDS) + self._delimiter)
        return [quoted.replace('""', '"') or plain for quoted, plain in found]

    def has_stray(self, lines: list[str], width: int) -> bool:
        """Whether these lines are several rows, not one with a line break in a quoted cell.

        Two stray quotes, such as ditto marks, make valid CSV. They are told by what lies between
        them: lines as wide as the table, with the same kind of value in one of the columns.
        """
        if not (lines[-1] and self._row.fullmatch("".join(lines))):
            return True
        first, *others = (self.cells_of(line) for line in lines if line.strip())
        fitting = [cells for cells in others if len(cells) in (width, len(first)) and cells[1:]]
        if 2 * len(fitting) <= len(others) or len(first) < len(fitting[0]):
            return False
        if lines[-1].rstrip(_LINE_ENDS).endswith(f'{self._delimiter}"') or len(fitting[0]) >= _WIDE:
            return sum(map(bool, map(str.strip, fitting[-1]))) > 1
        columns = zip(first, *fitting, strict=False)
        return any(
            (kind := _kind(own)) and 2 * list(map(_kind, cells)).count(kind) > len(cells)
            for own, *cells in columns
        )


def _kind(cell: str) -> int | None:
    found = _KINDS.fullmatch(cell.strip())
    return found.lastindex if found else None
