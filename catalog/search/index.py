"""Which entries hold a term: SQLite's FTS5 and PostgreSQL's full text behind one interface.

Terms arrive ready-made from `terms.py`, so both databases give the same answers. They hold only
letters, digits and underscores, and are passed as parameters.
"""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import connection

from travelsite.core.batches import batches
from travelsite.core.bulk import insert_values

TABLE = "catalog_search"


class Index:
    schema: tuple[str, ...]
    _key: str
    _marks: str
    _select: str
    _or: str
    _quote: str

    def store(self, terms_by_key: Mapping[int, Collection[str]]) -> None:
        self.remove(terms_by_key)
        rows = [(key, " ".join(terms_by_key[key])) for key in sorted(terms_by_key)]
        insert_values(TABLE, (self._key, "terms"), rows, marks=self._marks)

    def remove(self, keys: Collection[int]) -> None:
        with connection.cursor() as cursor:
            for batch in batches(keys):
                marks = ",".join(["%s"] * len(batch))
                cursor.execute(f"DELETE FROM {TABLE} WHERE {self._key} IN ({marks})", batch)

    def find(self, terms: Collection[str]) -> Any:
        """An array of the keys that hold any of the terms."""
        import numpy as np

        asked = self._or.join(f"{self._quote}{x}{self._quote}" for x in terms or "_")
        with connection.cursor() as cursor:
            # One string of keys crosses the driver many times faster than a row for each.
            cursor.execute(self._select, [asked])
            return np.fromstring(cursor.fetchone()[0] or "", np.int64, sep=" ")


class SqliteIndex(Index):
    schema = (
        f"CREATE VIRTUAL TABLE {TABLE} USING fts5"
        "(terms, tokenize=\"ascii tokenchars '_'\", detail=none, columnsize=0)",
    )
    _key = "rowid"
    _marks = "%s, %s"
    _select = f"SELECT group_concat(rowid, ' ') FROM {TABLE} WHERE {TABLE} MATCH %s"
    _or, _quote = " OR ", '"'


class PostgresIndex(Index):
    schema = (
        f"CREATE TABLE {TABLE} (key bigint PRIMARY KEY, terms tsvector NOT NULL)",
        f"CREATE INDEX {TABLE}_terms ON {TABLE} USING gin (terms)"
        " WITH (gin_pending_list_limit = 512)",
        # The planner takes @@ to be nearly free, and would read every row for a common word.
        f"CREATE FUNCTION {TABLE}_keys(tsquery) RETURNS text LANGUAGE sql STABLE"
        " SET enable_seqscan = off SET jit = off SET max_parallel_workers_per_gather = 0"
        f" AS $$SELECT string_agg(key::text, ' ') FROM {TABLE} WHERE terms @@ $1$$",
    )
    _key = "key"
    _marks = "%s, array_to_tsvector(string_to_array(%s, ' '))"
    _select = f"SELECT {TABLE}_keys(%s::tsquery)"
    _or, _quote = " | ", "'"


def search_index() -> Index:
    return PostgresIndex() if connection.vendor == "postgresql" else SqliteIndex()
