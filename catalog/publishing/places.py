"""Give every published place one address. Namesakes within a country are numbered."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import count

from catalog.models import Place, address_slug
from classifier.records import (
    PlaceRecord,
)
from travelsite.core.batches import batches
from travelsite.core.geo import country_name, km
from travelsite.core.text import fold

_SAME_PLACE_KM = {"region": 500}
_SAME_TOWN_KM = 30
_NO_COUNTRY = "world"
_RESPELT = frozenset("ßæœ")


class Places:
    """Finds paths in bulk, and remembers the places that are not stored yet."""

    def __init__(self, tags: Iterable[PlaceRecord]) -> None:
        self._known: dict[str, Place] = {}
        self._new: list[Place] = []
        tags = list(tags)
        # Letters such as ß were once spelt otherwise in addresses, and those addresses stay.
        unusual = {tag["name"] for tag in tags if not _RESPELT.isdisjoint(tag["name"].lower())}
        stored = Place.objects.filter(name__in=unusual).order_by("-path")
        self._stored_paths = {(x.country, x.name): x.path for x in stored}
        paths = {path for tag in tags for path in (self._first_path(tag), _country(tag).lower())}
        for batch in batches(paths):
            self._known |= Place.objects.in_bulk(batch)

    def path_of(self, tag: PlaceRecord) -> str:
        country, level = _country(tag), tag.get("level") or "town"
        if country and country.lower() not in self._known:
            self._add(country.lower(), country_name(country), "country", tag)
        if country and level == "country":
            return country.lower()
        for number in count(1):
            path = self._first_path(tag) + (f"-{number}" if number > 1 else "")
            if number > 1 and path not in self._known:
                self._known |= Place.objects.in_bulk([path])
            place = self._known.get(path) or self._add(path, tag["name"][:200], level, tag)
            reach = _SAME_PLACE_KM.get(level, _SAME_TOWN_KM)
            if km(place.lat, place.lon, tag["lat"], tag["lon"]) <= reach:
                break
        return path

    def save(self) -> None:
        Place.objects.bulk_create(self._new)

    def _first_path(self, tag: PlaceRecord) -> str:
        return self._stored_paths.get((_country(tag), tag["name"])) or _path(tag)

    def _add(self, path: str, name: str, level: str, tag: PlaceRecord) -> Place:
        lat, lon = tag["lat"], tag["lon"]
        if level == "country":
            from classifier.taggers import gazetteer  # heavy, and needed once for each country

            if centre := gazetteer().country(_country(tag)):
                lat, lon = centre.lat, centre.lon
        self._known[path] = Place(path, name, _country(tag), level, lat, lon)
        self._new.append(self._known[path])
        return self._known[path]


def _country(tag: PlaceRecord) -> str:
    return str(tag.get("country") or "").upper()[:2]


def _path(tag: PlaceRecord) -> str:
    return f"{_country(tag).lower() or _NO_COUNTRY}/{_slug(tag['name'])}"


@lru_cache(maxsize=1000)
def _slug(name: str) -> str:
    return address_slug(fold(name))
