"""What is typical of a set of results: their styles of tour, and their places.

Every count here is the number of results on the page that it leads to.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from catalog.search.areas import Spot
from catalog.search.columns import Mask, count
from catalog.search.criteria import Criteria
from catalog.search.facets import Choice, country_counts, type_choices, type_counts
from catalog.search.map_view import MapView
from catalog.search.results import Search
from travelsite.core.geo import country_name

_FEWEST_FOR_TYPICAL = 2
_TYPICAL_FROM = 1.5
_TRIES_A_PLACE = 3


@dataclass
class Style:
    slug: str
    name: str
    count: int
    share: float  # of the results
    lift: float  # how many times its share of the whole directory that is

    @property
    def is_typical(self) -> bool:
        return self.count >= _FEWEST_FOR_TYPICAL and self.lift >= _TYPICAL_FROM


def styles(search: Search) -> list[Style]:
    everywhere, size = type_counts(search, search.of_kind), count(search.of_kind)
    found = []
    for choice in type_choices(type_counts(search, search.found), search.types, []):
        share = choice.count / search.total
        lift = share * size / everywhere[choice.value]
        found.append(Style(choice.value, choice.label, choice.count, share, lift))
    return found


def top_places(search: Search, number: int) -> list[tuple[Spot, int]]:
    """The towns, sights and regions that are the main place of most results.

    Each is counted with its surroundings, as its page is, and within the search's types. One whose
    page would show the same as another's is left out.
    """
    atlas, slugs = search.atlas, search.criteria.type
    rows = search.of_kind & search.conditions["type"] if slugs else search.of_kind
    question = ("tally", search.kind, *slugs)
    tally = search.snapshot.remembered(question, lambda: search.columns.tally("place", rows))
    is_used, own = tally > 0, search.query.place
    seen = {(atlas.inside(own.area, own.km) & is_used).tobytes()} if own and own.area else set()
    found: list[tuple[Spot, int]] = []
    for code in _busiest(search, number * _TRIES_A_PLACE):
        area = atlas.area(code)
        inside = atlas.inside(area, area.usual_km) & is_used
        if inside.tobytes() not in seen and len(found) < number:
            seen.add(inside.tobytes())
            is_tours = search.kind == "tours"
            total = int(tally[inside].sum()) if is_tours else _operators_at(search, area.spot.path)
            found.append((area.spot, total))
        if len(found) == number:
            break
    return sorted(found, key=lambda pair: -pair[1])


def top_points(search: Search, number: int) -> Iterator[tuple[Spot, str, int]]:
    """What the map's largest markers hold: each place, the box around it, and its results."""
    tally, places = search.columns.tally("place", search.found), search.atlas.records
    seen = set()
    for code in _busiest(search, number):
        spot = search.atlas.spots[code]
        corner = round(spot.lon, 4), round(spot.lat, 4)
        if corner not in seen:
            seen.add(corner)
            held = MapView(*corner, *corner).holds(places["lat"], places["lon"])
            yield spot, ",".join(f"{x:.4f}" for x in corner * 2), int(tally[held].sum())


def countries(search: Search) -> list[Choice]:
    """By name, each with its path as the value."""
    counts = country_counts(search, search.found)
    if search.kind == "operators":
        counts = {code: _operators_at(search, code.lower()) for code in counts}
    choices = [Choice(code.lower(), country_name(code), number) for code, number in counts.items()]
    return sorted(choices, key=lambda choice: choice.label)


def paths_in_use(search: Search, rows: Mask) -> list[str]:
    """Of the rows' main places and their countries."""
    codes = np.flatnonzero(search.columns.tally("place", rows)).tolist()
    spots = [search.atlas.spots[code] for code in codes]
    return sorted({path for spot in spots for path in (spot.country.lower(), spot.path) if path})


def _busiest(search: Search, number: int) -> list[int]:
    tally, spots = search.columns.tally("place", search.found), search.atlas.spots
    used = np.flatnonzero(tally)
    codes = used[np.argsort(-tally[used], kind="stable")][: number + len(search.atlas.countries)]
    return [code for code in codes.tolist() if "/" in spots[code].path][:number]


def _operators_at(search: Search, path: str) -> int:
    """An operator has several places, so these cannot be added up from a tally."""
    criteria = Criteria(place=path, type=search.criteria.type)
    return Search(criteria, search.types, search.snapshot).totals["operators"]
