"""Merge a file's entries into the stored labels, field by field. Call it in a transaction."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any

from django.contrib.auth import get_user_model
from django.utils import timezone

from classifier.labels.files.entries import LabelEntry, Revision, text_hash
from classifier.labels.resolve import changed_hands
from classifier.labels.store import FIELDS, revision_of, sources_after
from classifier.models import Label, LabelRevision, Statement
from classifier.tour_types import TourTypes
from crawler.sites import lock_sites
from travelsite.core.batches import batches

_IMPORT = Statement.Source.IMPORT
_STATED = [field.name for field in Statement._meta.fields]


class Merge:
    def __init__(self, origin: str, author: Any) -> None:
        self._origin, self._author = origin[-200:], author
        self.counts = {"added": 0, "changed": 0, "unchanged": 0, "kept_fields": 0}
        self.changed_sites: list[int] = []
        self.newer: list[tuple[Label, str]] = []  # the fields that were changed after the export
        self.outlived: list[Label] = []  # of sites that have changed hands
        self._types = TourTypes()

    def sites(self, entries: Mapping[int, LabelEntry]) -> None:
        for ids in batches(sorted(entries), 500):
            hashes = dict(lock_sites(ids).values_list("pk", "content_hash"))
            known = {label.site_id: label for label in Label.objects.filter(site__in=ids)}
            pairs = [(known.get(pk) or Label(site_id=pk), entries[pk]) for pk in ids]
            self._store(pairs, hashes)

    def texts(self, entries: Iterable[LabelEntry]) -> None:
        for batch in batches(entries, 500):
            by_hash = {text_hash(entry.text): entry for entry in batch}
            stored = Label.objects.filter(site=None, text_hash__in=by_hash).select_for_update()
            known = {label.text_hash: label for label in stored}
            pairs = [
                (known.get(key) or Label(text=entry.text, text_hash=key), entry)
                for key, entry in by_hash.items()
            ]
            self._store(pairs, {})

    def _store(self, pairs: list[tuple[Label, LabelEntry]], hashes: Mapping[Any, str]) -> None:
        keys = [label.pk for label, _ in pairs if label.pk]
        outlived = set(changed_hands().filter(pk__in=keys).values_list("pk", flat=True))
        histories = defaultdict(list)
        stored = LabelRevision.objects.filter(label__in=keys)
        for revision in stored.order_by("revision"):
            histories[revision.label_id].append(revision)
        names = {revision["author"] for _, entry in pairs for revision in entry.history}
        users = dict(
            get_user_model().objects.filter(username__in=names).values_list("username", "pk")
        )
        added: list[Label] = []
        changed: list[Label] = []
        revisions = []
        for label, entry in pairs:
            made = [] if label.pk else [_restored(label, old, users) for old in entry.history]
            if label.pk in outlived:  # the file may be about the earlier site as well
                self.counts["kept_fields"] += len(entry.values)
                self.outlived.append(label)
            elif stated := self._apply(entry, label, histories[label.pk]):
                label.sources = sources_after(label, stated, _IMPORT)
                label.source, label.origin, label.author = _IMPORT, self._origin, self._author
                label.content_hash = hashes.get(label.site_id, "")
                label.revision += 1
                label.made_at = timezone.now()
                made.append(revision_of(label))
            if made:
                (changed if label.pk else added).append(label)
                revisions += made
        Label.objects.bulk_create(added)
        # An upsert, since bulk_update takes milliseconds a row to build its query.
        Label.objects.bulk_create(
            changed, update_conflicts=True, unique_fields=["id"], update_fields=_STATED
        )
        LabelRevision.objects.bulk_create(revisions)
        self.changed_sites += [label.site_id for label in added + changed if label.site_id]
        self.counts["added"] += len(added)
        self.counts["changed"] += len(changed)
        self.counts["unchanged"] += len(pairs) - len(added) - len(changed)

    def _apply(self, entry: LabelEntry, label: Label, history: list[LabelRevision]) -> list[str]:
        """Returns the fields that it changed."""
        stated = []
        for name, given in entry.values.items():
            value, current = self._spelt(name, given), self._said(label, name)
            is_doubted = name in entry.less_trusted
            is_trusted = current not in (None, []) and name not in label.less_trusted
            if current != value and self._is_newer(name, history, entry.made_at):
                self.counts["kept_fields"] += 1
                self.newer.append((label, name))
            elif current != value and (
                (is_trusted and is_doubted) or self._was_corrected(name, value, history)
            ):
                self.counts["kept_fields"] += 1
            elif current != value or not (is_trusted or is_doubted):
                setattr(label, name, value)
                others = [other for other in label.less_trusted if other != name]
                label.less_trusted = [*others, name] if is_doubted else others
                stated.append(name)
        return stated

    def _is_newer(self, name: str, history: list[LabelRevision], exported: datetime | None) -> bool:
        """Whether the field was changed after the export, other than by this same file."""
        if exported is None:
            return False
        # Spreadsheets drop fractions of a second.
        exported += timedelta(seconds=0 if exported.microsecond else 1)
        return any(
            self._said(before, name) != self._said(after, name)
            for before, after in pairwise([LabelRevision(), *history])
            if after.made_at > exported and not self._is_own(after)
        )

    def _was_corrected(self, name: str, value: object, history: list[LabelRevision]) -> bool:
        """Whether a file of this name has said so before, and a person has revised it since."""
        last = max((n for n, x in enumerate(history) if x.source != _IMPORT), default=0)
        return any(self._is_own(x) and self._said(x, name) == value for x in history[:last])

    def _is_own(self, revision: LabelRevision) -> bool:
        return (revision.source, revision.origin) == (_IMPORT, self._origin)

    def _said(self, statement: Statement, name: str) -> object:
        return self._spelt(name, getattr(statement, name))

    def _spelt(self, name: str, value: Any) -> object:
        return self._types.current(value) if name == "types" else value


def _restored(label: Label, given: Revision, users: Mapping[str, int]) -> LabelRevision:
    """Move the label on to an exported revision. An author unknown here is named in `origin`."""
    new = [name for name in FIELDS if given.get(name) != getattr(label, name)]
    label.sources = sources_after(label, new, given["source"])
    for name, value in given.items():
        if name != "author":
            setattr(label, name, value)
    label.author_id = users.get(given["author"])
    if given["author"] and not label.author_id:
        label.origin = f"{label.origin} (by {given['author']})".strip()[-200:]
    label.revision += 1
    return revision_of(label)
