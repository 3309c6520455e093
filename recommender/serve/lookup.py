"""Find the destinations that anyone may see: those a file describes, and those above the floor."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.conf import settings
from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Length
from django.utils.module_loading import import_string

from recommender.ingest.values import LONGEST_ID, clean_id
from recommender.models import Destination, Suggestion
from recommender.names import destination_title, is_name
from recommender.places import SAME_AREA_KM, KnownPlace, is_notable, likely
from recommender.serve.versions import SERVED, served_version
from travelsite.core.models import StoredModel
from travelsite.core.text import fold_words

_SAME_PLACE_KM = 10
_MOST_NAMESAKES = 5
_SHORTEST_MISSPELT, _SHORTEST_TWICE_MISSPELT = 4, 9  # letters


@dataclass(frozen=True)
class StayDestination:
    key: str  # as the booking log has it
    name: str  # "Destination 8250" if the key is a mere id and no file has named it
    latitude: float | None
    longitude: float | None


def places_named(text: str) -> list[KnownPlace]:
    found: list[KnownPlace] = import_string(settings.PLACE_LOOKUP)(text)
    return found


def served_suggestions() -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(version__kind=SERVED, version__is_active=True)


def as_key(text: str) -> str:
    try:
        return clean_id(text)
    except ValueError:
        return ""  # no log can hold such an id


def get_destination(text: str) -> StayDestination | None:
    """By its key or its whole name: in another language, with its country, or a little misspelt."""
    if not (key := as_key(text)):
        return None
    directory = _Directory(served_version())
    if found := directory.with_keys([key]):
        return found[0]
    return next(directory.called(key), None) if is_name(key) else None


def logged_key(name: str) -> str:
    """The key under which the served model knows a name that is not itself a key; else empty."""
    if not (meant := get_destination(name)):
        return ""
    # Until the next training, a file may spell it otherwise than the log.
    respelt = Q(folded_name=fold_words(meant.key)) & ~Q(folded_name="")
    rows = served_suggestions().filter(Q(destination=meant.key) | respelt)
    keys = list(rows.order_by("-travellers").values_list("destination", flat=True))
    return meant.key if meant.key in keys else next(iter(keys), "")


def find_destinations(text: str, limit: int = 10) -> list[StayDestination]:
    """The one that the text means, then those whose name contains it, ignoring case and accents."""
    if not (folded := fold_words(text[:LONGEST_ID])):
        return []
    directory, meant = _Directory(served_version()), get_destination(text)
    starts = Case(When(folded_name__startswith=folded, then=0), default=1)
    order = (starts, Length("folded_name"), "folded_name")
    found = directory.where(Q(folded_name__contains=folded), order, limit)
    found.sort(
        key=lambda x: (not fold_words(x.name).startswith(folded), len(x.name), x.name, x.key)
    )
    # What is typed of a longer name is no misspelling of another.
    is_doubtful = meant and found and meant.key != as_key(text) and meant not in found
    ordered = [*found, meant] if is_doubtful and not places_named(text) else [meant, *found]
    return [x for x in dict.fromkeys(ordered) if x][:limit]


def popular_destinations(limit: int = 10) -> list[StayDestination]:
    """The most booked, for a page on which nothing is chosen yet."""
    directory = _Directory(served_version())
    busiest = directory.booked.order_by("-travellers", "key")
    return directory.with_keys(busiest.values_list("key", flat=True)[:limit])


def nearest_destination(
    latitude: float, longitude: float, within_km: float = 200
) -> StayDestination | None:
    """The nearest destination that has coordinates, if there is one within reach."""
    if not (version := served_version()):
        return None
    return _Directory(version).nearest(latitude, longitude, within_km)


class _Directory:
    """What a file says of a destination goes before what was worked out from the log."""

    def __init__(self, version: StoredModel | None) -> None:
        booked = Suggestion.objects.filter(version=version, travellers__gt=0)
        self.booked = booked.annotate(key=F("destination"))
        # The demo's destinations go with the demo's model, and real ones with a real one.
        self.described = (
            Destination.objects.filter(is_invented=version.parameters["invented"])
            if version
            else Destination.objects.none()
        )
        self._all = Suggestion.objects.filter(version=version)

    def with_keys(self, keys: Iterable[str]) -> list[StayDestination]:
        keys = list(keys)
        if not keys:
            return []
        described = {x.key: x for x in self.described.filter(key__in=keys).defer("features")}
        rows = self._all.filter(destination__in=keys).defer("picks", "rankings")
        worked_out = {x.destination: x for x in rows}
        found = []
        for key in keys:
            own, row = described.get(key), worked_out.get(key)
            if own or (row and row.travellers):
                placed = own if own and own.latitude is not None else row
                position = (placed.latitude, placed.longitude) if placed else (None, None)
                found.append(StayDestination(key, str(own or destination_title(key)), *position))
        return found

    def where(
        self, condition: Q, order: Iterable[str | Combinable], limit: int
    ) -> list[StayDestination]:
        tables = (
            x.filter(condition).order_by(*order, "key") for x in (self.described, self.booked)
        )
        keys = (key for rows in tables for key in rows.values_list("key", flat=True)[:limit])
        return self.with_keys(dict.fromkeys(keys))

    def called(self, text: str) -> Iterator[StayDestination]:
        """The surest first."""
        yield from self._named(text)
        places = likely(places_named(text))[:_MOST_NAMESAKES]
        for place in places:
            for x in self._named(place.name):
                if x.latitude is None or place.km_to(x.latitude, x.longitude or 0) < SAME_AREA_KM:
                    yield x
            near = self.nearest(place.latitude, place.longitude, _SAME_PLACE_KM)
            if near and place.level != "country":
                yield near
        if not any(map(is_notable, places)):
            name = text.partition(",")[0]
            yield from (x for x in self._named(name) if not places or x.latitude is None)
            if not (places and "," in text):
                yield from self._misspelt(fold_words(name))

    def nearest(self, latitude: float, longitude: float, reach_km: float) -> StayDestination | None:
        from travelsite.core.geo import KM_A_DEGREE, km

        def distance(lat: float | None, lon: float | None) -> float:
            return math.inf if lat is None or lon is None else km(latitude, longitude, lat, lon)

        degrees = reach_km / KM_A_DEGREE
        band = Q(latitude__range=(latitude - degrees, latitude + degrees))
        points = sorted(
            (distance(lat, lon), key)
            for rows in (self.described, self.booked)
            for lat, lon, key in rows.filter(band).values_list("latitude", "longitude", "key")
        )
        # A file may have moved a destination away from where the gazetteer put it.
        found = self.with_keys([key for x, key in points[:_MOST_NAMESAKES] if x <= reach_km])
        near = {x: away for x in found if (away := distance(x.latitude, x.longitude)) <= reach_km}
        return min(near, key=near.__getitem__, default=None)

    def _named(self, text: str) -> list[StayDestination]:
        folded = fold_words(text)
        return self.where(Q(folded_name=folded), (), _MOST_NAMESAKES) if folded else []

    def _misspelt(self, folded: str) -> list[StayDestination]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if len(folded) < _SHORTEST_MISSPELT or any(map(str.isdigit, folded)):
            return []
        slips = 1 + (len(folded) >= _SHORTEST_TWICE_MISSPELT)
        names = [
            name
            for rows in (self.booked.order_by("-travellers"), self.described)
            for name in rows.alias(size=Length("folded_name"))
            .filter(size__gte=len(folded) - slips, size__lte=len(folded) + slips)
            .values_list("folded_name", flat=True)
        ]
        found = process.extractOne(folded, names, scorer=OSA.distance, score_cutoff=slips)
        return self._named(found[0]) if found else []
