"""Move bookings in and out of the database in bulk, where the ORM would be many times slower."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import NamedTuple

from django.db import connection, transaction

from recommender import columns as c
from recommender.ingest.logs import Chunk
from recommender.models import Booking, BookingImport

KEY = "id"
MINUTE = "minute"  # of the search or booking; spreadsheets drop its seconds

_TABLE = Booking._meta.db_table
_NEVER_NULL = (*c.IDS, c.CLUSTER)
_ROWS_PER_WRITE = 200
_KEYS_PER_QUERY = 20_000


class Period(NamedTuple):
    """The rows whose date in a column lies between two days, or is missing."""

    column: str
    first: str
    last: str


def write_bookings(record: BookingImport, first: Chunk, others: Iterable[Chunk]) -> None:
    """Commit the chunks together."""
    names = [x for x in c.STORED_COLUMNS if x in _NEVER_NULL or x in first.cells]
    rows = chain.from_iterable(_rows(record, names, chunk) for chunk in chain([first], others))
    with connection.wrap_database_errors:
        (_copy if connection.vendor == "postgresql" else _insert)(names, rows)


def read_bookings(
    record: BookingImport,
    names: Sequence[str] = c.LOG_COLUMNS,
    with_repeats: bool = False,
    period: Period | None = None,
) -> Iterator[c.Cells]:
    """The database joins each column into one text, which spares Python a tuple for each row."""
    join = "string_agg" if connection.vendor == "postgresql" else "group_concat"
    columns = ", ".join(f"{join}({_as_text(name)}, '\n')" for name in names)
    query = f"SELECT COUNT(*), {columns} FROM {_TABLE} WHERE id >= %s AND id < %s"
    if not with_repeats:
        query += " AND is_repeat IS NULL"
    if period:
        query += f" AND ({period.column} IS NULL OR {_as_text(period.column)} BETWEEN %s AND %s)"
    for keys in _key_ranges(record):
        with connection.cursor() as cursor:
            cursor.execute(query, [*keys, *(period[1:] if period else ())])
            count, *texts = cursor.fetchone()
        if count:
            yield {name: (x or "").split("\n") for name, x in zip(names, texts, strict=True)}


def delete_bookings(record: BookingImport) -> None:
    """A range at a time, so that other writers get their turn."""
    for start, end in _key_ranges(record):
        Booking.with_unfinished.filter(pk__gte=start, pk__lt=end).delete()


def _rows(record: BookingImport, names: list[str], chunk: Chunk) -> Iterator[tuple[str, ...]]:
    keys = map(str, map(record.first_key.__add__, chunk.lines))
    columns = (chunk.cells.get(name) or repeat("") for name in names)
    return zip(keys, repeat(str(record.pk)), *columns)


def _target(names: list[str]) -> str:
    return f"{_TABLE} (id, source_id, {', '.join(names)})"


def _copy(names: list[str], rows: Iterator[tuple[str, ...]]) -> None:
    """Streamed, so that the server stores rows while the next ones are read."""
    # Cleaned values hold no control characters, so nothing needs quoting.
    form = f"FORMAT csv, DELIMITER E'\\t', QUOTE E'\\b', FORCE_NOT_NULL ({', '.join(_NEVER_NULL)})"
    statement = f"COPY {_target(names)} FROM STDIN ({form})"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        while text := "\n".join(map("\t".join, islice(rows, _ROWS_PER_WRITE))):
            copy.write(text + "\n")


def _insert(names: list[str], rows: Iterator[tuple[str, ...]]) -> None:
    """Read first and written after, so that SQLite's one write lock is free half the time."""
    batches = list(iter(lambda: tuple(chain.from_iterable(islice(rows, _ROWS_PER_WRITE))), ()))
    values = ["?", "?", *("?" if x in _NEVER_NULL else "NULLIF(?, '')" for x in names)]
    row = f"({', '.join(values)})"
    with transaction.atomic():
        for batch in batches:
            places = ", ".join([row] * (len(batch) // len(values)))
            connection.connection.execute(f"INSERT INTO {_target(names)} VALUES {places}", batch)


def _key_ranges(record: BookingImport) -> Iterator[tuple[int, int]]:
    for start in record.booking_keys()[::_KEYS_PER_QUERY]:
        yield start, start + _KEYS_PER_QUERY


def _as_text(name: str) -> str:
    if name in _NEVER_NULL:
        return name
    if name == MINUTE:
        return f"COALESCE(SUBSTR(CAST({c.SEARCHED} AS TEXT), 1, 16), '')"
    if name in c.DATES:
        return f"COALESCE(SUBSTR(CAST({name} AS TEXT), 1, 10), '')"
    if name in (*c.FLAGS, c.BOOKED):
        name = f"CAST({name} AS INTEGER)"
    return f"COALESCE(CAST({name} AS TEXT), '')"
