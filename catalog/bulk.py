"""Insert many rows with plain SQL. Every crawl pays for publishing, and bulk_create doubles it."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection

from travelsite.core.batches import batches

_VALUES_A_STATEMENT = 2000


def insert(
    table: str,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    on_conflict: str = "",
    marks: str = "",
) -> None:
    """Only `rows` may hold outside text. `marks` replaces the plain placeholders of one row."""
    marks = marks or ",".join(["%s"] * len(columns))
    ending = on_conflict and f"ON CONFLICT {on_conflict}"
    with connection.cursor() as cursor:
        for batch in batches(rows, _VALUES_A_STATEMENT // len(columns)):
            values = ",".join([f"({marks})"] * len(batch))
            statement = f"INSERT INTO {table} ({','.join(columns)}) VALUES {values} {ending}"
            cursor.execute(statement, [value for row in batch for value in row])
