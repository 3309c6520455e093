"""Places as label files give them: by name, by position, or both."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from classifier.labels.files.cells import quoted, says_nothing
from classifier.places.gazetteer import Gazetteer, country_name
from classifier.places.rows import LEVELS
from classifier.places.words import name_keys
from classifier.tags import PlaceTag
from classifier.text_files import clean_text
from travelsite.core.geo import km

LONGEST_NAME = 200
_NUMBER = r"[+-]?\d{1,3}(?:\.\d+)?(?:e-\d+)?"
_POSITION = re.compile(rf"(?P<lat>{_NUMBER}), ?(?P<lon>{_NUMBER})(?:, ?(?P<level>[a-z]+))?")
_COUNTRY_CODE = re.compile(r"[A-Za-z]{2}")
_RIVAL_FAME, _RIVAL_KM = 0.7, 161  # a namesake this nearly as well known, and this far off


def place_text(place: Mapping[str, Any]) -> str:
    """As a cell gives it: "Bergen, NO (60.39, 5.32, town)"."""
    return "{name}, {country} ({lat}, {lon}, {level})".format_map(place)


def place_fields(text: str) -> dict[str, Any]:
    """The reverse of `place_text`, where every part may be left out."""
    name, _, rest = text.removesuffix(")").rpartition("(")
    if not (position := _POSITION.fullmatch(rest.replace("\N{MINUS SIGN}", "-"))):
        return {"name": text}
    name, comma, country = name.strip().rpartition(", ")
    if not (comma and _COUNTRY_CODE.fullmatch(country)):
        name, country = name + comma + country, ""
    return position.groupdict() | {"name": name, "country": country}


class PlaceReader:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._found: dict[tuple[str, str], PlaceTag] = {}
        self.guesses: list[str] = []  # how it took the names that well-known places share

    def read(self, given: object) -> PlaceTag:
        """Raises ValueError with the cause."""
        fields = place_fields(given) if isinstance(given, str) else given
        if not isinstance(fields, dict):
            raise ValueError(f"a place is a name, or has lat and lon; {quoted(given)} is neither")
        name, country, level = (_text(fields, key) for key in ("name", "country", "level"))
        if level and level not in LEVELS:
            raise ValueError(f"a place's level is one of {', '.join(LEVELS)}, not {quoted(level)}")
        if says_nothing(fields.get("lat")) and says_nothing(fields.get("lon")):
            if not (name or country):
                raise ValueError("a place needs a name, or lat and lon")
            return self._named(name, country) if name else self._named(country_name(country))
        lat, lon = _degrees(fields, "lat", 90), _degrees(fields, "lon", 180)
        if country and not _COUNTRY_CODE.fullmatch(country):
            country = self._named(country).country or ""
        if name and level and "country" in fields:  # complete, as an export gives it
            return PlaceTag(name, country.upper() or fields["country"], lat, lon, level)
        nearest = self._gazetteer.nearest(lat, lon)
        namesakes = (x for x in self._namesakes(name) if km(x.lat, x.lon, lat, lon) < _RIVAL_KM)
        known = next(namesakes, nearest)
        return replace(
            known,
            name=name or known.name,
            country=country.upper() or known.country,
            lat=lat,
            lon=lon,
            level=level or known.level,
        )

    def _named(self, name: str, country: str = "") -> PlaceTag:
        if (name, country) not in self._found:
            self._found[name, country] = self._look_up(f"{name}, {country}" if country else name)
        return self._found[name, country]

    def _look_up(self, query: str) -> PlaceTag:
        """Whole names only: the search would also complete a misspelt one to some other place."""
        suggested = self._gazetteer.search(query, 50)
        fames = self._namesakes(query.partition(",")[0])
        if not (found := [place for place in suggested if place in fames]):
            hint = f"did you mean {_described(suggested[0])}? " if suggested else ""
            raise ValueError(
                f"the place {quoted(query)} is not known; {hint}Put semicolons between places, "
                'or give a position, as in "Name (60.39, 5.32)"'
            )
        best = found[0]
        for other in found[1:2]:
            is_far = km(best.lat, best.lon, other.lat, other.lon) > _RIVAL_KM
            if is_far and fames[other] > fames[best] - _RIVAL_FAME:
                self.guesses.append(
                    f"{query} is taken as {_described(best)}, not {_described(other)}."
                )
        return best

    def _namesakes(self, name: str) -> dict[PlaceTag, float]:
        """Each with its fame under that name, best known first."""
        if not name:
            return {}
        _, rows, fames = self._gazetteer.names.meanings(name_keys([name]))
        return dict(zip(map(self._gazetteer.place, rows), fames.tolist(), strict=True))


def _described(place: PlaceTag) -> str:
    return f"{place.name}, {country_name(place.country)} ({place.lat:.2f}, {place.lon:.2f})"


def _text(fields: Mapping[str, Any], key: str) -> str:
    value = fields.get(key) or ""
    if not isinstance(value, str) or len(value) > LONGEST_NAME:
        raise ValueError(f"a place's {key} is a text of up to {LONGEST_NAME} characters")
    return " ".join(clean_text(value).split())


def _degrees(fields: Mapping[str, Any], key: str, limit: int) -> float:
    value = fields.get(key)
    try:  # degrees have no thousands, so a comma is a decimal mark
        degrees = float(str(value).replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        degrees = float("nan")
    if not abs(degrees) <= limit:
        raise ValueError(f"{key} must be a number from -{limit} to {limit}, not {quoted(value)}")
    return degrees
