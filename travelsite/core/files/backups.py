"""Every table in one file that either database can load, in this release or a later one.

The file is a zip: `manifest.json` names the migrations in force and each table's columns, and each
table is JSON Lines, a list of rows a line. Restoring goes back to those migrations, loads the rows
and migrates forward again, so an old backup is upgraded by the same steps as an old installation.
"""

import base64
import json
import os
import tempfile
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import IntegrityError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Field, Model

from travelsite import __version__
from travelsite.core.batches import batches
from travelsite.core.bulk import insert_rows
from travelsite.core.errors import InputError

FORMAT = 1
_MANIFEST = "manifest.json"
_NOT_CARRIED = {"sessions.session"}  # they are signed with a key that stays behind
_MISSHAPEN = (LookupError, ValueError, TypeError, AttributeError)  # raised by JSON of another shape
_NARROW_BATCH, _WIDE_BATCH = 5000, 20
_READERS: dict[str, Callable[[Any], Any]] = {
    "BinaryField": base64.b64decode,
    "DateTimeField": datetime.fromisoformat,
    "DateField": date.fromisoformat,
    "UUIDField": uuid.UUID,
}


def write_backup(path: Path) -> int:
    """Write a consistent copy while the product runs; return the number of rows."""
    columns_by_table, total = {}, 0
    # A temporary file is its owner's alone, and replaces an earlier backup only when complete.
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".backup-") as draft:
        with (
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            _snapshot(),
        ):
            for model in apps.get_models(include_auto_created=True):
                name = model._meta.label_lower
                if name not in _NOT_CARRIED and not model._meta.proxy:
                    columns_by_table[name] = [x.attname for x in model._meta.concrete_fields]
                    total += _write_table(archive, model, columns_by_table[name])
            manifest = {
                "format": FORMAT,
                "release": __version__,
                "migrations": MigrationExecutor(connection).loader.graph.leaf_nodes(),
                "tables": columns_by_table,
            }
            archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, finished := f"{draft.name}.done")
        Path(finished).replace(path)
    return total


def load_backup(path: Path) -> int:
    """Replace everything in the database; return the number of rows. A bad file loads nothing."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            executor = MigrationExecutor(connection)
            targets = [(app, name) for app, name in manifest["migrations"]]
            if manifest["format"] > FORMAT or not executor.loader.graph.nodes.keys() >= set(
                targets
            ):
                raise InputError(f"{path}: made by the later release {manifest['release']}")
            try:
                executor.migrate(targets)
                then = executor.loader.project_state(targets).apps
                tables = {then.get_model(x): columns for x, columns in manifest["tables"].items()}
                return _replace_tables(archive, tables)
            finally:
                call_command("migrate", verbosity=0)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (zipfile.BadZipFile, zlib.error, *_MISSHAPEN, IntegrityError) as error:
        raise InputError(f"{path}: not a whole Tourscout backup ({error})") from error


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
            return
        cursor.execute("BEGIN DEFERRED")  # atomic() would take the write lock and stop the workers
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_table(archive: zipfile.ZipFile, model: type[Model], columns: list[str]) -> int:
    kinds = {field.get_internal_type() for field in model._meta.concrete_fields}
    size = _WIDE_BATCH if kinds & {"BinaryField", "JSONField", "TextField"} else _NARROW_BATCH
    rows, count = model._base_manager.order_by("pk").values_list(*columns).iterator(size), 0
    with archive.open(f"{model._meta.label_lower}.jsonl", "w", force_zip64=True) as file:
        for batch in batches(rows, size):
            file.write(json.dumps(batch, default=_as_text, separators=(",", ":")).encode() + b"\n")
            count += len(batch)
    return count


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


@transaction.atomic
def _replace_tables(archive: zipfile.ZipFile, tables: dict[type[Model], list[str]]) -> int:
    """Foreign keys are checked at the commit, so the order of the tables does not matter."""
    names, total = [model._meta.db_table for model in tables], 0
    # SQLite needs no cascade, and Django would follow it by a schema that it cached earlier.
    flush = connection.ops.sql_flush(no_style(), names, allow_cascade=connection.vendor != "sqlite")
    connection.ops.execute_sql_flush(flush)
    for model, columns in tables.items():
        by_name = {field.attname: field for field in model._meta.concrete_fields}
        fields = [by_name[column] for column in columns]
        with archive.open(f"{model._meta.label_lower}.jsonl") as file:
            rows = (row for line in file for row in json.loads(line))
            total += insert_rows(model, [str(x.column) for x in fields], _prepared(fields, rows))
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables)):
            cursor.execute(statement)
    return total


def _prepared(fields: "list[Field[Any, Any]]", rows: Iterable[list[Any]]) -> Iterator[list[Any]]:
    database = connections["default"]
    special = [
        (position, field, _READERS.get(kind, lambda value: value))
        for position, field in enumerate(fields)
        if (kind := field.get_internal_type()) in (*_READERS, "JSONField")
    ]
    for row in rows:
        for position, field, read in special:
            if row[position] is not None:
                row[position] = field.get_db_prep_save(read(row[position]), database)
        yield row
