"""Recognise the rows that another import has brought already.

They are stored all the same, and marked, so that they can count once the other import is undone.
Equal rows within a file are separate events: three against two earlier ones leave one new.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import Max, Min, Q

from recommender import columns as c
from recommender.ingest.booking_table import KEY, MINUTE, Period, read_bookings
from recommender.methods.events import Array
from recommender.models import Booking, BookingImport
from travelsite.core.batches import batches

# Two rows that agree in none of these may well be two bookings of the same hotel.
_TELLING = {c.REFERENCE, c.USER, *c.DATES}
_SHORTEST_RUN = 10


class Repeats(NamedTuple):
    rows: int
    copy_of: BookingImport | None  # an import with the same rows, and no others


class _Rows(NamedTuple):
    keys: Array
    hashes: Array


def mark_repeats(record: BookingImport, others: Iterable[BookingImport]) -> Repeats:
    """Mark the rows that count in one of the others, and no more."""
    marked, copy_of = np.zeros(0, np.int64), None
    for other in others:
        if names := _compared_columns(record, other):
            found = _repeats_of(record, other, names, marked)
            if len(found) == other.imported and record.rows == other.rows:
                copy_of = other
            marked = np.concatenate([marked, found])
    before = np.array(record.bookings().filter(is_repeat=True).values_list("pk", flat=True), int)
    for keys, mark in ((np.setdiff1d(before, marked), None), (np.setdiff1d(marked, before), True)):
        for batch in batches(keys.tolist(), 10_000):
            is_run = batch[-1] - batch[0] < len(batch)  # as is usual, and far quicker to ask for
            rows = Q(pk__range=(batch[0], batch[-1])) if is_run else Q(pk__in=batch)
            Booking.with_unfinished.filter(rows).update(is_repeat=mark)
    return Repeats(len(marked), copy_of if len(marked) == record.rows else None)


def _compared_columns(record: BookingImport, other: BookingImport) -> list[str]:
    """Those that both have. With a reference, a booking is the same though its dates changed."""
    shared = [name for name in record.columns if name in other.columns]
    if {c.HOTEL, c.CLUSTER}.isdisjoint(shared) or {c.DESTINATION, c.MARKET}.isdisjoint(shared):
        return []
    # A hotel's stars and prices are often exported as they stand on the day of the export.
    return [name for name in shared if name == c.HOTEL or name not in c.HOTEL_COLUMNS]


def _repeats_of(
    record: BookingImport, other: BookingImport, names: list[str], marked: Array
) -> Array:
    date = next((name for name in c.DATES if name in names), None)
    period = _shared_period(date, record, other) if date and c.REFERENCE not in names else None
    ours = _read(record, names, period, with_repeats=True)
    ours = _Rows(*(x[~np.isin(ours.keys, marked)] for x in ours))
    if not len(ours.keys):
        return ours.keys
    theirs = _read(other, names, period, with_repeats=False).hashes
    is_repeat = _among(ours.hashes, theirs)
    if _TELLING.isdisjoint(names) and not (is_repeat.all() and len(theirs) == len(is_repeat)):
        return ours.keys[_shared_run(ours.hashes, theirs)]
    repeated: Array = ours.keys[is_repeat]
    return repeated


def _shared_period(column: str, *records: BookingImport) -> Period:
    spans = [x.bookings().aggregate(first=Min(column), last=Max(column)) for x in records]
    first, last = max(x["first"] for x in spans), min(x["last"] for x in spans)
    return Period(column, str(first)[:10], str(last)[:10])


def _read(
    record: BookingImport, names: Sequence[str], period: Period | None, with_repeats: bool
) -> _Rows:
    names = [MINUTE if name == c.SEARCHED else name for name in names]
    keys, hashes = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
    for cells in read_bookings(record, [KEY, *names], with_repeats, period):
        keys.append(np.fromiter(map(int, cells.pop(KEY)), np.int64))
        rows: Iterable[tuple[str, ...]] = zip(*cells.values(), strict=True)
        if c.REFERENCE in cells:
            lasting = [cells[x] for x in (c.REFERENCE, c.USER, c.HOTEL, c.CLUSTER) if x in cells]
            rows = (
                x if x[0] else row for x, row in zip(zip(*lasting, strict=True), rows, strict=True)
            )
        hashes.append(np.fromiter(map(hash, rows), np.int64))
    order = np.argsort(np.concatenate(keys), kind="stable")
    return _Rows(np.concatenate(keys)[order], np.concatenate(hashes)[order])


def _among(ours: Array, theirs: Array) -> Array:
    """Which of ours have a partner, when each of theirs serves once."""
    order, theirs = np.argsort(ours, kind="stable"), np.sort(theirs)
    hashes = ours[order]
    earlier_equals = np.arange(len(hashes)) - hashes.searchsorted(hashes)
    found = np.empty(len(ours), bool)
    found[order] = earlier_equals < theirs.searchsorted(hashes, "right") - theirs.searchsorted(
        hashes
    )
    return found


def _shared_run(ours: Array, theirs: Array) -> slice:
    """Our rows that stand in their file in the same order: all of one file, or where both meet."""
    mine, other, size = ours.tobytes(), theirs.tobytes(), ours.itemsize
    if mine in other:
        return slice(None)
    if (start := mine.find(other)) >= 0:
        return slice(start // size, start // size + len(theirs))
    if length := _overlap(other, mine, size):
        return slice(length)
    return slice(len(ours) - _overlap(mine, other, size), None)


def _overlap(first: bytes, second: bytes, size: int) -> int:
    """The number of rows with which the first ends and the second begins."""
    start = first.find(second[: _SHORTEST_RUN * size])
    is_end = start >= 0 and second.startswith(first[start:])
    return (len(first) - start) // size if is_end else 0
