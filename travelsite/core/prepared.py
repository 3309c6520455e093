"""Queries by key whose SQL is written once.

The ORM takes several times as long to write a small query as the database takes to answer it, and a
public page asks half a dozen. This uses the compiler of the pinned Django, which is no public API.
"""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import QuerySet, query

Row = TypeVar("Row")

_ONE_KEY = "IN (%s)"


class Prepared(Generic[Row]):
    """Decorates a function from keys to a query for models or for `values_list` tuples.

    The query's last parameter must be its filter `…__in=keys`.
    """

    def __init__(self, rows_with: Callable[[list[Any]], QuerySet[Any, Row]]) -> None:
        self._rows_with = rows_with

    def __call__(self, keys: Collection[Any]) -> list[Row]:
        if not keys:
            return []
        compiler, sql, parameters = self._compiled
        before, _, after = sql.rpartition(_ONE_KEY)
        with connection.cursor() as cursor:
            marks = ",".join(["%s"] * len(keys))
            cursor.execute(f"{before}IN ({marks}){after}", [*parameters[:-1], *keys])
            rows = compiler.results_iter([cursor.fetchall()], tuple_expected=True)
        return list(rows if compiler.query.values_select else map(self._model, rows))

    @cached_property
    def _compiled(self) -> tuple[Any, str, tuple[Any, ...]]:
        compiler = self._rows_with([0]).query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        assert _ONE_KEY in sql and str(parameters[-1]) == "0", sql
        return compiler, sql, tuple(parameters)

    @cached_property
    def _model(self) -> Callable[[Any], Any]:
        """Makes a row a model with those that `select_related` names, as a query set does."""
        compiler = self._compiled[0]
        model, own = compiler.klass_info["model"], compiler.klass_info["select_fields"]
        names = [compiler.select[at][0].target.attname for at in own]
        relations = query.get_related_populators(  # type: ignore[call-arg]  # newer stubs
            compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS
        )

        def made_of(row: Any) -> Any:
            made = model.from_db(DEFAULT_DB_ALIAS, names, [row[at] for at in own])
            for relation in relations:
                relation.populate(row, made)
            return made

        return made_of
