"""Draw random samples of the published tours for a curator to check, and say what they show."""

import random
from collections.abc import Collection
from typing import Any

from django.db import transaction

from catalog.models import Tour, TourAudit, TourAuditItem
from curation.audits import intervals
from curation.tours.lines import published_values
from travelsite.core.errors import InputError

# What a check can find wrong, by the field that holds it.
FACTS = {
    "name": "Name",
    "price": "Price",
    "duration_minutes": "Duration",
    "types": "Type",
    "place": "Place",
}
_SHOWN = ("name", "url", "price", "currency", "price_per", "duration_minutes")


@transaction.atomic
def draw_audit(size: int, user: Any) -> TourAudit:
    if not (population := list(Tour.objects.values_list("pk", flat=True))):
        raise InputError("No tour is published yet.")
    audit = TourAudit.objects.create(population=len(population), author=user)
    drawn = Tour.objects.defer("texts").in_bulk(
        random.sample(population, min(size, len(population)))
    )
    TourAuditItem.objects.bulk_create(
        TourAuditItem(
            audit=audit,
            number_id=tour.pk,
            shown={name: getattr(tour, name) for name in _SHOWN} | published_values(tour),
        )
        for tour in sorted(drawn.values(), key=lambda x: (x.listing_id, x.pk))
    )
    return audit


def record_check(item: TourAuditItem, is_real: bool | None, wrong: Collection[str]) -> None:
    """None takes the check back. A fact that was not shown cannot have been wrong."""
    item.is_real = is_real
    item.wrong = [name for name in FACTS if is_real and name in wrong and item.shown[name]]
    item.save(update_fields=["is_real", "wrong"])


def unchecked(audit: TourAudit) -> int:
    return audit.items.filter(is_real=None, number__isnull=False).count()


def accuracy(audit: TourAudit) -> dict[str, intervals.Share]:
    """A tour whose site was deleted before its check counts as an error."""
    items = list(audit.items.exclude(is_real=None, number__isnull=False))
    real = [item for item in items if item.is_real]
    return {
        "Really a tour": intervals.share(bool(x.is_real) for x in items),
        **{
            f"{title} right": intervals.share(name not in x.wrong for x in real if x.shown[name])
            for name, title in FACTS.items()
        },
        "No error": intervals.share(bool(x.is_real and not x.wrong) for x in items),
    }
