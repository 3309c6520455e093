"""Read the optional files that describe destinations and clusters."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from recommender import columns as c
from recommender.ingest.fields import CLUSTER_FIELDS, DESTINATION_FIELDS, HOTELS, NAME
from recommender.ingest.layout import FileLayout, FileOptions, find_layout
from recommender.ingest.values import LONGEST_NAME, clean_id, clean_number, complaint, is_missing
from travelsite.core.errors import InputError
from travelsite.core.files.sources import Source
from travelsite.core.files.tables import Row

FEATURE = re.compile(r"d\d+")  # Expedia's destinations.csv has d1 to d149
_LARGEST_FEATURE = 1e15

T = TypeVar("T")


@dataclass
class DestinationFacts:
    name: str = ""
    position: tuple[float, float] | None = None
    feature_names: tuple[str, ...] = ()
    features: "array[float] | None" = None


@dataclass
class ClusterFacts:
    name: str = ""
    hotels: dict[str, list[str]] = field(default_factory=dict)  # by destination; "" if not said


def read_destinations(source: Source, options: FileOptions) -> dict[str, DestinationFacts]:
    layout = find_layout(source, DESTINATION_FIELDS, options)
    layout.require(c.DESTINATION, c.MARKET)
    features = in_order(
        x for x in layout.names if FEATURE.fullmatch(x) and x not in options.ignored
    )
    if not features:
        layout.require(NAME, "latitude")
    found: dict[str, DestinationFacts] = defaultdict(DestinationFacts)
    for row in _rows(layout):
        key = c.destination_key(row.read(c.DESTINATION, clean_id), row.read(c.MARKET, clean_id))
        if not key:
            raise row.error("names neither a destination nor a market")
        facts = found[key]
        facts.name = row.read(NAME, _clean_name) or facts.name
        latitude = row.read("latitude", partial(clean_number, limit=90))
        longitude = row.read("longitude", partial(clean_number, limit=180))
        if latitude is not None and longitude is not None:
            facts.position = latitude, longitude
        elif latitude is not None or longitude is not None:
            raise row.error("has only one of latitude and longitude")
        values = [row.read(name, _clean_feature) for name in features]
        if given := [value for value in values if value is not None]:
            if len(given) < len(values):
                raise row.error(f"{features[values.index(None)]} is empty")
            facts.feature_names, facts.features = features, array("f", given)
    return found


def read_clusters(source: Source, options: FileOptions) -> dict[str, ClusterFacts]:
    """Hotels stand one to a row, or in one cell with | or ; between them."""
    layout = find_layout(source, CLUSTER_FIELDS, options)
    layout.require(c.CLUSTER)
    layout.require(NAME, HOTELS)
    found: dict[str, ClusterFacts] = defaultdict(ClusterFacts)
    for row in _rows(layout):
        if not (key := row.read(c.CLUSTER, clean_id)):
            raise row.error(f"{layout.heading(c.CLUSTER)} is empty")
        facts = found[key]
        facts.name = row.read(NAME, _clean_name) or facts.name
        if hotels := row.read(HOTELS, _clean_hotels):
            facts.hotels.setdefault(row.read(c.DESTINATION, clean_id), []).extend(hotels)
    return found


def in_order(feature_names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(feature_names, key=lambda name: (len(name), name)))


class _Row:
    def __init__(self, layout: FileLayout, line: int, cells: dict[str, str]) -> None:
        self._layout, self._line, self._cells = layout, line, cells

    def read(self, name: str, clean: Callable[[str], T]) -> T:
        """A field, or a feature."""
        if name in self._layout.mapping:
            cell = " ".join(self._cells.get(x, "") for x in self._layout.mapping[name]).strip()
        else:
            cell = self._cells.get(name, "") if FEATURE.fullmatch(name) else ""
        try:
            return clean(cell)
        except ValueError as error:
            raise self.error(complaint(self._layout.heading(name), cell, error)) from None

    def error(self, problem: str) -> InputError:
        return InputError(f"{self._layout.table.name}, line {self._line}: {problem}")


def _rows(layout: FileLayout) -> Iterator[_Row]:
    header, is_empty = Row(layout.header.line, layout.names), True
    for line, cells in layout.table.records_below(header):
        if list(cells.values()) != layout.header.cells:  # files that were joined repeat it
            is_empty = False
            yield _Row(layout, line, cells)
    if is_empty:
        raise InputError(f"{layout.table.name}: there are no rows below the header")


def _clean_name(cell: str) -> str:
    name = " ".join(cell.split())
    if len(name) > LONGEST_NAME:
        raise ValueError(f"is longer than {LONGEST_NAME} characters")
    return "" if is_missing(name) else name


def _clean_hotels(cell: str) -> list[str]:
    return [name for piece in re.split("[|;\n\u2028]", cell) if (name := _clean_name(piece))]


def _clean_feature(cell: str) -> float | None:
    return clean_number(cell, _LARGEST_FEATURE)
