"""Where to stay: all that pages and the API need from the recommender.

    places = find_destinations("bergen")
    answer = suggest(places[0].key, Search(check_in, check_out, adults=2, children=1))
    for stay in answer.stays:
        print(stay.name, stay.hotels, stay.reason)

Everything here is safe to show to anyone, except the answer of `suggest_for_user`. All text is
plain, so escape it. Until a recommender is trained, lists are empty and lookups give None.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from django.db.models import Case, QuerySet, When
from django.db.models.functions import Length
from django.utils import timezone

from recommender import columns as c
from recommender.ingest.values import clean_id
from recommender.models import Destination, HotelCluster, Suggestion
from recommender.serve.trips import ANYWHERE, SHORT_STAY, TYPICAL_TRIPS, Trip
from recommender.serve.versions import SERVED, load_recommender, served_version
from travelsite.core.text import fold_words

_EARTH_RADIUS_KM = 6371
_REASONS = {
    c.DESTINATION: "Booked by at least {:,} travellers to this destination",
    c.MARKET: "Booked by at least {:,} travellers in the surrounding area",
    c.COUNTRY: "Booked by at least {:,} travellers in this country",
    c.CONTINENT: "Booked by at least {:,} travellers on this continent",
    c.LOOKALIKES: "Booked by at least {:,} travellers to similar destinations",
    ANYWHERE: "Booked by at least {:,} travellers across all destinations",
    "": "Too few bookings so far to tell what suits this trip",
}


@dataclass(frozen=True)
class Place:
    key: str  # the destination's id in the booking log
    name: str  # "Destination 8250" if no file has named it
    latitude: float | None
    longitude: float | None


@dataclass(frozen=True)
class Search:
    """Without dates, a short stay at this time of year is assumed."""

    check_in: date | None = None
    check_out: date | None = None
    adults: int = 2
    children: int = 0

    def trip(self) -> Trip:
        nights = SHORT_STAY
        if self.check_in and self.check_out:
            nights = (self.check_out - self.check_in).days
        return Trip(self.adults, self.children, nights, (self.check_in or timezone.now()).month)


@dataclass(frozen=True)
class Stay:
    cluster: str  # its id in the booking log
    name: str  # "Hotel group 91" if no file has named it
    hotels: tuple[str, ...]
    reason: str


@dataclass(frozen=True)
class Answer:
    stays: tuple[Stay, ...] = ()  # five, best first; fewer only if the log has fewer clusters
    invented: bool = False  # from the demo's generated log: the page must say so
    personalised: bool = False


def is_available() -> bool:
    return served_version() is not None


def get_destination(key: str) -> Place | None:
    key = _key(key)
    if described := _destinations().filter(key=key).first():
        return _place(described)
    public = _suggestions().filter(destination=key, travellers__gt=0)
    return _place(Destination(key=key)) if public.exists() else None


def find_destinations(text: str, limit: int = 10) -> list[Place]:
    """Those whose name contains the text, ignoring case and accents, or whose id it is."""
    if not (folded := fold_words(text[:200])):
        return []
    named = _destinations().filter(folded_name__contains=folded)
    starts = Case(When(folded_name__startswith=folded, then=0), default=1)
    places = [_place(x) for x in named.order_by(starts, Length("name"), "name", "key")[:limit]]
    if (by_id := get_destination(text)) and by_id not in places:
        places.insert(0, by_id)
    return places[:limit]


def popular_destinations(limit: int = 10) -> list[Place]:
    """The most booked, for a page on which nothing is chosen yet."""
    busiest = _suggestions().filter(travellers__gt=0).order_by("-travellers")
    keys = list(busiest.values_list("destination", flat=True)[:limit])
    described = {x.key: x for x in _destinations().filter(key__in=keys)}
    return [_place(described.get(key) or Destination(key=key)) for key in keys]


def nearest_destination(latitude: float, longitude: float, within_km: float = 200) -> Place | None:
    """The nearest destination that has coordinates, if there is one within reach."""
    reach = math.degrees(within_km / _EARTH_RADIUS_KM)
    band = _destinations().filter(latitude__range=(latitude - reach, latitude + reach))
    points = band.values_list("latitude", "longitude", "key")
    distances = ((_km(latitude, longitude, lat or 0, lon or 0), key) for lat, lon, key in points)
    distance, key = min(distances, default=(math.inf, ""))
    return get_destination(key) if distance <= within_km else None


def suggest(destination: str, search: Search | None = None) -> Answer:
    """The precomputed, public answer for a destination's key. An unknown key gets one too."""
    # One query reads the active version and its rows, so a swap cannot come between them.
    rows = _suggestions().filter(destination__in=[_key(destination), ""])
    found = rows.values_list("destination", "picks", "rankings", "version__parameters")
    if not found:
        return Answer()
    _, picks, rankings, parameters = max(found, key=lambda row: row[0])
    ranking = rankings[TYPICAL_TRIPS.index((search or Search()).trip().typical())]
    chosen = (picks[position] for position in ranking)
    reasons = {cluster: _REASONS[area].format(count) for cluster, area, count in chosen}
    return Answer(_stays(reasons), parameters["invented"])


def suggest_for_user(user_id: str, destination: str, search: Search | None = None) -> Answer:
    """Personalised by the history of a user of the log: only for callers that hold a token.

    An unknown user gets the public answer. The first call in a process loads the model.
    """
    search, user, destination = search or Search(), _key(user_id), _key(destination)
    version = served_version()
    recommender = load_recommender(version) if version else None
    if not (version and recommender and recommender.vocabulary.code(c.USER, user)):
        return suggest(destination, search)
    from recommender.serve.personal import personal_reasons

    cells = {
        c.USER: user,
        c.DESTINATION: destination,
        c.SEARCHED: timezone.now().date(),
        c.CHECK_IN: search.check_in or "",
        c.CHECK_OUT: search.check_out or "",
        c.ADULTS: min(max(search.adults, 1), 99),
        c.CHILDREN: min(max(search.children, 0), 99),
    }
    reasons = personal_reasons(recommender, {name: [str(x)] for name, x in cells.items()})
    return Answer(_stays(reasons), version.parameters["invented"], personalised=True)


def _suggestions() -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(version__kind=SERVED, version__is_active=True)


def _destinations() -> QuerySet[Destination]:
    """The demo's destinations go with the demo's model, and real ones with a real one."""
    if version := served_version():
        return Destination.objects.filter(is_invented=version.parameters["invented"]).defer(
            "features"
        )
    return Destination.objects.none()


def _key(text: str) -> str:
    try:
        return clean_id(text)
    except ValueError:
        return ""  # no log can hold such an id


def _place(destination: Destination) -> Place:
    return Place(destination.key, str(destination), destination.latitude, destination.longitude)


def _stays(reasons: dict[str, str]) -> tuple[Stay, ...]:
    described = {x.key: x for x in HotelCluster.objects.filter(key__in=reasons)}
    clusters = (described.get(key) or HotelCluster(key=key) for key in reasons)
    return tuple(
        Stay(x.key, str(x), _lines(x.hotels.splitlines()), reasons[x.key]) for x in clusters
    )


def _lines(lines: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, lines)))


def _km(*degrees: float) -> float:
    lat_a, lon_a, lat_b, lon_b = map(math.radians, degrees)
    cosine = math.sin(lat_a) * math.sin(lat_b)
    cosine += math.cos(lat_a) * math.cos(lat_b) * math.cos(lon_a - lon_b)
    return _EARTH_RADIUS_KM * math.acos(max(-1, min(1, cosine)))
