"""Run a search: which rows pass each of its conditions, and in which order they come."""

from functools import cached_property, reduce

import numpy as np

from catalog.search.columns import Mask, Numbers, count, lowest
from catalog.search.criteria import Criteria
from catalog.search.map_view import MapView
from catalog.search.query import Wish, read
from catalog.search.selection import Relaxed, Selection
from catalog.search.snapshot import Snapshot, current_snapshot
from catalog.search.theme_values import theme_rows
from classifier.tour_types import TourTypes

_MISSING = 1e15  # sorts what lacks a value after everything else
_CLOSE = 1e16  # and close matches after that
_APPEAL = 2.0  # against the merits of matches, where a word in the name is worth about 2
_LEAD = 0.15  # what an operator's best tour gains over its others
_MOST_LEADERS = 12
_LEADERS_AMONG = 300


class Search:
    def __init__(
        self, criteria: Criteria, types: TourTypes, snapshot: Snapshot | None = None
    ) -> None:
        self.criteria, self.types = criteria, types
        self.snapshot = snapshot or current_snapshot()
        self.columns, self.atlas = self.snapshot.columns, self.snapshot.atlas
        self.query = read(criteria, types, self.snapshot)
        self.area = self.query.place.area if self.query.place else None
        self.selection = Selection(self.query, self.snapshot)
        self.km = criteria.km if self.area else None
        self.conditions = self._conditions()  # by parameter; the wishes' is "km"

        self.everything = self.passing()
        tours = count(self.everything & self.columns.is_tour)
        self.totals = {"tours": tours, "operators": count(self.everything) - tours}
        self.kind = criteria.kind or ("operators" if self._operators_fit_better() else "tours")
        self.of_kind: Mask = self.columns.is_tour == (self.kind == "tours")
        self.found = self.everything & self.of_kind
        self.total, self.noun = self.totals[self.kind], self.kind.removesuffix("s")

    def passing(self, but: str = "") -> Mask:
        """The tours and operators that meet every condition, or every other one."""
        masks = (mask for name, mask in self.conditions.items() if name != but)
        return reduce(np.logical_and, masks, ~self.columns.nothing())

    def count_with(self, rows: Mask, choice: Mask) -> int:
        """How many of the rows have something. An operator has what one of its tours has."""
        is_tours = self.kind == "tours"
        return count(rows & (choice if is_tours else self.columns.with_operators(choice)))

    def around(self, km: float | None) -> Mask:
        """The rows for the wishes. With no distance: the usual one, and what names the place."""
        return self.selection.usual if km is None else self.selection.within(km)

    @property
    def relaxed(self) -> dict[Wish, Relaxed]:
        """The wishes that the results do not meet in full."""
        if self.km is not None:
            return self.selection.anywhere.relaxed
        is_met = self.kind == "operators" and self.selection.fitting_operators.any()
        return {} if is_met else self.selection.tours.relaxed

    @cached_property
    def close_matches(self) -> set[int]:
        """The keys of the results that were added because few fit in full."""
        if self.km is not None or not self.query.wishes:
            return set()
        return set(self.columns.keys[self.selection.close_matches & self.found].tolist())

    def keys(self, number: int, skip: int = 0) -> list[int]:
        return list(self._keys[lowest(self._ranks, skip + number)[skip:]].tolist())

    def keys_after(self, rank: float, key: int, number: int) -> list[int]:
        """The results that follow a given one, even if that has since been withdrawn."""
        later = np.flatnonzero((self._ranks > rank) | ((self._ranks == rank) & (self._keys > key)))
        return list(self._keys[later[lowest(self._ranks[later], number)]].tolist())

    def best_keys(self, among: Mask, number: int) -> list[int]:
        """Of other rows than the results."""
        rows = np.flatnonzero(among)
        return list(self.columns.keys[rows[lowest(-self._merits(rows), number)]].tolist())

    def rank_of(self, key: int) -> float:
        return float(self._ranks[self._keys.searchsorted(key)])

    def kilometres(self, keys: list[int]) -> dict[int, float]:
        """From the town or position that was searched for, where both ends are known."""
        if not (self.area and self.area.is_point):
            return {}
        found = self._distances(self.columns.keys.searchsorted(keys)).tolist()
        return {key: km for key, km in zip(keys, found, strict=True) if km < np.inf}

    @property
    def has_centre(self) -> bool:
        return bool(self.area and self.area.has_centre)

    @cached_property
    def leaders(self) -> list[int]:
        """The best result of each of the first operators, by key. A later page of the API sets
        them as the first page had them, so that a change in between moves no other result."""
        if self.kind != "tours" or self.criteria.sort != "best":
            return []
        best = lowest(-self._own_merits, _LEADERS_AMONG)
        _, firsts = np.unique(self.columns["operator"][self._rows[best]], return_index=True)
        return list(self._keys[best[np.sort(firsts)[:_MOST_LEADERS]]].tolist())

    @cached_property
    def _rows(self) -> Numbers:
        return np.flatnonzero(self.found)

    @cached_property
    def _keys(self) -> Numbers:
        return np.asarray(self.columns.keys[self._rows])

    @cached_property
    def _own_merits(self) -> Numbers:
        return self._merits(self._rows)

    @cached_property
    def _ranks(self) -> Numbers:
        """Of each result; lowest first."""
        sort, rows = self.criteria.sort, self._rows
        if sort.endswith("price"):
            values = self.snapshot.prices_in("EUR", rows)
        elif sort.endswith("duration"):
            values = self.columns["minutes"][rows].astype(float)
        elif sort == "newest":
            values = -np.abs(self._keys).astype(float)
        elif sort == "distance" and self.has_centre:
            values = self._distances(rows) - self.columns.appeal[rows] / 1000
        else:
            values = -self._own_merits
            values[self._positions(self.leaders)] -= _LEAD
        values = -values if sort.startswith("-") else values
        values[~np.isfinite(values)] = _MISSING
        close = self._positions(list(self.close_matches))
        values[close[values[close].argsort()]] = _CLOSE * (1 + np.arange(len(close)))
        return values

    def _positions(self, keys: list[int]) -> Numbers:
        """Among the results, of those keys that are results."""
        at = self._keys.searchsorted(keys)
        at = at[at < len(self._keys)]
        return at[np.isin(self._keys[at], keys)]

    def _merits(self, rows: Numbers) -> Numbers:
        return np.asarray(self.selection.merits(rows) + _APPEAL * self.columns.appeal[rows])

    def _distances(self, rows: Numbers) -> Numbers:
        assert self.area
        by_place = self.atlas.distances(self.area.spot.lat, self.area.spot.lon)
        return np.asarray(by_place[self.columns["place"][rows]])

    def _operators_fit_better(self) -> bool:
        if not (self.totals["operators"] and self.totals["tours"]):
            return bool(self.totals["operators"])
        if self.km is not None or not self.query.wishes:
            return False
        return bool(self.selection.tours.relaxed and self.selection.fitting_operators.any())

    def _conditions(self) -> dict[str, Mask]:
        asked, columns, snapshot = self.criteria, self.columns, self.snapshot
        conditions = {"km": self.around(self.km)} if self.query.wishes else {}
        if asked.box:
            places, box = self.atlas.records, MapView(*map(float, asked.box.split(",")))
            conditions["box"] = columns.spread("place", box.holds(places["lat"], places["lon"]))
        if asked.type:
            slugs = asked.type + self.types.current(asked.type)
            conditions["type"] = columns.with_operators(snapshot.labelled("types", slugs))
        if asked.country:
            codes = (code.upper().encode(errors="replace") for code in asked.country)
            conditions["country"] = columns.spread("place", self.atlas.in_countries(codes))
        if asked.language:
            conditions["language"] = snapshot.labelled("language", asked.language)
        if asked.duration:
            lasting = reduce(np.logical_or, map(snapshot.lasting, asked.duration))
            conditions["duration"] = columns.with_operators(lasting)
        if asked.price:
            conditions["price"] = columns.with_operators(snapshot.costing(asked.price))
        if asked.theme.strip():
            conditions["theme"] = theme_rows(asked.theme, snapshot)
        return conditions
