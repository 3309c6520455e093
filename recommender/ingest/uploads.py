"""Import a file that was uploaded in the admin, as a job."""

from typing import Any

from django.core.files import File

from recommender.ingest.descriptions import import_clusters, import_destinations
from recommender.ingest.imports import import_bookings
from recommender.ingest.layout import ColumnMapping
from travelsite.core.files.uploads import Upload, fetched, store_upload
from travelsite.core.models import Job
from travelsite.core.work.jobs import Log, start_job


def start_import(
    kind: str, file: "File[bytes]", user: Any, mapping: ColumnMapping, date_order: str = ""
) -> Job:
    """`kind` is "bookings", "destinations" or "clusters"."""
    upload, options = store_upload(file), {"mapping": mapping, "date_order": date_order}
    title = f"Import {kind} from {upload['name']}"[:200]
    return start_job(title, import_upload, user, kind=kind, upload=upload, **options)


def import_upload(
    log: Log, kind: str, upload: Upload, mapping: ColumnMapping, date_order: str
) -> dict[str, Any]:
    name, tenths = upload["name"], 0

    def progress(done: int, total: int) -> None:
        nonlocal tenths
        if tenths < (tenths := 10 * done // max(done, total, 1)):
            log(f"Read {done:,} of {max(done, total):,} lines")

    with fetched(upload) as path:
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
