"""Import booking logs, and clear away the imports that were interrupted or undone."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NotRequired, TypedDict

from django.db import DatabaseError, transaction
from django.db.models import QuerySet

from recommender import columns as c
from recommender.ingest.booking_table import delete_bookings, write_bookings
from recommender.ingest.layout import FileLayout, FileOptions
from recommender.ingest.logs import MAX_BYTES, Chunk, log_layout, read_log
from recommender.models import BookingImport, RejectedRow
from travelsite.core.errors import InputError
from travelsite.core.files.sources import open_source
from travelsite.core.work.leases import FREE, Lease

MOST_LISTED_REJECTS = 100_000
_CHUNKS_PER_COMMIT = 100

Status = BookingImport.Status
Progress = Callable[[int, int], None]  # lines done, and lines in all


class ImportResult(TypedDict):
    id: int
    imported: int
    rejected: int
    repeated: int  # rows that an earlier import brought
    already_imported: NotRequired[bool]  # as a whole: `id` is the earlier import's


def import_bookings(
    given: str | Path,
    options: FileOptions | None = None,
    name: str = "",
    progress: Progress = lambda done, total: None,
    on_layout: Callable[[FileLayout], None] = lambda layout: None,
    invented: bool = False,
) -> ImportResult:
    options = options or FileOptions()
    with open_source(given, name, MAX_BYTES) as source:
        on_layout(layout := log_layout(source, options))
        content_hash, line_count = _survey(layout.table.path)
        if earlier := _complete().filter(content_hash=content_hash).first():
            return _nothing_added(earlier)
        settle_imports()
        with Lease(BookingImport) as lease:
            with transaction.atomic():  # so that it is never seen without its lease
                record = BookingImport.objects.create(
                    name=source.name, content_hash=content_hash, is_invented=invented
                )
                lease.claim(BookingImport, [record.pk])
            try:
                for done in _store(record, lease, read_log(layout, options.date_order)):
                    progress(done, line_count)
                earlier = _publish(record, lease)
            finally:
                with suppress(DatabaseError):  # what stays is hidden, and is cleared later
                    _discard_unless_complete(record)
    if earlier:
        return _nothing_added(earlier)
    return ImportResult(
        id=record.pk, imported=record.imported, rejected=record.rejected, repeated=record.repeated
    )


def usable_imports() -> list[BookingImport]:
    """What training reads. Invented logs step aside as soon as there is a real one."""
    complete = list(_complete())
    return [record for record in complete if not record.is_invented] or complete


def fingerprint(imports: list[BookingImport]) -> str:
    facts = [(x.pk, x.content_hash, x.imported, x.is_compared) for x in imports]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def settle_imports() -> None:
    """Clear away what killed imports left, and mark the repeats anew where an undo calls for it."""
    with Lease(BookingImport) as lease:
        abandoned = BookingImport.objects.filter(FREE, status=Status.IMPORTING)
        for record in lease.claim(BookingImport, abandoned.values_list("pk", flat=True)):
            _discard_unless_complete(record)
    while stale := _complete().filter(is_compared=False).first():
        _compare(stale, others := _rivals(stale))
        with transaction.atomic():
            if _are_still_the_rivals(others, stale):
                stale.is_compared = True
                stale.save(update_fields=["imported", "repeated", "is_compared"])


def _complete() -> QuerySet[BookingImport]:
    return BookingImport.objects.filter(status=Status.COMPLETE).order_by("pk")


def _nothing_added(earlier: BookingImport) -> ImportResult:
    return ImportResult(
        id=earlier.pk, imported=0, rejected=0, repeated=earlier.rows, already_imported=True
    )


def _discard_unless_complete(record: BookingImport) -> None:
    stored = BookingImport.objects.filter(pk=record.pk)
    if not stored.filter(status=Status.COMPLETE).exists():
        delete_bookings(record)
        stored.delete()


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
    filled: set[str] = set()

    def counted(chunk: Chunk) -> Chunk:
        listed = sorted(chunk.problems.items())[: max(0, MOST_LISTED_REJECTS - record.rejected)]
        rejects.extend(RejectedRow(source=record, line=n, cause=cause) for n, cause in listed)
        filled.update(x for x in chunk.cells.keys() - filled if any(chunk.cells[x]))
        record.imported += len(chunk.lines)
        record.rejected += len(chunk.problems)
        return chunk

    for first in chunks:
        write_bookings(record, counted(first), map(counted, islice(chunks, _CHUNKS_PER_COMMIT - 1)))
        record.columns = [name for name in c.STORED_COLUMNS if name in filled]
        _save(record, lease, "imported", "rejected", "columns")
        RejectedRow.objects.bulk_create(rejects)
        rejects.clear()
        yield record.imported + record.rejected


def _publish(record: BookingImport, lease: Lease) -> BookingImport | None:
    """Make it count, unless it is a copy of an earlier import: that one is returned."""
    if not record.imported:
        first = record.rejected_rows.order_by("line").first()
        raise InputError(
            f"{record.name}, {first}. No row of the file can be used."
            if first
            else f"{record.name}: there are no rows below the header"
        )
    while not (earlier := _compare(record, others := _rivals(record))):
        with transaction.atomic():
            if _are_still_the_rivals(others, record):
                record.status, record.is_compared = Status.COMPLETE, True
                _save(record, lease, "status", "imported", "repeated", "is_compared")
                break
    return earlier


def _rivals(record: BookingImport) -> list[BookingImport]:
    """The imports whose rows count ahead of this one's."""
    settled = _complete().filter(is_invented=record.is_invented, is_compared=True)
    return list(settled.exclude(pk=record.pk))


def _compare(record: BookingImport, others: list[BookingImport]) -> BookingImport | None:
    """Mark and count the repeats. Returns an import of which this one is a mere copy."""
    if not (others or record.repeated):
        return None
    from recommender.ingest.repeats import mark_repeats

    repeats = mark_repeats(record, others)
    record.imported, record.repeated = record.rows - repeats.rows, repeats.rows
    return next((x for x in others if x.content_hash == record.content_hash), repeats.copy_of)


def _are_still_the_rivals(others: list[BookingImport], record: BookingImport) -> bool:
    """An import may have ended or been undone meanwhile. None can until this transaction ends."""
    list(BookingImport.objects.select_for_update().order_by("pk").values_list("pk"))
    return fingerprint(_rivals(record)) == fingerprint(others)


def _save(record: BookingImport, lease: Lease, *names: str) -> None:
    fields = {name: getattr(record, name) for name in names}
    if not lease.held(BookingImport).filter(pk=record.pk).update(**fields):
        raise InputError(f"{record.name}: the import stalled and was given up; run it again")
