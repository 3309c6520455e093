"""The published places as the gazetteer knows them, and which of them lie in an area."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from catalog.search.columns import Mask, Numbers
from classifier.places import COUNTRY, LEVELS, PLACE, REGION, Gazetteer, contains
from travelsite.core.geo import EARTH_RADIUS_KM, to_points

AROUND_KM = 50  # of a town
_SAME_PLACE_KM = 30
_POSITION = re.compile(r"\s*(-?\d{1,2}(?:\.\d+)?)\s*,\s*(-?\d{1,3}(?:\.\d+)?)\s*", re.ASCII)
_UNKNOWN_REGION_KM = 50


class Spot(NamedTuple):
    path: str  # empty if the place has no page
    name: str
    country: str
    level: str
    lat: float
    lon: float


NOWHERE = Spot("", "", "", "town", np.nan, np.nan)


@dataclass(frozen=True)
class Area:
    spot: Spot
    records: Numbers  # rows of the gazetteer's kind: one, or the parts of a wide area

    @property
    def is_point(self) -> bool:
        return self.spot.level in ("sight", "town")

    @property
    def has_centre(self) -> bool:
        return self.spot.level not in ("country", "wide")

    @property
    def usual_km(self) -> float:
        """How far from it a tour may be and still count as being there."""
        return AROUND_KM if self.is_point else 0


class Atlas:
    """One row for each label of the place column. Never changed once made."""

    def __init__(self, spots: Sequence[Spot], records: Numbers) -> None:
        self.spots, self.records = spots, records
        self.countries, self.country_codes = np.unique(records["country"], return_inverse=True)
        points = to_points(records["lat"], records["lon"])
        points[records["level"] == COUNTRY] = np.nan  # a country's centre is near nothing
        # Not a cached method: that cycle would keep every old atlas until a full collection.
        self.distances = lru_cache(maxsize=32)(partial(_distances, points))

    def extended(self, spots: Sequence[Spot], gazetteer: Gazetteer) -> "Atlas":
        return Atlas([*self.spots, *spots], np.append(self.records, records_of(spots, gazetteer)))

    def area(self, code: int) -> Area:
        return Area(self.spots[code], self.records[[code]])

    @cached_property
    def codes(self) -> dict[str, int]:
        return {spot.path: code for code, spot in enumerate(self.spots) if spot.path}

    def in_countries(self, codes: Iterable[bytes]) -> Mask:
        wanted = set(codes) - {b""}
        return np.array([x in wanted for x in self.countries.tolist()]).take(self.country_codes)

    def inside(self, area: Area, km: float) -> Mask:
        """The places in the area, or within `km` of it."""
        if not area.has_centre:
            is_country = area.records["level"] == COUNTRY
            held = self.in_countries(area.records["country"][is_country].tolist())
            for lat, lon, radius in area.records[~is_country][["lat", "lon", "radius"]].tolist():
                held |= self.distances(lat, lon) <= radius
            return held
        distances = self.distances(area.spot.lat, area.spot.lon)
        if area.is_point:
            return distances <= km + 0.05  # positions are rounded
        reach = area.records["radius"] + km if km else 1
        return np.asarray(
            contains(area.records, self.records, distances[None])[0] | (distances < reach)
        )


def area_of(spot: Spot, gazetteer: Gazetteer) -> Area:
    return Area(spot, records_of([spot], gazetteer))


def position(text: str, gazetteer: Gazetteer) -> Area | None:
    """The area for "60.4, 5.3"."""
    found = _POSITION.fullmatch(text)
    if not found or abs(lat := float(found[1])) > 90 or abs(lon := float(found[2])) > 180:
        return None
    return area_of(Spot("", f"{lat:g}, {lon:g}", "", "town", lat, lon), gazetteer)


def records_of(spots: Sequence[Spot], gazetteer: Gazetteer) -> Numbers:
    """Each spot with the radius and state of the gazetteer's place of that name and position."""
    records = np.array([_bare_record(spot) for spot in spots], PLACE)
    if not spots:
        return records
    owners, rows = gazetteer.meanings([" ".join(x.name.split()) for x in spots])
    own, known = records[owners], gazetteer.places[rows]
    apart = _km(to_points(own["lat"], own["lon"]), to_points(known["lat"], known["lon"]))
    same = (apart < _SAME_PLACE_KM + known["radius"]) & (own["level"] == known["level"])
    for column in ("radius", "state"):  # reversed, so that the best known is written last
        records[column][owners[same][::-1]] = known[column][same][::-1]
    return records


def _bare_record(spot: Spot) -> tuple[Any, ...]:
    level = LEVELS.index(spot.level if spot.level in LEVELS else "town")
    radius = _UNKNOWN_REGION_KM if level >= REGION else 0
    return spot.lat, spot.lon, radius, 0, spot.country.encode("ascii", "replace"), level, 0


def _distances(points: Numbers, lat: float, lon: float) -> Numbers:
    """Kilometres to each place; infinite where it has no position."""
    halves = np.sqrt(np.abs(1 - points @ to_points(lat, lon)) / 2)
    return np.asarray(np.fmin(2 * EARTH_RADIUS_KM * np.arcsin(halves.clip(max=1)), np.inf))


def _km(a: Numbers, b: Numbers) -> Numbers:
    chords = np.linalg.norm(a - b, axis=-1)
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chords / 2, 1)))
