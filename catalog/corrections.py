"""Correct or hide tours. What is stored here wins over every later crawl."""

from collections.abc import Collection
from typing import Any

from django.db import transaction

from catalog.models import TourCorrection, TourNumber
from catalog.publishing import publish
from classifier.records import (
    TourRecord,
)
from travelsite.core.batches import batches


@transaction.atomic
def correct(number: int, changes: TourRecord, author: Any = None) -> None:
    """A field that `changes` leaves out follows the website."""
    correction, _ = TourCorrection.objects.select_for_update().get_or_create(number_id=number)
    correction.changes, correction.author = correction.changes | changes, author
    correction.save()
    _republish([number])


@transaction.atomic
def set_hidden(numbers: Collection[int], is_hidden: bool, author: Any = None) -> None:
    TourCorrection.objects.bulk_create(
        [TourCorrection(number_id=x, is_hidden=is_hidden, author=author) for x in numbers],
        batch_size=500,
        update_conflicts=True,
        unique_fields=["number"],
        update_fields=["is_hidden", "author", "made_at"],
    )
    TourCorrection.objects.filter(is_hidden=False, changes={}).delete()
    _republish(numbers)


@transaction.atomic
def undo(numbers: Collection[int]) -> None:
    for batch in batches(numbers):
        TourCorrection.objects.filter(pk__in=batch).delete()
    _republish(numbers)


def _republish(numbers: Collection[int]) -> None:
    sites: set[int] = set()
    for batch in batches(numbers):
        sites.update(TourNumber.objects.filter(pk__in=batch).values_list("site", flat=True))
    publish(sites)
