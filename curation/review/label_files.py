"""Import a label file: add its sites, merge its labels, and republish what changed."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from django.contrib.auth import get_user_model
from django.db import transaction

from classifier.labels.files import LabelEntry, LabelFile, Merge
from classifier.models import Label
from crawler.models import Site
from crawler.sites import add_sites
from curation.pipeline.steps import publish_decided
from curation.tour_types import adopt_types, apply_soon
from travelsite.core.batches import batches
from travelsite.core.errors import InputError
from travelsite.core.files.sources import open_source
from travelsite.core.files.uploads import Upload, fetched
from travelsite.core.work.jobs import Log

MOST_NOTES = 20
_OUTCOME = (
    "Labels added: {added:,}; changed: {changed:,}; unchanged: {unchanged:,}. "
    "Fields kept against the file: {kept_fields:,}. New sites to crawl: {new_sites:,}."
)
_TYPE_PERMISSIONS = ("classifier.add_tourtype", "classifier.change_tourtype")
_FIELD_TITLES = {"is_operator": "verdict", "types": "types", "places": "places"}
Key = TypeVar("Key")


def import_label_file(
    given: str | Path, name: str = "", author: Any = None, less_trusted: bool = False
) -> dict[str, Any]:
    """All or nothing: a bad file raises InputError. Returns counts, and `notes` for the user.

    `given` is a path or an address, `name` what to call it, and `author` a user or None.
    """
    # An export's history names other people as authors, so a curator's upload cannot restore it.
    is_restoring = not less_trusted and (author is None or author.is_superuser)
    takes_types = not less_trusted and (author is None or author.has_perms(_TYPE_PERMISSIONS))
    with open_source(given, name) as source:
        file = LabelFile(source, less_trusted, is_restoring, takes_types)
    of_sites = [entry for entry in file.entries if entry.url]
    with transaction.atomic():
        notes = adopt_types(file.types.values())
        # Without the query, which may hold a key to the file.
        merge = Merge(PurePosixPath(source.name.partition("?")[0]).name, author)
        ids = _site_ids({entry.key for entry in of_sites})
        added = add_sites(entry.url for entry in of_sites if entry.key not in ids)
        ids |= _site_ids({entry.key for entry in of_sites} - ids.keys())
        merge.sites(_combined((ids[entry.key], entry) for entry in of_sites))
        merge.texts(_combined((x.key, x) for x in file.entries if not x.url).values())
        publish_decided(merge.changed_sites)
        if notes:
            apply_soon(author)
    notes += [f"{x} has changed hands, and waits for a curator." for x in merge.outlived]
    notes += [_kept(label, name) for label, name in merge.newer[:MOST_NOTES]]
    unnamed = len(merge.newer[MOST_NOTES:])
    notes += file.places.guesses
    if more := len(notes[MOST_NOTES:]) + unnamed:
        notes[MOST_NOTES:] = [f"And {more:,} more notes like these."]
    counts = {"rows": file.rows, "blank": file.blank, **merge.counts, "new_sites": added.new}
    return counts | {"notes": notes}


def import_uploaded_labels(
    log: Log, upload: Upload, author_id: int, less_trusted: bool
) -> dict[str, Any]:
    """A job."""
    with fetched(upload) as path:
        # Without an author, the file would be trusted like one given on the command line.
        if not (author := get_user_model().objects.filter(pk=author_id).first()):
            raise InputError("The user who uploaded the file has been deleted.")
        counts = import_label_file(path, upload["name"], author, less_trusted)
    for line in outcome(counts):
        log(line)
    return counts


def outcome(counts: dict[str, Any]) -> list[str]:
    return [_OUTCOME.format(**counts), *counts["notes"]]


def _kept(label: Label, name: str) -> str:
    by = f" by {label.author}" if label.author else ""
    return f"Kept the newer {_FIELD_TITLES[name]} of {label}, changed{by} after this export."


def _site_ids(keys: set[str]) -> dict[str, int]:
    """By the address as first given, or else by the one that the site has moved to."""
    found: dict[str, int] = {}
    for column in "home_key", "key":
        for batch in batches(keys):
            sites = Site.objects.filter(**{f"{column}__in": batch})
            found.update(sites.order_by("-pk").values_list(column, "pk"))
    return found


def _combined(entries: Iterable[tuple[Key, LabelEntry]]) -> dict[Key, LabelEntry]:
    combined: dict[Key, LabelEntry] = {}
    for key, entry in entries:
        if (first := combined.setdefault(key, entry)) is not entry:
            first.absorb(entry)
    return combined
