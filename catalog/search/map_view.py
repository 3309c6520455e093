"""A rectangle of the world map."""

from dataclasses import dataclass

import numpy as np

from catalog.search.columns import Numbers

_ROUNDING = 0.0002  # degrees


@dataclass(frozen=True)
class MapView:
    """West may lie beyond -180 and east beyond 180, for a view across the date line."""

    west: float = -180
    south: float = -90
    east: float = 180
    north: float = 90
    zoom: float = 2

    def shifted(self, lon: Numbers) -> Numbers:
        """Each longitude in the copy of the world that is nearest the middle of the view."""
        middle = self.west + self._width / 2
        return np.asarray((lon - middle + 180) % 360 - 180 + middle)

    def holds(self, lat: Numbers, lon: Numbers) -> Numbers:
        across = (lon - self.west + _ROUNDING) % 360 <= self._width + 2 * _ROUNDING
        along = (lat >= self.south - _ROUNDING) & (lat <= self.north + _ROUNDING)
        return np.asarray(along & across)

    def pixels(self, lat: Numbers, lon: Numbers) -> Numbers:
        """Web Mercator, as complex numbers."""
        y = np.degrees(np.arcsinh(np.tan(np.radians(np.clip(lat, -85, 85)))))
        return np.asarray((lon + 1j * y) * 256 * 2**self.zoom / 360)

    @property
    def _width(self) -> float:
        return self.east - self.west if self.east >= self.west else (self.east - self.west) % 360
