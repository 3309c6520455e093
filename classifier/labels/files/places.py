"""Places as label files give them: by name, by position, or both."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from unicodedata import normalize

import numpy as np

from classifier.labels.files.cells import items_of, quoted, says_nothing
from classifier.places.gazetteer import Gazetteer, country_name
from classifier.places.namesakes import namesakes
from classifier.places.rows import COUNTRY, LEVELS
from classifier.tags import PlaceTag
from classifier.text_files import clean_text
from travelsite.core.geo import chords_km, km, to_points

LONGEST_NAME = 200
_NUMBER = r"[+-]?\d{1,3}(?:\.\d+)?(?:e-\d+)?"
_POSITION = re.compile(rf"(?P<lat>{_NUMBER}), ?(?P<lon>{_NUMBER})(?:, ?(?P<level>[a-z]+))?")
# Two numbers with decimals, whichever mark they have and whatever stands between them.
_DECIMAL = r"([+\-−]?\d{1,3})[.,](\d+)°?"
_LOOSE_POSITION = re.compile(rf"(?<![\w.,]){_DECIMAL}(?: *[;,/|] *| +){_DECIMAL}(?![\w.])")
_COUNTRY_CODE = re.compile(r"[A-Za-z]{2}")
_RIVAL_FAME, _RIVAL_KM = 0.7, 161  # a namesake this nearly as well known, and this far off
_ABROAD_KM = 200  # from every place of a country
# Lands with a code of their own, which people also file under the state that they belong to.
_DEPENDENCIES = {
    "AU": "CC CX NF",
    "DK": "FO GL",
    "FR": "BL GF GP MF MQ NC PF PM RE TF WF YT",
    "GB": "AI BM FK GI GS KY MS PN SH TC VG",
    "NL": "AW BQ CW SX",
    "NO": "SJ",
    "NZ": "CK NU TK",
    "US": "AS GU MP PR VI",
}


class MisplacedError(ValueError):
    """A position that contradicts its row's country or name."""


def place_text(place: Mapping[str, Any]) -> str:
    """As a cell gives it: "Bergen, NO (60.39, 5.32, town)"."""
    return "{name}, {country} ({lat}, {lon}, {level})".format_map(place)


def place_items(cell: object) -> list[Any]:
    """The places in a cell. The semicolon in the position "60,39; 5,32" separates none."""
    if isinstance(cell, str) and not cell.startswith(("[", "{")):
        cell = _with_plain_positions(cell)
    return items_of(cell, ";|")


def place_fields(text: str) -> dict[str, Any]:
    """The reverse of `place_text`, where every part may be left out."""
    name, _, rest = _with_plain_positions(text).removesuffix(")").rpartition("(")
    position = _POSITION.fullmatch(rest.replace("\N{MINUS SIGN}", "-"))
    if not position or (not name and re.fullmatch(r"\W?\d+,\d+", rest)):  # "60,39" is one number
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
        if says_nothing(fields.get("lat")) and isinstance(fields.get("name"), str):
            fields = fields | {
                k: x for k, x in place_fields(fields["name"]).items() if x or k == "name"
            }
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
        is_complete = name and level and "country" in fields  # as an export gives it
        self._check_position(name, country.upper(), lat, lon, only_swaps=bool(is_complete))
        if is_complete:
            return PlaceTag(name, country.upper() or fields["country"], lat, lon, level)
        nearest = self._gazetteer.nearest(lat, lon)
        known = self._namesake_at(name, lat, lon) or nearest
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
        if not any(map(str.isalpha, query)):
            raise ValueError(f'{quoted(query)} is no place; write a position as "60.39, 5.32"')
        if not (found := namesakes(self._gazetteer, query)):
            suggested = self._gazetteer.search(query, 1)
            hint = f"did you mean {_described(suggested[0])}? " if suggested else ""
            raise ValueError(
                f"the place {quoted(query)} is not known; {hint}Put semicolons between places, "
                'or give a position, as in "Name (60.39, 5.32)"'
            )
        best, fame = found[0]
        for other, other_fame in found[1:2]:
            is_far = km(best.lat, best.lon, other.lat, other.lon) > _RIVAL_KM
            if is_far and other_fame > fame - _RIVAL_FAME:
                self.guesses.append(
                    f"{query} is taken as {_described(best)}, not {_described(other)}."
                )
        return best

    def _namesake_at(self, name: str, lat: float, lon: float) -> PlaceTag | None:
        places = (place for place, _ in namesakes(self._gazetteer, name)) if name else ()
        return next((x for x in places if km(x.lat, x.lon, lat, lon) < _RIVAL_KM), None)

    def _check_position(
        self, name: str, country: str, lat: float, lon: float, only_swaps: bool
    ) -> None:
        """Refuse a position far from its country, or one that fits only the other way round."""

        def fits(lat: float, lon: float) -> bool:
            if country:
                return self._is_near_country(country, lat, lon)
            return self._namesake_at(name, lat, lon) is not None

        if fits(lat, lon):
            return
        problem = f"the position ({lat:g}, {lon:g}) is far from {country_name(country) or name}"
        if abs(lon) <= 90 and fits(lon, lat):
            raise MisplacedError(f"{problem}; latitude and longitude seem to be swapped")
        if country and not only_swaps:
            raise MisplacedError(
                f"{problem}; it is near {_described(self._gazetteer.nearest(lat, lon))}"
            )

    def _is_near_country(self, country: str, lat: float, lon: float) -> bool:
        codes = [country, *_DEPENDENCIES.get(country, "").split()]
        if self._gazetteer.nearest(lat, lon).country in codes:
            return True
        places = self._gazetteer.places
        own = places[np.isin(places["country"], [code.encode() for code in codes])]
        own = own[own["level"] != COUNTRY]
        distances = chords_km(to_points(own["lat"], own["lon"]), to_points(lat, lon))
        return not len(own) or bool((distances - own["radius"]).min() < _ABROAD_KM)


def _with_plain_positions(text: str) -> str:
    return _LOOSE_POSITION.sub(r"\1.\2, \3.\4", text)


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
        degrees = float(normalize("NFKC", str(value)).replace(",", ".").replace("−", "-"))
    except ValueError:
        degrees = float("nan")
    if not abs(degrees) <= limit:
        raise ValueError(f"{key} must be a number from -{limit} to {limit}, not {quoted(value)}")
    return degrees
