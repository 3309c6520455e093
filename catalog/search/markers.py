"""What the map shows of a search: clusters of results, and towns to find one's way by."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from catalog.search.areas import Spot
from catalog.search.columns import Numbers
from catalog.search.map_view import MapView
from catalog.search.results import Search
from classifier.places import TOWN
from classifier.taggers import gazetteer

_CELL_PIXELS = 64
_APART_PIXELS = 52
_MOST_CELLS = 1000
_TOWN_CELL_PIXELS = 150
_TOWNS_FROM_ZOOM = 5
_MOST_TOWNS = 60
_MOST_OF_THE_WORLD = 200  # degrees


@dataclass
class Marker:
    lat: float
    lon: float
    count: int
    name: str  # of its place with the most results
    path: str
    places: int
    bounds: list[float]  # west, south, east, north


def markers(search: Search, view: MapView) -> list[Marker]:
    counts, records = search.columns.tally("place", search.found), search.atlas.records
    codes = np.flatnonzero((counts > 0) & view.holds(records["lat"], records["lon"]))
    codes = codes[np.argsort(-counts[codes], kind="stable")]
    lat, lon = (
        records["lat"][codes].astype(float),
        view.shifted(records["lon"][codes].astype(float)),
    )
    leaders = _leaders(view.pixels(lat, lon))
    order = np.argsort(leaders, kind="stable")
    found = []
    for group in np.split(order, np.flatnonzero(np.diff(leaders[order])) + 1) if len(order) else []:
        lead, lats, lons = group[0], lat[group], lon[group]
        spot = search.atlas.spots[codes[lead]]
        bounds = [round(float(x), 4) for x in (lons.min(), lats.min(), lons.max(), lats.max())]
        position, count = (spot.lat, round(float(lon[lead]), 4)), int(counts[codes[group]].sum())
        found.append(Marker(*position, count, spot.name, spot.path, len(group), bounds))
    return found


def extent(search: Search) -> list[float] | None:
    """The smallest box around the results, which may cross the date line."""
    records = search.atlas.records[search.columns.tally("place", search.found) > 0]
    records = records[np.isfinite(records["lat"])]
    if not len(records):
        return None
    lons = np.sort(records["lon"])
    widest_gap = int(np.diff(lons, append=lons[0] + 360).argmax())
    west, east = lons[(widest_gap + 1) % len(lons)], lons[widest_gap]
    if (east - west) % 360 > _MOST_OF_THE_WORLD:  # then shown as on any world map
        west, east = lons[0], lons[-1]
    box = (west, records["lat"].min(), east if east >= west else east + 360, records["lat"].max())
    return [round(float(x), 4) for x in box]


def towns(view: MapView) -> list[Spot]:
    """The best known town in each part of the view."""
    if view.zoom < _TOWNS_FROM_ZOOM:
        return []
    rows, lat, lon = _towns_by_fame()
    band = np.flatnonzero((lat >= view.south) & (lat <= view.north))
    seen = band[view.holds(lat[band], lon[band])][:2000]
    lons = view.shifted(lon[seen].astype(float))
    pixels = view.pixels(lat[seen], lons)
    chosen = np.unique(_leaders(pixels, _TOWN_CELL_PIXELS, _TOWN_CELL_PIXELS * 0.7))[:_MOST_TOWNS]
    named = [(gazetteer().place(int(rows[seen[at]])), round(float(lons[at]), 4)) for at in chosen]
    return [Spot("", x.name, x.country or "", x.level, x.lat, lon) for x, lon in named]


def _leaders(pixels: Numbers, cell: float = _CELL_PIXELS, apart: float = _APART_PIXELS) -> Numbers:
    """For each point, the position of the earliest one in its cluster.

    Points are binned in a grid; then cells whose leaders would overlap on the screen are joined.
    """
    while True:
        cells = np.floor(pixels.real / cell) * 1e7 + np.floor(pixels.imag / cell)
        _, firsts, cell_of = np.unique(cells, return_index=True, return_inverse=True)
        if len(firsts) <= _MOST_CELLS:
            break
        cell *= 2  # the view is larger than any screen
    leaders, heads = np.full(len(firsts), -1), pixels[firsts]
    for at in np.argsort(firsts):
        if leaders[at] < 0:
            leaders[(leaders < 0) & (np.abs(heads - heads[at]) < apart)] = firsts[at]
    return np.asarray(leaders[cell_of])


@cache
def _towns_by_fame() -> tuple[Numbers, Numbers, Numbers]:
    places = gazetteer().places
    rows = np.flatnonzero(places["level"] == TOWN)
    rows = rows[np.argsort(-places["fame"][rows], kind="stable")]
    return rows, places["lat"][rows], places["lon"][rows]
