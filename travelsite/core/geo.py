"""Distances on the globe, and the names of countries."""

import math
from functools import lru_cache

import numpy as np
from babel import Locale
from numpy.typing import ArrayLike, NDArray

EARTH_RADIUS_KM = 6371.0
KM_A_DEGREE = math.radians(EARTH_RADIUS_KM)
_SHORT_NAMES = {
    "CD": "DR Congo",
    "CG": "Republic of the Congo",
    "HK": "Hong Kong",
    "MM": "Myanmar",
    "MO": "Macao",
}


def km(lat_a: float, lon_a: float, lat_b: float, lon_b: float) -> float:
    """The great-circle distance between two points."""
    lat_a, lat_b, across = map(math.radians, (lat_a, lat_b, lon_a - lon_b))
    along = math.sin((lat_a - lat_b) / 2) ** 2
    haversine = along + math.cos(lat_a) * math.cos(lat_b) * math.sin(across / 2) ** 2
    return 2 * EARTH_RADIUS_KM * math.asin(math.sqrt(min(1.0, max(0.0, haversine))))


def to_points(lat: ArrayLike, lon: ArrayLike) -> NDArray[np.float64]:
    """Points on the unit sphere, where the date line and the poles are nothing special."""
    lat, lon = np.radians(np.asarray(lat, float)), np.radians(np.asarray(lon, float))
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)


def chords_km(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float32]:
    """Straight lines from each point of `a` to each of `b`: within 1% of km() up to 3,000 km."""
    squares = np.abs(2 - 2 * (a @ b.T)).astype(np.float32)
    return np.sqrt(squares) * np.float32(EARTH_RADIUS_KM)


@lru_cache(maxsize=1000)
def country_name(code: str | None) -> str:
    """The English name for an ISO 3166-1 code; an unknown code stands for itself."""
    code = (code or "").upper()
    return _SHORT_NAMES.get(code) or str(Locale("en").territories.get(code, code))
