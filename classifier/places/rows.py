"""A place as a row of an array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.tags import PlaceTag
from travelsite.core.geo import chords_km, to_points

LEVELS = ("sight", "town", "region", "country")
SIGHT, TOWN, REGION, COUNTRY = range(4)

PLACE = np.dtype(
    [
        ("lat", "f4"),
        ("lon", "f4"),
        ("radius", "f4"),  # km; 0 for a point
        ("fame", "f4"),
        ("country", "S2"),
        ("level", "u1"),
        ("state", "u4"),  # the first-level region that it is, or lies in; 0 if not known
    ]
)


def as_tag(name: str, place: Any) -> PlaceTag:
    lat, lon, _, _, country, level, _ = place.tolist()
    return PlaceTag(name, country.decode() or None, round(lat, 4), round(lon, 4), LEVELS[level])


def distances_km(a: NDArray[Any], b: NDArray[Any]) -> NDArray[np.float32]:
    return chords_km(to_points(a["lat"], a["lon"]), to_points(b["lat"], b["lon"]))


def contains(
    areas: NDArray[Any], places: NDArray[Any], distances: NDArray[np.float32] | None = None
) -> NDArray[np.bool_]:
    """Whether each area (a row) holds each place (a column)."""
    if distances is None:
        distances = distances_km(areas, places)
    radius, state = areas["radius"][:, None], areas["state"][:, None]
    same_country = areas["country"].view("u2")[:, None] == places["country"].view("u2")
    inside = np.where(
        (state > 0) & (places["state"] > 0),
        state == places["state"],
        (distances < radius * 1.2) & (same_country | (state == 0)),  # a range may cross borders
    )
    inside = np.where((areas["level"] == COUNTRY)[:, None], same_country, inside)
    held: NDArray[np.bool_] = inside & (radius > places["radius"])
    return held
