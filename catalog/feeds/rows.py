"""Sites and tours as the exports give them."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any, TypedDict
from urllib.parse import quote

from django.conf import settings
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from catalog.curated import State, tours_of
from catalog.feeds.times import timestamp
from catalog.models import Listing, Tour, Withdrawal, address_slug
from classifier.labels import decide
from classifier.models import Prediction
from classifier.records import ContactsRecord, PlaceRecord
from classifier.tour_types import TourTypes
from crawler.models import Site
from crawler.urls.normalize import site_key
from crawler.urls.typed import read_address
from travelsite.core.batches import batches, pages_by_key
from travelsite.core.errors import InputError

_BRIEF = ("name", "url", "price", "currency", "price_per", "duration_minutes")
_TOUR_COLUMNS = (
    *("pk", *_BRIEF, "listing", "types", "language", "summary", "picture"),
    *("booking_url", "booking_provider", "meeting_point", "group_size", "changed_at"),
)


class PlaceRow(TypedDict):
    name: str
    country: str | None
    lat: float
    lon: float


class BriefTour(TypedDict):
    id: int
    name: str
    url: str
    price: float | None
    currency: str | None
    price_per: str | None
    duration_minutes: int | None


class TourRow(BriefTour):
    operator: str
    operator_id: int
    site: str
    types: list[str]
    places: list[PlaceRow]
    language: str | None
    summary: str
    picture: str | None
    booking_url: str | None
    booking_provider: str | None
    meeting_point: str | None
    group_size: int | None
    description: str | None
    itinerary: list[str]
    inclusions: list[str]
    page: str
    checked_at: str | None
    changed_at: str


class ChangedRow(TourRow):
    withdrawn: bool


class WithdrawnRow(TypedDict):
    id: int
    operator_id: int | None
    withdrawn: bool
    reason: str | None
    merged_into: int | None
    changed_at: str


class SiteRow(TypedDict):
    id: int
    url: str
    name: str | None
    status: str
    reason: str
    pages: int
    complete: bool
    unread_pages: int
    rendered: bool
    home: str | None
    found_on: str | None
    duplicate_of: str | None
    published: bool
    is_operator: bool | None
    types: list[str]
    places: list[PlaceRow]
    contacts: ContactsRecord
    tours: list[BriefTour]


def find_site(given: str) -> int:
    """By its id, the address that it was added under, or the one that it has moved to."""
    if given.isascii() and given.isdigit() and len(given) < 16:
        found = Site.objects.filter(pk=int(given)).first()
    else:
        try:
            key = site_key(read_address(given))
        except ValueError as error:
            raise InputError(f"{given[:200]}: {error}") from error
        moved = Site.objects.filter(home_key=key, duplicate_of=None)
        found = Site.objects.filter(key=key).first() or moved.first()
    if not found:
        raise InputError(f"{given[:200]} is not among the sites")
    return found.pk


def site_rows() -> Iterator[SiteRow]:
    """Every site. One that is not published has the tours that it would be published with."""
    types = TourTypes()
    for sites in pages_by_key(Site.objects.select_related("label", "prediction", "duplicate_of")):
        names = dict(Listing.objects.filter(site__in=sites).values_list("pk", "name"))
        decided = {site.pk: decide(site, types) for site in sites}
        tours = _tours_by_site(names, [pk for pk, x in decided.items() if x.is_operator])
        for site in sites:
            guess: Prediction = getattr(site, "prediction", None) or Prediction()
            yield {
                "id": site.pk,
                "url": site.url,
                "name": names.get(site.pk) or guess.name or None,
                "status": site.status,
                "reason": site.reason,
                "pages": site.page_count,
                "complete": site.complete,
                "unread_pages": site.unread_pages,
                "rendered": site.rendered,
                "home": site.home or None,
                "found_on": site.found_on or None,
                "duplicate_of": site.duplicate_of.url if site.duplicate_of else None,
                "published": site.pk in names,
                "is_operator": decided[site.pk].is_operator,
                "types": [tag["slug"] for tag in decided[site.pk].types],
                "places": _places(decided[site.pk].places),
                "contacts": _no_contacts() | guess.contacts,
                "tours": tours.get(site.pk, []),
            }


def tour_rows(tours: QuerySet[Tour] | None = None) -> Iterator[TourRow]:
    """Every published tour, or these."""
    chosen = Tour.objects.all() if tours is None else tours
    # As text: pydantic's parser reads JSON several times faster than the one that Django uses.
    unparsed = {f"{name}_json": Cast(name, TextField()) for name in ("tags", "texts")}
    for page in pages_by_key(chosen.values(*_TOUR_COLUMNS, **unparsed), 2000):
        listings = Listing.objects.filter(pk__in={tour["listing"] for tour in page})
        columns = ("pk", "name", "site__url", "site__crawled_at")
        operators = {pk: rest for pk, *rest in listings.values_list(*columns)}
        for tour in page:
            if operator := operators.get(tour["listing"]):  # or it was withdrawn a moment ago
                yield _tour_row(tour, *operator)


def changed_rows(since: datetime, site_ids: list[int]) -> Iterator[ChangedRow | WithdrawnRow]:
    """The tours that have changed after that time, then those withdrawn. No ids means any site."""
    tours = Tour.objects.filter(changed_at__gt=since)
    gone = Withdrawal.objects.filter(changed_at__gt=since, pk__gt=0)
    if site_ids:
        tours, gone = tours.filter(listing__in=site_ids), gone.filter(operator__in=site_ids)
    yield from (ChangedRow(**row, withdrawn=False) for row in tour_rows(tours))
    for page in pages_by_key(gone):
        for x in page:
            yield WithdrawnRow(
                id=x.pk,
                operator_id=x.operator,
                withdrawn=True,
                reason=x.reason or None,
                merged_into=x.successor,
                changed_at=timestamp(x.changed_at),
            )


def _tours_by_site(listed: Iterable[int], operators: list[int]) -> dict[int, list[BriefTour]]:
    tours: dict[int, list[BriefTour]] = {pk: [] for pk in listed}
    published = Tour.objects.filter(listing__in=tours).order_by("pk")
    for tour in published.values("pk", "listing", *_BRIEF):
        tours[tour["listing"]].append(_brief(tour["pk"], tour))
    for ids in batches([pk for pk in operators if pk not in tours], 100):
        for pk, found in tours_of(ids).items():
            tours[pk] = [_brief(x.number, x.values) for x in found if x.state is State.PUBLISHED]
    return tours


def _tour_row(
    tour: Mapping[str, Any], operator: str, site: str, checked_at: datetime | None
) -> TourRow:
    texts, slug = from_json(tour["texts_json"]), quote(address_slug(tour["name"]))
    return {
        **_brief(tour["pk"], tour),
        "operator": operator,
        "operator_id": tour["listing"],
        "site": site,
        "types": tour["types"].split(),
        "places": _places(from_json(tour["tags_json"])["places"]),
        "language": tour["language"] or None,
        "summary": tour["summary"],
        "picture": tour["picture"] or None,
        "booking_url": tour["booking_url"] or None,
        "booking_provider": tour["booking_provider"] or None,
        "meeting_point": tour["meeting_point"] or None,
        "group_size": tour["group_size"],
        "description": texts.get("description"),
        "itinerary": texts.get("itinerary", []),
        "inclusions": texts.get("inclusions", []),
        # Django's `reverse` would take longer than all the rest.
        "page": f"{settings.PUBLIC_URL}/tours/{tour['pk']}/{slug}/",
        "checked_at": timestamp(checked_at) if checked_at else None,
        "changed_at": timestamp(tour["changed_at"]),
    }


def _brief(number: int, tour: Mapping[str, Any]) -> BriefTour:
    return {
        "id": number,
        "name": tour["name"],
        "url": tour["url"],
        "price": tour.get("price"),
        "currency": tour.get("currency") or None,
        "price_per": tour.get("price_per") or None,
        "duration_minutes": tour.get("duration_minutes"),
    }


def _places(tags: list[PlaceRecord]) -> list[PlaceRow]:
    return [
        {"name": x["name"], "country": x["country"], "lat": x["lat"], "lon": x["lon"]} for x in tags
    ]


def _no_contacts() -> Any:
    return {"emails": [], "telephones": [], "whatsapp": None, "address": None}
