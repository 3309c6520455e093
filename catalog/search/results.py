"""Run a search: which rows pass each of its conditions, and in which order they come."""

from copy import copy
from functools import cached_property, reduce

import numpy as np

from catalog.search.columns import Mask, Numbers, first_rows
from catalog.search.criteria import BANDS, Criteria
from catalog.search.map_view import MapView
from catalog.search.query import read, rows_holding
from catalog.search.snapshot import Snapshot, current_snapshot
from catalog.search.terms import words_of
from classifier.tour_types import TourTypes

_LAST = 1e300  # sorts what lacks a value after everything else
MOST_THEME_WORDS = 5


class Search:
    def __init__(
        self, criteria: Criteria, types: TourTypes, snapshot: Snapshot | None = None
    ) -> None:
        self.criteria, self.types = criteria, types
        self.snapshot = snapshot or current_snapshot()
        self.columns, self.atlas = self.snapshot.columns, self.snapshot.atlas
        self.query = read(criteria, self.snapshot)
        self.area = self.query.area
        self.conditions = self._conditions()  # by parameter; a word's is "word:kayak"

        self.everything = self.passing()
        tours = int(np.count_nonzero(self.everything & self.columns.is_tour))
        self.totals = {"tours": tours, "operators": int(self.everything.sum()) - tours}
        only_operators = self.totals["operators"] and not tours
        self.kind = criteria.kind or ("operators" if only_operators else "tours")
        self.of_kind: Mask = self.columns.is_tour == (self.kind == "tours")
        self.found = self.everything & self.of_kind
        self.total, self.noun = self.totals[self.kind], self.kind.removesuffix("s")

    def passing(self, but: str = "") -> Mask:
        """The tours and operators that meet every condition, or every other one."""
        masks = (mask for name, mask in self.conditions.items() if name != but)
        return reduce(np.logical_and, masks, np.ones_like(self.columns.is_tour))

    def without(self, condition: str, sort: str | None = None) -> "Search":
        """The same search with one condition dropped, for its results only."""
        wider = copy(self)
        wider.criteria = self.criteria.model_copy(update={"sort": sort or self.criteria.sort})
        wider.found = self.passing(but=condition) & self.of_kind
        vars(wider).pop("ranks", None)
        return wider

    def keys(self, count: int, skip: int = 0, among: Mask | None = None) -> list[int]:
        rows = first_rows(self.ranks, self.found if among is None else among, skip + count)
        return list(self.columns.keys[rows[skip:]].tolist())

    def after(self, rank: float, key: int) -> Mask:
        """The results that follow a given one, even if that has since been withdrawn."""
        later = (self.ranks > rank) | ((self.ranks == rank) & (self.columns.keys > key))
        return np.asarray(self.found & later)

    def rank_of(self, key: int) -> float:
        return float(self.ranks[self.columns.keys.searchsorted(key)])

    def kilometres(self, keys: list[int]) -> dict[int, float]:
        """From the town or position that was searched for, where both ends are known."""
        if self.distances is None or not (self.area and self.area.is_point):
            return {}
        found = self.distances[self.columns.keys.searchsorted(keys)].tolist()
        return {key: km for key, km in zip(keys, found, strict=True) if km < np.inf}

    def around(self, km: float | None) -> Mask:
        """With no distance: the usual one, and also whatever names the place."""
        mentions = self.query.mentions if km is None or not self.area else None
        rows = np.zeros_like(self.columns.is_tour)
        if self.area:
            inside = self.atlas.inside(self.area, self.query.km if km is None else km)
            rows = self.columns.with_operators(self.columns.spread("place", inside))
        return rows if mentions is None else rows | mentions

    def lasting(self, band: str) -> Mask:
        above, up_to = BANDS[band]
        return self.columns.between(self.columns["minutes"], above, up_to)

    def costing(self, price: str) -> Mask:
        above, up_to, currency = price.split("-")
        prices = self.snapshot.prices_in(currency)
        return self.columns.between(prices, float(above or 0), float(up_to or "inf"))

    @cached_property
    def distances(self) -> Numbers | None:
        if not (self.area and self.area.has_centre):
            return None
        spot = self.area.spot
        return self.columns.spread("place", self.atlas.distances(spot.lat, spot.lon))

    @cached_property
    def ranks(self) -> Numbers:
        """Lowest first."""
        sort, columns = self.criteria.sort, self.columns
        if sort.endswith("price"):
            values = self.snapshot.prices_in("EUR")
        elif sort.endswith("duration"):
            values = columns["minutes"]
        elif sort == "newest":
            values = -np.abs(columns.keys).astype(float)
        elif sort == "distance" and self.distances is not None:
            values = self.distances - columns.appeal / 1000
        else:
            values = -self._merits()
        values = -values if sort.startswith("-") else values
        return np.where(np.isfinite(values), values, _LAST)

    def _merits(self) -> Numbers:
        """A word in the name counts most, then being close, then being well described."""
        merits = self.columns.appeal + 2.0 * sum(self.query.in_names)
        if self.distances is not None and self.area and self.area.is_point:
            merits = merits + 2 / (1 + self.distances / 25)
        return np.asarray(merits)

    def _conditions(self) -> dict[str, Mask]:
        asked, columns = self.criteria, self.columns
        conditions = {f"word:{word}": rows for word, rows in self.query.words.items()}
        if self.area or asked.place:
            conditions["km"] = self.around(asked.km)
        if asked.box:
            places, box = self.atlas.records, MapView(*map(float, asked.box.split(",")))
            conditions["box"] = columns.spread("place", box.holds(places["lat"], places["lon"]))
        if asked.type:
            conditions["type"] = columns.where("types", asked.type + self.types.current(asked.type))
        if asked.country:
            codes = [code.upper() for code in asked.country]
            conditions["country"] = columns.where("place", codes, self.atlas.countries)
        if asked.language:
            conditions["language"] = columns.where("language", asked.language)
        if asked.duration:
            conditions["duration"] = reduce(np.logical_or, map(self.lasting, asked.duration))
        if asked.price:
            conditions["price"] = self.costing(asked.price)
        if words := words_of(asked.theme)[:MOST_THEME_WORDS]:
            [conditions["theme"]] = rows_holding(self.snapshot, [words])
        return conditions
