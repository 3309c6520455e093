"""Read the optional files that describe destinations and clusters."""

import re
from array import array
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from recommender import columns as c
from recommender.ingest.layout import ColumnMapping, Layout, find_layout
from recommender.ingest.values import clean_id, clean_number, complaint
from travelsite.core.errors import InputError
from travelsite.core.files.sources import Source

DESTINATION_COLUMNS = (c.DESTINATION, c.MARKET, "name", "latitude", "longitude")
CLUSTER_COLUMNS = (c.CLUSTER, "name", "hotels")
LONGEST_NAME = 200
_OTHER_NAMES = {"latitude": ("lat",), "longitude": ("lon", "lng"), "hotels": ("hotel",)}
_FEATURE = re.compile(r"d\d+")  # Expedia's destinations.csv has d1 to d149
_LARGEST_FEATURE = 1e15

T = TypeVar("T")
Descriptions = dict[str, dict[str, Any]]  # by id, the fields that the file gives


def read_destinations(source: Source, mapping: ColumnMapping) -> Descriptions:
    layout = _layout(source, DESTINATION_COLUMNS, mapping)
    layout.require(c.DESTINATION, c.MARKET)
    features = [name for name in layout.header.cells if _FEATURE.fullmatch(name)]
    if not features:
        layout.require("name", "latitude")
    found: Descriptions = {}
    for row in _rows(layout):
        key = c.destination_key(row.read(c.DESTINATION, clean_id), row.read(c.MARKET, clean_id))
        if not key:
            raise row.error("names neither a destination nor a market")
        fields = found.setdefault(key, {})
        if name := row.read("name", _clean_name):
            fields["name"] = name
        latitude = row.read("latitude", partial(clean_number, limit=90))
        longitude = row.read("longitude", partial(clean_number, limit=180))
        if (latitude is None) != (longitude is None):
            raise row.error("has only one of latitude and longitude")
        if latitude is not None:
            fields |= {"latitude": latitude, "longitude": longitude}
        values = [row.read(name, _clean_feature) for name in features]
        if given := [value for value in values if value is not None]:
            if len(given) < len(values):
                raise row.error(f"{features[values.index(None)]} is empty")
            fields["features"] = array("f", given).tobytes()
    return found


def read_clusters(source: Source, mapping: ColumnMapping) -> Descriptions:
    """Hotels stand one to a row, or in one cell with | or ; between them."""
    layout = _layout(source, CLUSTER_COLUMNS, mapping)
    layout.require(c.CLUSTER)
    layout.require("name", "hotels")
    found: Descriptions = {}
    for row in _rows(layout):
        if not (key := row.read(c.CLUSTER, clean_id)):
            raise row.error(f"{c.CLUSTER} is empty")
        fields = found.setdefault(key, {})
        if name := row.read("name", _clean_name):
            fields["name"] = name
        for hotel in row.read("hotels", _clean_hotels):
            fields.setdefault("hotels", {})[hotel] = None
    for fields in found.values():
        if "hotels" in fields:
            fields["hotels"] = "\n".join(fields["hotels"])
    return found


class _Row:
    def __init__(self, place: str, cells: dict[str, str]) -> None:
        self._place, self._cells = place, cells

    def read(self, name: str, clean: Callable[[str], T]) -> T:
        cell = self._cells.get(name, "")
        try:
            return clean(cell)
        except ValueError as error:
            raise self.error(complaint(name, cell, error)) from None

    def error(self, problem: str) -> InputError:
        return InputError(f"{self._place}: {problem}")


def _layout(source: Source, columns: tuple[str, ...], mapping: ColumnMapping) -> Layout:
    others = [other for name in columns for other in _OTHER_NAMES.get(name, ())]
    layout = find_layout(source, (*columns, *others), mapping)
    for name, spellings in _OTHER_NAMES.items():
        for other in layout.positions.keys() & spellings:
            layout.positions.setdefault(name, layout.positions[other])
    return layout


def _rows(layout: Layout) -> Iterator[_Row]:
    theirs = {
        ours: [layout.header.cells[place] for place in places]
        for ours, places in layout.positions.items()
    }
    for line, cells in layout.table.records({x for names in theirs.values() for x in names}):
        ours = {
            name: " ".join(cells.get(x, "") for x in names).strip()
            for name, names in theirs.items()
        }
        yield _Row(f"{layout.table.name}, line {line}", cells | ours)


def _clean_name(cell: str) -> str:
    name = " ".join(cell.split())
    if len(name) > LONGEST_NAME:
        raise ValueError(f"is longer than {LONGEST_NAME} characters")
    return name


def _clean_hotels(cell: str) -> list[str]:
    return [name for piece in re.split("[|;\n\u2028]", cell) if (name := _clean_name(piece))]


def _clean_feature(cell: str) -> float | None:
    return clean_number(cell, _LARGEST_FEATURE)
