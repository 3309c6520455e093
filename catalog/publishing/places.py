"""Give every published place one address. Namesakes within a country are numbered."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import count

from catalog.models import Json, Place, address_slug
from classifier.places import knowledge
from classifier.places.distance import km
from classifier.places.places import country_name
from classifier.places.words import plain
from travelsite.core.batches import batches

_SAME_PLACE_KM = {"region": 500}
_SAME_TOWN_KM = 30
_NO_COUNTRY = "world"


class Places:
    """Finds paths in bulk, and remembers the places that are not stored yet."""

    def __init__(self, tags: Iterable[Json]) -> None:
        self._known: dict[str, Place] = {}
        self._new: list[Place] = []
        paths = {path for tag in tags for path in (_path(tag), _country(tag).lower())}
        for batch in batches(paths):
            self._known |= Place.objects.in_bulk(batch)

    def path_of(self, tag: Json) -> str:
        country, level = _country(tag), tag.get("level") or "town"
        if country and country.lower() not in self._known:
            self._add(country.lower(), country_name(country), "country", tag)
        if country and level == "country":
            return country.lower()
        for number in count(1):
            path = _path(tag) + (f"-{number}" if number > 1 else "")
            if number > 1 and path not in self._known:
                self._known |= Place.objects.in_bulk([path])
            place = self._known.get(path) or self._add(path, tag["name"][:200], level, tag)
            reach = _SAME_PLACE_KM.get(level, _SAME_TOWN_KM)
            if km(place.lat, place.lon, tag["lat"], tag["lon"]) <= reach:
                break
        return path

    def save(self) -> None:
        Place.objects.bulk_create(self._new)

    def _add(self, path: str, name: str, level: str, tag: Json) -> Place:
        lat, lon = tag["lat"], tag["lon"]
        if level == "country":
            lat, lon = _country_centres().get(_country(tag), (lat, lon))
        self._known[path] = Place(path, name, _country(tag), level, lat, lon)
        self._new.append(self._known[path])
        return self._known[path]


def _country(tag: Json) -> str:
    return str(tag.get("country") or "").upper()[:2]


def _path(tag: Json) -> str:
    return f"{_country(tag).lower() or _NO_COUNTRY}/{_slug(tag['name'])}"


@lru_cache(maxsize=1000)
def _slug(name: str) -> str:
    return address_slug(plain(name))


@cache
def _country_centres() -> dict[str, tuple[float, float]]:
    rows = knowledge.rows("countries.tsv", 5)
    return {code: (float(lat), float(lon)) for code, lat, lon, *_ in rows}
