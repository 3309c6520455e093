"""Move bookings in and out of the database in bulk, where the ORM would be many times slower."""

from collections.abc import Iterator
from itertools import repeat

from django.db import connection

from recommender import columns as c
from recommender.models import Booking, BookingImport
from recommender.reading.logs import Chunk

_TABLE = Booking._meta.db_table
_TEXTS = (*c.IDS, c.CLUSTER)
_KEYS_PER_QUERY = 20_000


def encode_bookings(record: BookingImport, chunk: Chunk) -> str | list[tuple[object, ...]]:
    """A chunk in the form that `write_bookings` takes, prepared outside the transaction."""
    keys = map(record.first_key.__add__, chunk.lines)
    columns = [chunk.cells.get(name) or repeat("") for name in c.LOG_COLUMNS]
    if connection.vendor != "postgresql":
        return list(zip(keys, repeat(record.pk), *columns))
    rows = zip(map(str, keys), repeat(str(record.pk)), *columns)
    return "\n".join([*map("\t".join, rows), ""])


def write_bookings(encoded: list[str | list[tuple[object, ...]]]) -> None:
    target = f"{_TABLE} (id, source_id, {', '.join(c.LOG_COLUMNS)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            # Cleaned values hold no control characters, so nothing needs quoting.
            form = (
                f"FORMAT csv, DELIMITER E'\\t', QUOTE E'\\b', FORCE_NOT_NULL ({', '.join(_TEXTS)})"
            )
            with cursor.copy(f"COPY {target} FROM STDIN ({form})") as copy:
                for text in encoded:
                    copy.write(text)
        else:
            values = ", ".join("%s" if x in _TEXTS else "NULLIF(%s, '')" for x in c.LOG_COLUMNS)
            for rows in encoded:
                cursor.cursor.executemany(f"INSERT INTO {target} VALUES (%s, %s, {values})", rows)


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


def _key_ranges(record: BookingImport) -> Iterator[tuple[int, int]]:
    for start in record.booking_keys()[::_KEYS_PER_QUERY]:
        yield start, start + _KEYS_PER_QUERY


def _as_text(name: str) -> str:
    if name in _TEXTS:
        return name
    if name in c.DATES:
        return f"COALESCE(SUBSTR(CAST({name} AS TEXT), 1, 10), '')"
    return f"COALESCE(CAST(CAST({name} AS INTEGER) AS TEXT), '')"
