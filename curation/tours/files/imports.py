"""Import a file of decisions on tours. It is all or nothing, and one act that can be undone."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from django.contrib.auth import get_user_model
from django.db import transaction

from catalog.corrections import Decision, decide_tours
from catalog.models import TourNumber, Verdict
from classifier.text_files import read_records
from curation.pipeline.depth import guide_crawler
from curation.tours.files.reader import COLUMNS, Reader
from travelsite.core.batches import batches
from travelsite.core.errors import InputError
from travelsite.core.files.sources import open_source
from travelsite.core.files.uploads import Upload, fetched
from travelsite.core.work.jobs import Log

_MOST_LINES = 20  # of errors, or of notes
_OUTCOME = (
    "Tours added: {added:,}; corrected: {corrected:,}; hidden: {hidden:,}; "
    "shown again: {shown:,}; unchanged: {unchanged:,}."
)


@dataclass
class Outcome:
    counts: dict[str, int]
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        return [_OUTCOME.format(**self.counts), *self.notes]


def import_tour_file(given: str | Path, name: str = "", author: Any = None) -> Outcome:
    """`given` is a path or an address, and `name` what to call it. A bad file raises InputError."""
    reader = Reader()
    with open_source(given, name) as source:
        for rows in batches(read_records(source, COLUMNS)):
            reader.read(rows)
    if reader.errors:
        raise InputError("\n".join([*_first(reader.errors, "errors"), "Nothing was imported."]))
    # Without the query, which may hold a key to the file.
    origin = PurePosixPath(source.name.partition("?")[0]).name or "a file"
    with transaction.atomic():
        added = reader.added.values()
        numbers = TourNumber.objects.bulk_create(TourNumber(site_id=site) for site, _ in added)
        decisions = [
            Decision(number.pk, Verdict.ADDED, values)
            for number, (_, values) in zip(numbers, added, strict=True)
        ]
        decide_tours([*reader.decisions, *decisions], author, origin)
        guide_crawler({site for site, _ in added})
    names = ("rows", "added", "corrected", "hidden", "shown", "unchanged")
    return Outcome({x: reader.counts[x] for x in names}, _first([*reader.notes], "notes"))


def import_uploaded_tours(log: Log, upload: Upload, author_id: int) -> dict[str, int]:
    """A job."""
    with fetched(upload) as path:
        author = get_user_model().objects.filter(pk=author_id).first()
        outcome = import_tour_file(path, upload["name"], author)
    for line in outcome.lines():
        log(line)
    return outcome.counts


def _first(lines: list[str], noun: str) -> list[str]:
    more = len(lines) - _MOST_LINES
    return lines[:_MOST_LINES] + ([f"And {more:,} more {noun}."] if more > 0 else [])
