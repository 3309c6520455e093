"""Fetch published operators and tours, with what their cards and the API show."""

from collections.abc import Sequence

from django.db.models import QuerySet

from catalog.models import Listing, Tour
from travelsite.core.prepared import Prepared

_OF_THE_SITE = ("crawled_at", "complete", "unread_pages", "rendered", "reason")


def operators() -> QuerySet[Listing]:
    own = [field.name for field in Listing._meta.fields if field.name != "contacts"]
    related = Listing.objects.select_related("site", "place", "thumbnail")
    return related.only(*own, *(f"site__{name}" for name in _OF_THE_SITE), "thumbnail__is_ready")


def tours() -> QuerySet[Tour]:
    own = [field.name for field in Tour._meta.fields if field.name != "texts"]
    related = Tour.objects.select_related("listing__site", "place", "thumbnail")
    return related.only(*own, "listing__name", "listing__site__crawled_at", "thumbnail__is_ready")


def entries(keys: Sequence[int]) -> list[Listing | Tour]:
    """In the order of the keys. One that was withdrawn a moment ago is left out."""
    found: dict[int, Listing | Tour] = {}
    found |= {x.key: x for x in numbered_tours([key for key in keys if key > 0])}
    found |= {x.key: x for x in numbered_operators([-key for key in keys if key < 0])}
    return [found[key] for key in keys if key in found]


@Prepared
def numbered_tours(numbers: list[int]) -> QuerySet[Tour]:
    return tours().filter(pk__in=numbers)


@Prepared
def numbered_operators(numbers: list[int]) -> QuerySet[Listing]:
    return operators().filter(pk__in=numbers)
