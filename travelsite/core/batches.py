from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from django.db.models import QuerySet

T = TypeVar("T")


def batches(items: Iterable[T], size: int = 1000) -> Iterator[list[T]]:
    """Lists of `size` items: small enough for one query's parameters and one short transaction."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def pages_by_key(rows: "QuerySet[Any, T]", size: int = 500) -> Iterator[list[T]]:
    """Many rows in the order of their keys, in flat memory.

    Django's `iterator` does that with a server-side cursor, which PgBouncer loses between
    transactions.
    """
    rest = rows = rows.order_by("pk")
    while keys := list(rest.values_list("pk", flat=True)[:size]):
        yield list(rest.filter(pk__lte=keys[-1]))
        rest = rows.filter(pk__gt=keys[-1])
