"""Import booking logs, and clear away the imports that were interrupted or undone."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from django.db import DatabaseError, IntegrityError, transaction

from recommender.ingest.booking_table import delete_bookings, write_bookings
from recommender.ingest.layout import ColumnMapping
from recommender.ingest.logs import MAX_BYTES, Chunk, log_layout, read_log
from recommender.models import BookingImport, RejectedRow
from travelsite.core.errors import InputError
from travelsite.core.files.sources import open_source
from travelsite.core.work.leases import FREE, Lease

MOST_LISTED_REJECTS = 100_000
_CHUNKS_PER_COMMIT = 100

Status = BookingImport.Status
Progress = Callable[[int, int], None]  # lines done, and lines in all


def import_bookings(
    given: str | Path,
    mapping: ColumnMapping | None = None,
    date_order: str = "",
    name: str = "",
    progress: Progress = lambda done, total: None,
    invented: bool = False,
) -> dict[str, Any]:
    """Store a log. The result has the import's `id`, and `imported` and `rejected` counts."""
    with open_source(given, name, MAX_BYTES) as source:
        layout = log_layout(source, mapping or {})
        content_hash, line_count = _survey(layout.table.path)
        if earlier := _repeat_of(content_hash):
            return earlier
        clear_abandoned_imports()
        with Lease(BookingImport) as lease:
            with transaction.atomic():  # so that it is never seen without its lease
                record = BookingImport.objects.create(
                    name=source.name, content_hash=content_hash, is_invented=invented
                )
                lease.claim(BookingImport, [record.pk])
            try:
                for done in _store(record, lease, read_log(layout, date_order)):
                    progress(done, line_count)
                _publish(record, lease)
            except BaseException as error:
                with suppress(DatabaseError):  # what stays is hidden, and is cleared later
                    _discard(record)
                if isinstance(error, IntegrityError) and (earlier := _repeat_of(content_hash)):
                    return earlier  # the same file was imported alongside
                raise
    return {"id": record.pk, "imported": record.imported, "rejected": record.rejected}


def usable_imports() -> list[BookingImport]:
    """What training reads. Invented logs step aside as soon as there is a real one."""
    complete = list(BookingImport.objects.filter(status=Status.COMPLETE).order_by("pk"))
    return [record for record in complete if not record.is_invented] or complete


def fingerprint(imports: list[BookingImport]) -> str:
    return hashlib.sha256(repr([(x.pk, x.content_hash) for x in imports]).encode()).hexdigest()


def clear_abandoned_imports() -> None:
    with Lease(BookingImport) as lease:
        abandoned = BookingImport.objects.filter(FREE, status=Status.IMPORTING)
        for record in lease.claim(BookingImport, abandoned.values_list("pk", flat=True)):
            _discard(record)


def _discard(record: BookingImport) -> None:
    stored = BookingImport.objects.filter(pk=record.pk)
    if not stored.filter(status=Status.COMPLETE).exists():
        delete_bookings(record)
        stored.delete()


def _repeat_of(content_hash: str) -> dict[str, Any] | None:
    same = BookingImport.objects.filter(content_hash=content_hash, status=Status.COMPLETE).first()
    return {"id": same.pk, "imported": 0, "rejected": 0, "already_imported": True} if same else None


def _survey(path: Path) -> tuple[str, int]:
    digest, lines = hashlib.sha256(), 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
            lines += block.count(b"\n")
    return digest.hexdigest(), lines


def _store(record: BookingImport, lease: Lease, chunks: Iterator[Chunk]) -> Iterator[int]:
    """Commit the chunks some at a time, and yield the number of rows gone through."""
    rejects: list[RejectedRow] = []

    def counted(chunk: Chunk) -> Chunk:
        listed = sorted(chunk.problems.items())[: max(0, MOST_LISTED_REJECTS - record.rejected)]
        rejects.extend(RejectedRow(source=record, line=n, cause=cause) for n, cause in listed)
        record.imported += len(chunk.lines)
        record.rejected += len(chunk.problems)
        return chunk

    for first in chunks:
        write_bookings(record, map(counted, chain([first], islice(chunks, _CHUNKS_PER_COMMIT - 1))))
        _update(record, lease, imported=record.imported, rejected=record.rejected)
        RejectedRow.objects.bulk_create(rejects)
        rejects.clear()
        yield record.imported + record.rejected


def _publish(record: BookingImport, lease: Lease) -> None:
    if not record.imported:
        first = record.rejected_rows.order_by("line").first()
        raise InputError(
            f"{record.name}, {first}. No row of the file can be used."
            if first
            else f"{record.name}: there are no rows below the header"
        )
    with transaction.atomic():
        _update(record, lease, status=Status.COMPLETE)


def _update(record: BookingImport, lease: Lease, **fields: Any) -> None:
    if not lease.held(BookingImport).filter(pk=record.pk).update(**fields):
        raise InputError(f"{record.name}: the import stalled and was given up; run it again")
