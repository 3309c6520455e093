"""Label many sites at once, and take it back. Both can be repeated after a crash."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any

from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from classifier.labels import FIELDS, SAYS_NOTHING, restore_label, set_site_label
from classifier.models import Label
from crawler.sites import lock_sites
from curation.models import BulkChange, BulkItem
from curation.pipeline.steps import publish_decided
from travelsite.core.batches import batches
from travelsite.core.work.jobs import Log, start_job

Source, State = Label.Source, BulkItem.State

AT_ONCE = 100  # sites; more are left to a job, which takes this many in each transaction


def label_many(
    site_ids: Iterable[int],
    values: Mapping[str, Any],
    user: Any,
    title: str,
    looked_at: datetime,
    is_trusted: bool = True,
) -> BulkChange:
    """Spares the sites that a curator labelled singly, and those labelled after `looked_at`."""
    with transaction.atomic():
        change = BulkChange.objects.create(
            title=title[:200], values=values, is_trusted=is_trusted, author=user, made_at=looked_at
        )
        for ids in batches(site_ids):
            BulkItem.objects.bulk_create(BulkItem(change=change, site_id=pk) for pk in ids)
    _run(change, f"Label in bulk: {title}", apply_change, user)
    return change


def undo_many(change: BulkChange, user: Any) -> None:
    BulkChange.objects.filter(pk=change.pk, undone_at=None).update(undone_at=timezone.now())
    _run(change, f"Undo in bulk: {change.title}", undo_change, user)


def apply_change(log: Log, change_id: int, user_id: int | None) -> None:
    change = BulkChange.objects.get(pk=change_id)
    # An import that added a field to a curator's label has become its source.
    is_own = Q(source=Source.CURATOR) | Q(source=Source.IMPORT, history__source=Source.CURATOR)
    spared = is_own & ~SAYS_NOTHING | Q(made_at__gt=change.made_at)

    def apply(item: BulkItem, user: Any) -> str:
        if Label.objects.filter(spared, site=item.site_id).exists():
            return State.SPARED
        item.revision = set_site_label(
            item.site_id, change.values, user, None, Source.BULK, str(change), change.is_trusted
        ).revision
        return State.LABELLED

    _each(log, change, State.WAITING, apply, user_id)


def undo_change(log: Log, change_id: int, user_id: int | None) -> None:
    change = BulkChange.objects.get(pk=change_id)

    def undo(item: BulkItem, user: Any) -> str:
        label = Label.objects.filter(site=item.site_id).first()
        if label is None or not _still_says(label, item.revision):
            return State.OVERTAKEN
        restore_label(label, item.revision - 1, user, label.revision)
        return State.UNDONE

    change.items.filter(state=State.WAITING).update(state=State.SPARED)
    _each(log, change, State.LABELLED, undo, user_id)


def _still_says(label: Label, revision: int) -> bool:
    """Also after a later change that was itself undone."""
    said = {x: getattr(label, x) for x in (*FIELDS, "less_trusted", "source")}
    return label.history.filter(revision=revision, **said).exists()


def _run(change: BulkChange, title: str, function: Callable[..., None], user: Any) -> None:
    arguments = {"change_id": change.pk, "user_id": user and user.pk}
    if change.items.count() <= AT_ONCE:
        function(lambda message: None, **arguments)
    else:
        start_job(title[:200], function, user, **arguments)


def _each(
    log: Log,
    change: BulkChange,
    state: str,
    step: Callable[[BulkItem, Any], str],
    user_id: int | None,
) -> None:
    user = get_user_model().objects.filter(pk=user_id or 0).first()
    due = change.items.filter(state=state)
    rows = list(due.order_by("site").values_list("pk", "site"))
    for number, batch in enumerate(batches(rows, AT_ONCE), 1):
        site_by_item = dict(batch)
        with transaction.atomic():
            list(lock_sites(site_by_item.values()).values("pk"))
            for item in due.filter(pk__in=site_by_item).select_for_update():
                item.state = step(item, user)
                item.save(update_fields=["state", "revision"])
            publish_decided(site_by_item.values())
        if number % 10 == 0:
            log(f"{number * AT_ONCE:,} of {len(rows):,} sites")
    log(f"Done with {len(rows):,} sites.")
