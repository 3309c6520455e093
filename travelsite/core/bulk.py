"""Insert many rows with plain SQL, at a fraction of bulk_create's cost."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.models import Model

from travelsite.core.batches import batches

_VALUES_A_STATEMENT = 2000


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> int:
    """Insert values that the database takes as they are."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", rows)  # type: ignore[arg-type]
        return max(0, int(cursor.rowcount))


def insert_values(
    table: str,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    on_conflict: str = "",
    marks: str = "",
) -> None:
    """For what COPY cannot do: conflicts, and SQL around the values, given as one row's `marks`.

    Only `rows` may hold outside text.
    """
    marks = marks or ",".join(["%s"] * len(columns))
    ending = on_conflict and f"ON CONFLICT {on_conflict}"
    with connection.cursor() as cursor:
        for batch in batches(rows, _VALUES_A_STATEMENT // len(columns)):
            values = ",".join([f"({marks})"] * len(batch))
            statement = f"INSERT INTO {table} ({','.join(columns)}) VALUES {values} {ending}"
            cursor.execute(statement, [value for row in batch for value in row])
