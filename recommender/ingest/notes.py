"""What to tell whoever imported a booking log."""

from collections.abc import Iterator

from recommender import columns as c
from recommender.ingest.fields import LOG_FIELDS
from recommender.ingest.imports import ImportResult
from recommender.ingest.layout import FileLayout
from recommender.models import BookingImport
from recommender.serve.picks import BOOKINGS, FLOORS, TRAVELLERS

_SHOWN_REJECTS = 5
_MOST_HEADINGS = 30


def layout_notes(layout: FileLayout) -> Iterator[str]:
    for field, names in layout.mapping.items():
        if names != [field]:
            yield f"Column {layout.heading(field)!r} is read as {field}: {LOG_FIELDS[field].label}"
    if unused := layout.unused_headings():
        yield f"Ignored columns: {', '.join(unused[:_MOST_HEADINGS])}"


def result_notes(name: str, result: ImportResult) -> Iterator[str]:
    record = BookingImport.objects.get(pk=result["id"])
    if result.get("already_imported"):
        yield (
            f"{name} is already there as import {record.pk} ({record.name}); nothing was added. "
            "To read it with other columns, undo that import first."
        )
        return
    if record.repeated:
        yield f"{record.repeated:,} rows came with an earlier import, and count once."
    for row in record.rejected_rows.order_by("line")[:_SHOWN_REJECTS]:
        yield f"{name}, {row}"
    if c.USER not in record.columns:
        yield (
            f"No column tells the guests apart, so a suggestion takes {FLOORS[BOOKINGS]} bookings "
            f"to be shown instead of {FLOORS[TRAVELLERS]} travellers."
        )
