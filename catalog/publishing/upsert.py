from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Model

from travelsite.core.bulk import insert_values


def upsert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert or replace values that the database takes as they are. The first is the key."""
    key, *others = columns
    update = f"({key}) DO UPDATE SET " + ",".join(f"{x} = excluded.{x}" for x in others)
    insert_values(model._meta.db_table, columns, rows, update)
