"""Files uploaded in the admin. They wait in the database, since workers share no disk."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.files import File
from django.db import DatabaseError
from django.utils import timezone

from recommender.importing import import_bookings
from recommender.models import UploadPart
from recommender.naming import import_clusters, import_destinations
from recommender.reading.layout import ColumnMapping
from travelsite.core.errors import InputError
from travelsite.core.jobs import Log, start_job
from travelsite.core.models import Job

_PART_BYTES = 4 << 20
_ORPHAN_AGE = timedelta(days=7)


def start_import(
    kind: str, file: "File[bytes]", user: Any, mapping: ColumnMapping, date_order: str = ""
) -> Job:
    """`kind` is "bookings", "destinations" or "clusters"."""
    UploadPart.objects.filter(created_at__lt=timezone.now() - _ORPHAN_AGE).delete()
    upload, name = str(uuid.uuid4()), file.name or "upload"
    while content := file.read(_PART_BYTES):
        UploadPart.objects.create(upload=upload, content=content)
    arguments = {"name": name, "mapping": mapping, "date_order": date_order, "size": file.size}
    title = f"Import {kind} from {name}"[:200]
    return start_job(title, import_upload, user, kind=kind, upload=upload, **arguments)


def import_upload(
    log: Log, kind: str, upload: str, size: int, name: str, mapping: ColumnMapping, date_order: str
) -> dict[str, Any]:
    tenths = 0

    def progress(done: int, total: int) -> None:
        nonlocal tenths
        if tenths < (tenths := 10 * done // max(done, total, 1)):
            log(f"Read {done:,} of {max(done, total):,} lines")

    with _fetched(upload) as path:
        if path.stat().st_size != size:
            raise InputError(f"{name} is no longer stored. Upload it again.")
        if kind == "bookings":
            result = import_bookings(path, mapping, date_order, name, progress)
        else:
            read = import_destinations if kind == "destinations" else import_clusters
            result = {"imported": read(path, mapping, name), "rejected": 0}
    if result.get("already_imported"):
        log("This file was imported before; nothing was added.")
    else:
        log("Imported {imported:,}, rejected {rejected:,}.".format(**result))
    return result


@contextmanager
def _fetched(upload: str) -> Iterator[Path]:
    """The file on this worker's disk. Its parts stay only if the job will be run again."""
    parts = UploadPart.objects.filter(upload=upload)
    with tempfile.NamedTemporaryFile(prefix="tourscout-") as file:
        for key in parts.order_by("pk").values_list("pk", flat=True):
            file.write(parts.get(pk=key).content)
        file.flush()
        try:
            yield Path(file.name)
        except Exception as error:
            if not isinstance(error, DatabaseError):
                parts.delete()
            raise
    parts.delete()
