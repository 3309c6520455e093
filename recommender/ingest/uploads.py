"""Look into a file that was uploaded in the admin, and import it as a job."""

import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple, TypedDict

from django.core.files import File

from recommender import columns as c
from recommender.ingest.dates import needs_order
from recommender.ingest.description_files import FEATURE
from recommender.ingest.descriptions import import_clusters, import_destinations
from recommender.ingest.fields import CLUSTER_FIELDS, DESTINATION_FIELDS, LOG_FIELDS, Fields
from recommender.ingest.imports import ImportResult, import_bookings
from recommender.ingest.layout import SAMPLE_ROWS, ColumnMapping, FileOptions, find_layout
from recommender.ingest.notes import result_notes
from travelsite.core.errors import InputError
from travelsite.core.files.sources import open_source
from travelsite.core.files.uploads import Upload, fetched, store_upload
from travelsite.core.models import Job
from travelsite.core.work.jobs import Log, start_job

_MAX_BYTES = 2 << 30  # unpacked: the web server unpacks it to show its columns
_MOST_COLUMNS = 300
_SHOWN_VALUES, _LONGEST_VALUE = 3, 40


class FileKind(NamedTuple):
    fields: Fields
    required: Sequence[Sequence[str]]  # one field of each


FILE_KINDS = {
    "bookings": FileKind(LOG_FIELDS, [(c.HOTEL, c.CLUSTER), (c.DESTINATION, c.MARKET)]),
    "destinations": FileKind(DESTINATION_FIELDS, [(c.DESTINATION, c.MARKET)]),
    "clusters": FileKind(CLUSTER_FIELDS, [(c.CLUSTER,)]),
}


class ColumnPreview(TypedDict):
    name: str
    heading: str
    values: list[str]
    field: str  # the proposal; empty to ignore it
    needs_date_order: bool  # no date in the file can tell whether day or month comes first


class Preview(TypedDict):
    upload: Upload
    columns: list[ColumnPreview]
    features: int  # columns d1, d2 and so on, which are not listed


class DescriptionResult(TypedDict):
    imported: int


def preview_upload(kind: str, file: "File[bytes]") -> Preview:
    """Store the file, if it can be read, and tell what its columns seem to be."""
    with tempfile.NamedTemporaryFile(prefix="tourscout-") as copy:
        copy.writelines(file.chunks())
        copy.flush()
        with open_source(copy.name, file.name or "upload", _MAX_BYTES) as source:
            layout = find_layout(source, FILE_KINDS[kind].fields, FileOptions())
    rows = len(layout.samples[layout.names[0]])
    if not rows:
        raise InputError(f"{layout.table.name}: there are no rows below the header")
    proposed = {names[0]: field for field, names in layout.mapping.items()}
    features = {x for x in layout.names if kind == "destinations" and FEATURE.fullmatch(x)}
    dates = [
        x
        for field in c.DATES
        for name in layout.mapping.get(field, ())
        for x in layout.samples[name]
    ]
    columns = [
        ColumnPreview(
            name=name,
            heading=heading[:100],
            values=[x[:_LONGEST_VALUE] for x in dict.fromkeys(filter(None, cells))][:_SHOWN_VALUES],
            field=proposed.get(name, ""),
            needs_date_order=rows < SAMPLE_ROWS // 2
            and needs_order(cells)
            and needs_order([*cells, *dates]),
        )
        for (name, cells), heading in zip(layout.samples.items(), layout.header.cells, strict=True)
        if name not in features and (heading or any(cells))
    ]
    file.seek(0)
    return Preview(
        upload=store_upload(file), columns=columns[:_MOST_COLUMNS], features=len(features)
    )


def start_import(kind: str, upload: Upload, user: Any, options: FileOptions | None = None) -> Job:
    """`kind` is one of FILE_KINDS."""
    title = f"Import {kind} from {upload['name']}"[:200]
    arguments = asdict(options or FileOptions())
    return start_job(title, import_upload, user, kind=kind, upload=upload, **arguments)


def import_upload(
    log: Log,
    kind: str,
    upload: Upload,
    mapping: ColumnMapping,
    date_order: str,
    ignored: Sequence[str] = (),
) -> ImportResult | DescriptionResult:
    name, options, tenths = upload["name"], FileOptions(mapping, ignored, date_order), 0

    def progress(done: int, total: int) -> None:
        nonlocal tenths
        if done < total - SAMPLE_ROWS and tenths < (tenths := 10 * done // total):
            log(f"Read {done:,} of {total:,} lines")

    with fetched(upload) as path:
        if kind != "bookings":
            read = import_destinations if kind == "destinations" else import_clusters
            count = read(path, options, name)
            log(f"Imported {count:,}.")
            return DescriptionResult(imported=count)
        result = import_bookings(path, options, name, progress)
    log("Imported {imported:,}, rejected {rejected:,}.".format(**result))
    for note in result_notes(name, result):
        log(note)
    return result
