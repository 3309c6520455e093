"""What is typical of a set of results: their styles of tour, and their places."""

from dataclasses import dataclass

import numpy as np

from catalog.search.areas import Spot
from catalog.search.facets import Choice, type_choices
from catalog.search.results import Search
from travelsite.core.geo import country_name

_FEWEST_FOR_TYPICAL = 2
_TYPICAL_FROM = 1.5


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
    columns = search.columns
    everywhere, size = columns.counts("types", search.of_kind), int(search.of_kind.sum())
    found = []
    for choice in type_choices(columns.counts("types", search.found), search.types, []):
        share = choice.count / search.total
        lift = share * size / everywhere[choice.value]
        found.append(Style(choice.value, choice.label, choice.count, share, lift))
    return found


def top_places(search: Search, count: int) -> list[tuple[Spot, int]]:
    """The towns, sights and regions that are the main place of most results."""
    tally, spots = search.columns.tally("place", search.found), search.atlas.spots
    own = search.area.spot.path if search.area else ""
    found = []
    for code in np.argsort(-tally, kind="stable")[: np.count_nonzero(tally)]:
        if "/" in spots[code].path and spots[code].path != own:
            found.append((spots[code], int(tally[code])))
            if len(found) == count:
                break
    return found


def countries(search: Search) -> list[Choice]:
    """By name, each with its path as the value."""
    counts = search.columns.counts("place", search.found, search.atlas.countries)
    choices = [Choice(code.lower(), country_name(code), count) for code, count in counts.items()]
    return sorted(choices, key=lambda choice: choice.label)
