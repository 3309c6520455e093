"""Other operators' tours that are like a given tour or operator, or close to it."""

from dataclasses import dataclass, field

import numpy as np

from catalog.entries import entries
from catalog.models import Listing, Tour
from catalog.search.columns import Columns, Mask, Numbers, first_rows
from catalog.search.query import rows_holding
from catalog.search.snapshot import current_snapshot
from catalog.search.terms import words_of
from catalog.search.vocabulary import FILLER

NEARBY_KM = 300
_SHOWN = 4
_NAME_WORDS = 4


@dataclass
class Related:
    similar: list[Listing | Tour] = field(default_factory=list)
    nearby: list[Listing | Tour] = field(default_factory=list)
    distances: dict[int, float] = field(default_factory=dict)  # of the nearby ones, by key


def related(entry: Listing | Tour) -> Related:
    snapshot = current_snapshot()
    columns = snapshot.columns
    operator = -entry.listing_id if isinstance(entry, Tour) else entry.key
    others = columns.is_tour & (columns["operator"] != operator)

    distances = np.full(len(columns.keys), np.inf)
    if entry.place and entry.place.level != "country":
        by_place = snapshot.atlas.distances(entry.place.lat, entry.place.lon)
        distances = columns.spread("place", by_place)

    likeness = 2.0 * columns.where("types", entry.type_slugs[:1])
    likeness += columns.where("types", entry.type_slugs)
    words = [x for x in dict.fromkeys(words_of(entry.name)) if x not in FILLER and len(x) > 2]
    for rows in rows_holding(snapshot, [[word] for word in words[:_NAME_WORDS]], names=True):
        likeness += rows
    is_like = others & (likeness >= 2)
    likeness += 1.5 / (1 + distances / 200) + columns.appeal / 2
    if entry.duration_minutes:
        lengths = np.abs(np.log(columns["minutes"] / entry.duration_minutes))
        likeness += np.nan_to_num(1 / (1 + lengths))

    similar = _varied(columns, -likeness, is_like)
    is_near = others & (distances <= NEARBY_KM)
    is_near[similar] = False
    nearby = _varied(columns, distances - columns.appeal, is_near)
    nearby.sort(key=distances.__getitem__)
    by_key = {int(columns.keys[row]): float(distances[row]) for row in nearby}
    found = entries(columns.keys[similar + nearby].tolist())
    return Related(
        [x for x in found if x.key not in by_key], [x for x in found if x.key in by_key], by_key
    )


def varied_keys(columns: Columns, mask: Mask, count: int) -> list[int]:
    """Well described tours from as many operators as there are."""
    return list(columns.keys[_varied(columns, -columns.appeal, mask, count)].tolist())


def _varied(columns: Columns, ranks: Numbers, mask: Mask, count: int = _SHOWN) -> list[int]:
    """The first rows, taking one from each operator before a second from any."""
    turns, taken = {}, dict[int, int]()
    for row in first_rows(ranks, mask, count * 4).tolist():
        operator = int(columns["operator"][row])
        turns[row] = taken[operator] = taken.get(operator, 0) + 1
    return sorted(turns, key=turns.__getitem__)[:count]
