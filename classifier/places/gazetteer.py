"""The world's towns, regions, sights and countries, by name and by position."""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.places import index
from classifier.places.frequencies import Frequencies
from classifier.places.names import Names
from classifier.places.rows import COUNTRY, LEVELS, PLACE, REGION, as_tag, contains, distances_km
from classifier.places.words import Indexes, name_keys
from classifier.tags import PlaceTag
from travelsite.core.geo import KM_A_DEGREE, chords_km, country_name, km, to_points

__all__ = ["Gazetteer", "country_name"]

LONGEST_QUERY = 200  # characters
_WHOLE_NAME_BONUS = 1.5  # fame; Bergen comes before Bergen op Zoom, and Paris before Par
_ALIAS_SHARE = 0.5  # of fame; "san" is not Shanghai (Sanghaj), yet "münch" is still Munich
_MOST_MATCHES = 2000
_SAME_PLACE_KM = 25
_SMALL_REGION_KM = 100  # regions are circles, and a larger one covers much that is not in it
_NAME_LEEWAY = 0.8  # Zipf; a word that is commoner than its fame by more has other meanings


class Gazetteer:
    def __init__(self, arrays: index.Arrays) -> None:
        self.arrays = arrays
        self.places = arrays["places"]
        self.names = Names(arrays)

    @classmethod
    def load(cls, cache_folder: Path) -> "Gazetteer":
        """Builds its index in `cache_folder` if that is missing or out of date."""
        return cls(index.load(cache_folder))

    @cached_property
    def frequencies(self) -> Frequencies:
        return Frequencies(self.arrays)

    @cached_property
    def country_rows(self) -> dict[bytes, int]:
        rows = np.flatnonzero(self.places["level"] == COUNTRY)
        return dict(zip(self.places["country"][rows].tolist(), rows.tolist(), strict=True))

    @cached_property
    def town_counts(self) -> Counter[bytes]:
        return Counter(self.places["country"][self.arrays["towns_by_latitude"]].tolist())

    def place(self, row: int) -> PlaceTag:
        start, end = self.arrays["title_starts"][row : row + 2]
        return as_tag(self.arrays["titles"][start:end].tobytes().decode(), self.places[row])

    def search(self, query: str, limit: int = 10) -> list[PlaceTag]:
        """Places whose name is or begins with `query`, best known first.

        A region or country may follow the name: "Bergen, Norway", "portland me".
        """
        if len(query) > LONGEST_QUERY:
            return []
        query = " ".join(unicodedata.normalize("NFKC", query).split())
        name, *areas = query.split(",")
        rows = self._matches(name, areas)
        words = query.replace(",", " ").split()
        for cut in range(len(words) - 1, 0, -1)[:3]:
            if not len(rows):
                rows = self._matches(" ".join(words[:cut]), [" ".join(words[cut:])], whole=True)
        return [self.place(row) for row in rows[: max(limit, 0)]]

    def meanings(self, names: Sequence[str]) -> tuple[Indexes, NDArray[np.int32]]:
        """For every place that one of the names may mean: the name's number and its row."""
        owners, rows, _ = self.names.meanings(name_keys(names))
        return owners, rows

    def commonness(self, words: Sequence[str], language: str) -> NDArray[np.float32]:
        """How common each word is in everyday language, on the Zipf scale."""
        return self.frequencies.zipf(name_keys(words), language)

    def country(self, code: str) -> PlaceTag | None:
        row = self.country_rows.get(code.encode())
        return None if row is None else self.place(row)

    def region_name(self, tag: PlaceTag) -> str:
        """What tells a place from its namesakes in one country: "Maine" for one Portland.

        Its state or province if that is known, or else a small region that it lies well inside.
        """
        regions = self.places[self._region_rows]
        place = np.array([self.describe(tag)], PLACE)
        around = contains(regions, place)[:, 0] & (regions["country"] == place["country"])
        is_central = distances_km(regions, place)[:, 0] < regions["radius"] / 2
        is_its_state = (regions["state"] > 0) & (regions["state"] == place["state"])
        around &= is_its_state | (is_central & (regions["radius"] < _SMALL_REGION_KM))
        rows = self._region_rows[around]
        order = np.lexsort((regions["radius"][around], regions["state"][around] == 0))
        return self.place(rows[order[0]]).name if len(rows) else ""

    @cached_property
    def _region_rows(self) -> Indexes:
        return np.flatnonzero(self.places["level"] == REGION)

    def nearest(self, lat: float, lon: float) -> PlaceTag:
        """The town at a position. A city wins over its suburbs and the villages next to it."""
        return self.place(self.nearest_row(lat, lon))

    def nearest_row(self, lat: float, lon: float) -> int:
        if not (abs(lat) <= 90 and abs(lon) <= 360):
            raise ValueError(f"{lat}, {lon} is no position on Earth")
        lats, lons = self.arrays["town_latitudes"], self.arrays["town_longitudes"]
        for degrees in (0.3, 2, 10, 180):  # a small box nearly always holds the answer
            south, north = lats.searchsorted(np.array([lat - degrees, lat + degrees], lats.dtype))
            width = degrees / math.cos(math.radians(min(abs(lat) + degrees, 90)))
            across = np.abs(lons[south:north] - (lon + 180) % 360 + 180)
            box = south + np.flatnonzero(np.minimum(across, 360 - across) < min(width, 181))
            distances = chords_km(to_points(lats[box], lons[box]), to_points(lat, lon))
            if len(box) and distances.min() < degrees * KM_A_DEGREE:
                break
        rows = self.arrays["towns_by_latitude"][box]
        reach = np.maximum(self.places["fame"][rows], 0) ** 2 / 5  # km; 7 for London
        return int(rows[(distances - reach).argmin()])

    def describe(self, tag: PlaceTag) -> tuple[Any, ...]:
        """A tag as a PLACE row: the gazetteer's own if it has that place, or else a new one."""
        return self.describe_all([tag])[0]

    def describe_all(self, tags: Sequence[PlaceTag]) -> list[tuple[Any, ...]]:
        owners, rows = self.meanings([tag.name for tag in tags])
        return [self._describe(tag, rows[owners == number]) for number, tag in enumerate(tags)]

    def _describe(self, tag: PlaceTag, named: NDArray[np.int32]) -> tuple[Any, ...]:
        for row in named:
            place: tuple[Any, ...] = self.places[row].item()
            if km(place[0], place[1], tag.lat, tag.lon) < max(place[2], _SAME_PLACE_KM):
                return place
        town: tuple[Any, ...] = self.places[self.nearest_row(tag.lat, tag.lon)].item()
        lat, lon, _, fame, country, _, state = town
        if not tag.name and km(lat, lon, tag.lat, tag.lon) < _SAME_PLACE_KM:
            return town
        country = tag.country.encode() if tag.country else country
        return tag.lat, tag.lon, 0, fame, country, LEVELS.index(tag.level), state

    def is_place_name(self, word: str) -> bool:
        """Whether a word or phrase mostly means a place: "lisboa" does, "reading" does not."""
        return bool(self.are_place_names([word])[0])

    def are_place_names(self, words: Sequence[str]) -> NDArray[np.bool_]:
        """`is_place_name` for thousands of words in one pass."""
        keys = name_keys(words)
        return self.names.best_fames(keys) + _NAME_LEEWAY > self.frequencies.highest_abroad(keys)

    def _matches(self, name: str, areas: list[str], whole: bool = False) -> Indexes:
        _, named, fames = self.names.meanings(name_keys([name]))
        begun, by_alias = self._beginning_with("" if whole else name)
        begun_fames = self.places["fame"][begun] * np.where(by_alias, _ALIAS_SHARE, 1)
        order = np.argsort(-np.append(fames + _WHOLE_NAME_BONUS, begun_fames), kind="stable")
        rows: Indexes = np.append(named, begun).astype(np.intp)[order[:_MOST_MATCHES]]
        rows = rows[np.sort(np.unique(rows, return_index=True)[1])]
        for area in filter(None, map(str.strip, areas)):
            # "NS" is Nova Scotia, though it also begins "NSW".
            exact = self.places[self._matches(area, [], whole=True)]
            around = exact if exact["radius"].any() else self.places[self._matches(area, [])]
            around = around[around["radius"] > 0][: 1 if whole else 5]
            places = self.places[rows]
            in_country = places["country"] == area.upper().encode(errors="replace")
            rows = rows[contains(around, places).any(axis=0) | in_country]
        return rows

    def _beginning_with(self, name: str) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """The places, and whether it is another name than the one shown that begins so."""
        forms = self.arrays["search_forms"]
        form = index.search_form(name)[0][: index.SEARCH_BYTES - 1]
        first, last = forms.searchsorted(np.array([form, form + b"\xff"], forms.dtype))
        found = slice(first, last if form else first)
        return self.arrays["search_places"][found], self.arrays["search_is_alias"][found]
