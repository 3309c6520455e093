"""Write what has changed: the rows, the search index, the withdrawals and the change log."""

import json
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db import connection
from django.utils import timezone

from catalog.curated import PRICE_FIELDS
from catalog.models import (
    Change,
    Edition,
    ExtractedTour,
    Listing,
    Reason,
    Thumbnail,
    Tour,
    Withdrawal,
)
from catalog.publishing.differences import Differences, differences, has_other_sources
from catalog.publishing.drafts import Draft, Drafts, Row
from catalog.publishing.upsert import upsert_rows
from catalog.search.entry_terms import index_entries
from catalog.search.index import search_index
from travelsite.core.batches import batches
from travelsite.core.bulk import insert_rows, insert_values

_LOG_COLUMNS = ("operator", "tour", "name", "kind", "differences", "reason", "changed_at")
_Line = tuple[int, int | None, str, str, str, str]  # of the log, without its time


def lock_edition() -> Edition:
    editions = Edition.objects.select_for_update()
    return editions.get_or_create(pk=1, defaults={"changed_at": timezone.now()})[0]


def store(edition: Edition, site_ids: Collection[int], drafts: Drafts, rewrite: bool) -> None:
    """Make the drafts all that is published of these sites."""
    listings = Listing.objects.filter(pk__in=site_ids).values_list("pk", "digest")
    tours = Tour.objects.filter(listing__in=site_ids).values_list("pk", "digest")
    digests = {-pk: digest for pk, digest in listings} | dict(tours)
    written = [x for x in drafts.entries if rewrite or digests.get(x.key) != x.row["digest"]]
    gone = digests.keys() - {draft.key for draft in drafts.entries}
    if not (written or gone):
        return
    # Later than every earlier change, even if this machine's clock is behind another's.
    now = max(timezone.now(), edition.changed_at + timedelta(microseconds=1))
    before = _rows([*gone, *(x.key for x in written if x.key in digests)])
    log = _withdraw({key: before[key] for key in sorted(gone)}, drafts, now)
    log += _date(written, before, now)
    insert_rows(Change, _LOG_COLUMNS, [(*line, _stored(now)) for line in log])
    _write(written)
    _want_pictures(written)
    index_entries([draft.wording for draft in written])
    Edition.objects.update(changed_at=now)


def _rows(keys: Collection[int]) -> dict[int, Row]:
    rows: dict[int, Any] = {}
    for batch in batches(keys):
        rows |= {x["number_id"]: x for x in Tour.objects.filter(pk__in=batch).values()}
        listings = Listing.objects.filter(pk__in=[-key for key in batch if key < 0])
        rows |= {-x["site_id"]: x for x in listings.values()}
    return rows


def _withdraw(rows: Mapping[int, Row], drafts: Drafts, now: datetime) -> list[_Line]:
    withdrawals, log, successors = [], [], dict[int, int | None]()
    for keys in batches(rows):
        repeats = ExtractedTour.objects.filter(pk__in=keys, successor__isnull=False)
        successors |= repeats.values_list("pk", "successor")
    for key, row in rows.items():
        operator = row.get("listing_id", -key)
        absence = drafts.absences.get(-operator) or drafts.absences.get(key)
        reason, successor = absence or (Reason.GONE, None)
        if reason is Reason.GONE and key in successors:
            reason, successor = Reason.MERGED, successors[key]
        withdrawals.append(Withdrawal(key, now, reason, operator, successor))
        last_price = {name: [row[name], None] for name in PRICE_FIELDS if row[name]}
        log.append(_line(key, operator, row, Change.Kind.WITHDRAWN, last_price, reason))
    for keys in batches(rows):
        Tour.objects.filter(pk__in=keys).delete()
        search_index().remove(keys)
    Listing.objects.filter(pk__in=[-key for key in rows if key < 0]).delete()
    Withdrawal.objects.bulk_create(withdrawals, batch_size=1000)
    return log


def _date(drafts: Sequence[Draft], before: Mapping[int, Row], now: datetime) -> list[_Line]:
    """Set each row's `changed_at`, which moves only if something that it states has changed."""
    renamed = {
        x.operator
        for x in drafts
        if x.key < 0 and x.key in before and before[x.key]["name"] != x.row["name"]
    }
    log, stored_now = [], _stored(now)
    for draft in drafts:
        row, old = draft.row, before.get(draft.key)
        row["changed_at"] = stored_now
        if not old:
            first_price = {name: [None, row[name]] for name in PRICE_FIELDS if row[name]}
            log.append(_line(draft.key, draft.operator, row, Change.Kind.NEW, first_price))
        elif old["digest"] != row["digest"] and (changed := differences(old, row)):
            is_repriced = any((old[x] or None) != (row[x] or None) for x in ("price", "currency"))
            kind = Change.Kind.REPRICED if is_repriced else Change.Kind.CHANGED
            log.append(_line(draft.key, draft.operator, row, kind, changed))
        elif not (draft.operator in renamed or has_other_sources(old, row)):
            row["changed_at"] = _stored(old["changed_at"])
    return log


def _line(
    key: int, operator: int, row: Row, kind: str, changed: Differences, reason: str = ""
) -> _Line:
    tour = key if key > 0 else None
    return operator, tour, row["name"], str(kind), json.dumps(changed), str(reason)


def _write(drafts: Sequence[Draft]) -> None:
    for model in (Listing, Tour):
        if rows := [draft.row for draft in drafts if (draft.key > 0) == (model is Tour)]:
            values = ([json.dumps(x) if type(x) is dict else x for x in r.values()] for r in rows)
            upsert_rows(model, list(rows[0]), values)
    for keys in batches(draft.key for draft in drafts):
        Withdrawal.objects.filter(pk__in=keys).delete()


def _want_pictures(drafts: Sequence[Draft]) -> None:
    pictures = {x.row["thumbnail_id"]: x.row["picture"] for x in drafts if x.row.get("picture")}
    now, columns = _stored(timezone.now()), ("key", "url", "due_at", "attempts", "is_ready", "data")
    rows = [(key, url, now, 0, False, b"") for key, url in pictures.items()]
    insert_values(Thumbnail._meta.db_table, columns, rows, "DO NOTHING")


def _stored(moment: datetime | None) -> str | None:
    return connection.ops.adapt_datetimefield_value(moment)
