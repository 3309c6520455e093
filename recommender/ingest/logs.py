"""Read booking logs and searches in chunks, cleaning a column at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, dropwhile, islice

from recommender import columns as c
from recommender.ingest.dates import Dates, detect_order
from recommender.ingest.layout import ColumnMapping, Layout, find_layout
from recommender.ingest.values import (
    are_plain_numbers,
    clean_count,
    clean_flag,
    clean_id,
    complaint,
)
from travelsite.core.files.sources import Source
from travelsite.core.files.tables import column_name

ID = "id"
SEARCH_FILE_COLUMNS = (ID, *c.SEARCH_COLUMNS)
MAX_BYTES = 50 << 30
_ID_COLUMNS = {*c.IDS, c.CLUSTER}
_CHUNK_ROWS = 200  # small chunks stay in the processor's cache
_REMEMBERED_VALUES = 100_000

Cleaner = Callable[[str], str]


@dataclass
class Chunk:
    lines: Sequence[int]
    cells: c.Cells  # a broken value is empty
    problems: dict[int, str]  # the first one of each broken row, by line

    def without_broken_rows(self) -> "Chunk":
        if not self.problems:
            return self
        good = [line not in self.problems for line in self.lines]
        cells = {name: list(compress(values, good)) for name, values in self.cells.items()}
        return Chunk(list(compress(self.lines, good)), cells, self.problems)


def log_layout(source: Source, mapping: ColumnMapping) -> Layout:
    layout = find_layout(source, c.LOG_COLUMNS, mapping)
    hint = ""
    if {"d1", "name", "latitude"}.intersection(layout.header.cells) and len(layout.positions) < 3:
        hint = "This looks like a list of destinations, which import_destinations reads."
    elif ID in layout.header.cells and len(layout.positions) > 10:
        hint = "This looks like a list of searches, which recommend answers."
    layout.require(c.CLUSTER, hint=hint)
    layout.require(c.DESTINATION, c.MARKET)
    return layout


def read_log(layout: Layout, date_order: str = "") -> Iterator[Chunk]:
    """Chunks of the rows that can be used, with the problems of those that cannot."""
    for chunk in _chunks(layout, date_order):
        blank = [""] * len(chunk.lines)
        clusters = chunk.cells[c.CLUSTER]
        destinations, markets = (chunk.cells.get(x, blank) for x in (c.DESTINATION, c.MARKET))
        if not (all(clusters) and (all(destinations) or all(markets))):
            for line, cluster, *areas in zip(
                chunk.lines, clusters, destinations, markets, strict=True
            ):
                if not cluster:
                    chunk.problems.setdefault(line, f"{c.CLUSTER} is empty")
                elif not any(areas):
                    chunk.problems.setdefault(line, "names neither a destination nor a market")
        yield chunk.without_broken_rows()


def read_searches(source: Source, mapping: ColumnMapping, date_order: str = "") -> Iterator[Chunk]:
    """Every row, broken or not. A file that lacks a column is refused at once."""
    layout = find_layout(source, SEARCH_FILE_COLUMNS, mapping)
    layout.require(ID)
    layout.require(c.DESTINATION, c.MARKET)
    return _chunks(layout, date_order)


def _chunks(layout: Layout, date_order: str) -> Iterator[Chunk]:
    cleaners = _cleaners(Dates(lambda: date_order or _detect_order(layout)))
    for lines, raw, problems in _raw_chunks(layout):
        cells = {}
        for name, values in raw.items():
            if name in _ID_COLUMNS and are_plain_numbers(values):
                cells[name] = list(values)
                continue
            try:
                cells[name] = list(map(cleaners[name], values))
            except ValueError:
                cells[name] = list(_clean_each(name, cleaners[name], lines, values, problems))
        yield Chunk(lines, cells, problems)


def _cleaners(dates: Dates) -> dict[str, Cleaner]:
    plain: dict[str, Cleaner] = {
        **dict.fromkeys(_ID_COLUMNS, clean_id),
        **dict.fromkeys(c.COUNTS, clean_count),
        **dict.fromkeys((*c.FLAGS, c.BOOKED), clean_flag),
        **dict.fromkeys((c.CHECK_IN, c.CHECK_OUT), dates.clean_date),
    }
    remembering = {name: _Memory(clean).__getitem__ for name, clean in plain.items()}
    return {**remembering, c.SEARCHED: dates.clean_moment, ID: str}


class _Memory(dict[str, str]):
    """A bounded cache. It answers in half the time of `lru_cache`, and is asked for every cell."""

    def __init__(self, clean: Cleaner) -> None:
        self._clean = clean

    def __missing__(self, cell: str) -> str:
        if len(self) > _REMEMBERED_VALUES:
            self.clear()
        return self.setdefault(cell, self._clean(cell))


def _clean_each(
    name: str, clean: Cleaner, lines: Sequence[int], values: Sequence[str], problems: dict[int, str]
) -> Iterator[str]:
    for line, value in zip(lines, values, strict=True):
        try:
            yield clean(value)
        except ValueError as error:
            problems.setdefault(line, complaint(name, value, error))
            yield ""


def _raw_chunks(
    layout: Layout,
) -> Iterator[tuple[Sequence[int], dict[str, Sequence[str]], dict[int, str]]]:
    header = layout.header
    width = len(header.cells)
    needed = 1 + max(max(places) for places in layout.positions.values())
    # A row of full width needs no closer look unless this cell is blank or repeats the header.
    witness = next(layout.positions[x][0] for x in (c.CLUSTER, ID) if x in layout.positions)
    suspect = lru_cache(_REMEMBERED_VALUES)(lambda x: column_name(x) in ("", header.cells[witness]))
    body = dropwhile(lambda row: row[0] <= header.line, layout.table.raw_rows())
    while batch := list(islice(body, _CHUNK_ROWS)):
        lines, rows, problems = [], [], {}
        for line, cells in batch:
            if len(cells) != width or suspect(cells[witness]):
                names = [column_name(cell) for cell in cells[:width]]
                if names == header.cells or not "".join(cells).strip():
                    continue  # files that were joined repeat their header
                if len(cells) < needed or "".join(cells[width:]).strip():
                    problems[line] = _wrong_width(cells, width)
                cells = (cells + [""] * width)[:width]
            lines.append(line)
            rows.append(cells)
        if rows:
            table = list(zip(*rows, strict=True))
            raw = {name: _joined(table, places) for name, places in layout.positions.items()}
            yield lines, raw, problems


def _joined(table: Sequence[Sequence[str]], places: list[int]) -> Sequence[str]:
    if len(places) == 1:
        return table[places[0]]
    return list(map(" ".join, zip(*(table[place] for place in places), strict=True)))


def _wrong_width(cells: list[str], width: int) -> str:
    problem = f"has {len(cells)} cells where the header has {width}"
    if swallowed := sum(cell.count("\n") for cell in cells):
        problem += f"; an open quote takes in the next {swallowed} line ends"
    return problem


def _detect_order(layout: Layout) -> str:
    cells = (
        found
        for lines, raw, _ in _raw_chunks(layout)
        for name in c.DATES
        if name in raw
        for found in zip(lines, raw[name], strict=True)
    )
    return detect_order(layout.table.name, cells)
