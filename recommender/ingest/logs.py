"""Read booking logs and searches in chunks, cleaning a column at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache, partial
from itertools import compress, dropwhile, islice
from operator import lt

from recommender import columns as c
from recommender.ingest.amounts import clean_distance, currency_in
from recommender.ingest.dates import Dates, detect_order
from recommender.ingest.fields import ID, LOG_FIELDS, SEARCH_FIELDS, Cleaner
from recommender.ingest.headings import unit_of
from recommender.ingest.layout import FileLayout, FileOptions, find_layout
from recommender.ingest.values import are_plain_numbers, complaint
from travelsite.core.files.sources import Source
from travelsite.core.files.tables import column_name

MAX_BYTES = 50 << 30
_ID_COLUMNS = {*c.IDS, c.CLUSTER, c.HOTEL, c.REFERENCE}
_CHUNK_ROWS = 200  # small chunks stay in the processor's cache
_REMEMBERED_VALUES = 100_000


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


def log_layout(source: Source, options: FileOptions) -> FileLayout:
    layout = find_layout(source, LOG_FIELDS, options)
    advice = ""
    if "d1" in layout.names or {"name", "latitude"}.issubset(layout.names):
        advice = "This looks like a list of destinations, which import_destinations reads."
    elif ID in layout.names and len(layout.mapping) > 10:
        advice = "This looks like a list of searches, which recommend answers."
    layout.require(c.HOTEL, c.CLUSTER, advice=advice)
    layout.require(c.DESTINATION, c.MARKET)
    return layout


def read_log(layout: FileLayout, date_order: str = "") -> Iterator[Chunk]:
    """Chunks of the rows that can be used, with the problems of those that cannot."""
    required = [
        (
            names,
            " and ".join(map(layout.heading, names)) + (" are empty" if names[1:] else " is empty"),
        )
        for alternatives in ((c.CLUSTER, c.HOTEL), (c.DESTINATION, c.MARKET))
        if (names := [name for name in alternatives if name in layout.mapping])
    ]
    for chunk in _chunks(layout, date_order):
        for names, problem in required:
            columns = [chunk.cells[name] for name in names]
            if not any(map(all, columns)):
                for line, *cells in zip(chunk.lines, *columns, strict=True):
                    if not any(cells):
                        chunk.problems.setdefault(line, problem)
        for name in chunk.cells.keys() & {c.CANCELLED, c.STATUS}:
            # A cancelled booking shows interest, as a click does.
            booked = chunk.cells.get(c.BOOKED) or ["1"] * len(chunk.lines)
            pairs = zip(chunk.cells[name], booked, strict=True)
            chunk.cells[c.BOOKED] = ["0" if cancelled == "1" else x for cancelled, x in pairs]
        yield chunk.without_broken_rows()


def read_searches(source: Source, options: FileOptions) -> Iterator[Chunk]:
    """Every row, broken or not. A file that lacks a column is refused at once."""
    layout = find_layout(source, SEARCH_FIELDS, options)
    layout.require(ID)
    layout.require(c.DESTINATION, c.MARKET)
    return _chunks(layout, options.date_order)


def _chunks(layout: FileLayout, date_order: str) -> Iterator[Chunk]:
    cleaners = _cleaners(layout, Dates(lambda: date_order or _detect_order(layout)))
    price = next((x for x in (c.NIGHT_PRICE, c.TOTAL_PRICE) if x in layout.mapping), None)
    heading_currency = currency_in(layout.heading(price).upper().replace("_", " ")) if price else ""
    currency_of = _Memory(lambda cell: currency_in(cell) or heading_currency).__getitem__
    for lines, raw, problems in _raw_chunks(layout):
        cells = {}
        for name, values in raw.items():
            if name in _ID_COLUMNS and are_plain_numbers(values):
                cells[name] = list(values)
                continue
            try:
                cells[name] = list(map(cleaners[name], values))
            except ValueError:
                heading = layout.heading(name)
                cells[name] = list(_clean_each(heading, cleaners[name], lines, values, problems))
        if price and c.CURRENCY not in cells:
            cells[c.CURRENCY] = list(map(currency_of, raw[price]))
        chunk = Chunk(lines, cells, problems)
        _settle_check_out(chunk)
        yield chunk


def _settle_check_out(chunk: Chunk) -> None:
    """Work it out from the nights where it is missing, and see that it is not before check-in."""
    if not (starts := chunk.cells.get(c.CHECK_IN)):
        return
    if nights := chunk.cells.get(c.NIGHTS):
        given = chunk.cells.get(c.CHECK_OUT) or [""] * len(starts)
        chunk.cells[c.CHECK_OUT] = list(map(_check_out, starts, nights, given))
    ends = chunk.cells.get(c.CHECK_OUT, [])
    for row in compress(range(len(ends)), map(lt, ends, starts)):
        if ends[row]:
            problem = f"the stay ends on {ends[row]}, before it starts on {starts[row]}"
            chunk.problems.setdefault(chunk.lines[row], problem)


def _check_out(start: str, nights: str, given: str) -> str:
    if given or not (start and nights):
        return given
    return str(date.fromisoformat(start) + timedelta(int(nights)))


def _cleaners(layout: FileLayout, dates: Dates) -> dict[str, Cleaner]:
    plain = {name: field.clean for name, field in LOG_FIELDS.items()}
    plain |= dict.fromkeys((c.CHECK_IN, c.CHECK_OUT), dates.clean_date)
    plain[c.CENTRE_KM] = partial(clean_distance, unit=unit_of(layout.heading(c.CENTRE_KM)))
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
    layout: FileLayout,
) -> Iterator[tuple[Sequence[int], dict[str, Sequence[str]], dict[int, str]]]:
    header, positions = layout.header, layout.positions
    headings, width = list(map(column_name, header.cells)), len(header.cells)
    needed = 1 + max(max(places) for places in positions.values())
    # A row of full width needs no closer look unless this cell is blank or repeats the header.
    witness = next(positions[x][0] for x in (c.CLUSTER, c.HOTEL, ID) if x in positions)
    suspect = lru_cache(_REMEMBERED_VALUES)(lambda x: column_name(x) in ("", headings[witness]))
    body = dropwhile(lambda row: row[0] <= header.line, layout.table.raw_rows())
    while batch := list(islice(body, _CHUNK_ROWS)):
        lines, rows, problems = [], [], {}
        for line, cells in batch:
            if len(cells) != width or suspect(cells[witness]):
                if not "".join(cells).strip() or list(map(column_name, cells[:width])) == headings:
                    continue  # files that were joined repeat their header
                if len(cells) < needed or "".join(cells[width:]).strip():
                    problems[line] = f"has {len(cells)} cells where the header has {width}"
                cells = (cells + [""] * width)[:width]
            lines.append(line)
            rows.append(cells)
        if rows:
            table = list(zip(*rows, strict=True))
            raw = {name: _joined(table, places) for name, places in positions.items()}
            yield lines, raw, problems


def _joined(table: Sequence[Sequence[str]], places: list[int]) -> Sequence[str]:
    if len(places) == 1:
        return table[places[0]]
    return list(map(" ".join, zip(*(table[place] for place in places), strict=True)))


def _detect_order(layout: FileLayout) -> str:
    cells = (
        found
        for lines, raw, _ in _raw_chunks(layout)
        for name in c.DATES
        if name in raw
        for found in zip(lines, raw[name], strict=True)
    )
    return detect_order(layout.table.name, cells)
