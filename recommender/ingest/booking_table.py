"""Move bookings in and out of the database in bulk, where the ORM would be many times slower."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat

from django.db import connection, transaction

from recommender import columns as c
from recommender.ingest.logs import Chunk
from recommender.models import Booking, BookingImport

_TABLE = Booking._meta.db_table
_TEXTS = (*c.IDS, c.CLUSTER)
_TARGET = f"{_TABLE} (id, source_id, {', '.join(c.LOG_COLUMNS)})"
_ROWS_PER_WRITE = 200
_KEYS_PER_QUERY = 20_000


def write_bookings(record: BookingImport, chunks: Iterable[Chunk]) -> None:
    """Commit the chunks together."""
    rows = chain.from_iterable(_rows(record, chunk) for chunk in chunks)
    with connection.wrap_database_errors:
        (_copy if connection.vendor == "postgresql" else _insert)(rows)


def read_bookings(record: BookingImport) -> Iterator[c.Cells]:
    """The database joins each column into one text, which spares Python a tuple for each row."""
    join = "string_agg" if connection.vendor == "postgresql" else "group_concat"
    columns = ", ".join(f"{join}({_as_text(name)}, '\n')" for name in c.LOG_COLUMNS)
    query = f"SELECT {columns} FROM {_TABLE} WHERE id >= %s AND id < %s"
    for keys in _key_ranges(record):
        with connection.cursor() as cursor:
            cursor.execute(query, keys)
            texts = cursor.fetchone()
        if texts[c.LOG_COLUMNS.index(c.CLUSTER)] is not None:
            yield {
                name: (x or "").split("\n") for name, x in zip(c.LOG_COLUMNS, texts, strict=True)
            }


def delete_bookings(record: BookingImport) -> None:
    """A range at a time, so that other writers get their turn."""
    for start, end in _key_ranges(record):
        Booking.with_unfinished.filter(pk__gte=start, pk__lt=end).delete()


def _rows(record: BookingImport, chunk: Chunk) -> Iterator[tuple[str, ...]]:
    keys = map(str, map(record.first_key.__add__, chunk.lines))
    columns = (chunk.cells.get(name) or repeat("") for name in c.LOG_COLUMNS)
    return zip(keys, repeat(str(record.pk)), *columns)


def _copy(rows: Iterator[tuple[str, ...]]) -> None:
    """Streamed, so that the server stores rows while the next ones are read."""
    # Cleaned values hold no control characters, so nothing needs quoting.
    form = f"FORMAT csv, DELIMITER E'\\t', QUOTE E'\\b', FORCE_NOT_NULL ({', '.join(_TEXTS)})"
    with connection.cursor() as cursor, cursor.copy(f"COPY {_TARGET} FROM STDIN ({form})") as copy:
        while text := "\n".join(map("\t".join, islice(rows, _ROWS_PER_WRITE))):
            copy.write(text + "\n")


def _insert(rows: Iterator[tuple[str, ...]]) -> None:
    """Read first and written after, so that SQLite's one write lock is free half the time."""
    batches = list(iter(lambda: tuple(chain.from_iterable(islice(rows, _ROWS_PER_WRITE))), ()))
    values = ["?", "?", *("?" if x in _TEXTS else "NULLIF(?, '')" for x in c.LOG_COLUMNS)]
    row = f"({', '.join(values)})"
    with transaction.atomic():
        for batch in batches:
            places = ", ".join([row] * (len(batch) // len(values)))
            connection.connection.execute(f"INSERT INTO {_TARGET} VALUES {places}", batch)


def _key_ranges(record: BookingImport) -> Iterator[tuple[int, int]]:
    for start in record.booking_keys()[::_KEYS_PER_QUERY]:
        yield start, start + _KEYS_PER_QUERY


def _as_text(name: str) -> str:
    if name in _TEXTS:
        return name
    if name in c.DATES:
        return f"COALESCE(SUBSTR(CAST({name} AS TEXT), 1, 10), '')"
    return f"COALESCE(CAST(CAST({name} AS INTEGER) AS TEXT), '')"
