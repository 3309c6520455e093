"""Other operators' tours that are like a given tour or operator, or close to it."""

from dataclasses import dataclass

import numpy as np

from catalog.entries import entries
from catalog.models import Listing, Tour
from catalog.search.columns import Columns, Mask, Numbers, lowest
from catalog.search.snapshot import current_snapshot
from catalog.search.terms import activity_term, words_of
from catalog.search.vocabulary import FILLER
from classifier.activities import activities_in

NEARBY_KM = 300
_SHOWN = 4
_NAME_WORDS = 4
_CONSIDERED = 1000  # more than one operator has tours


@dataclass
class Related:
    similar_keys: list[int]
    distances: dict[int, float]  # of the nearby ones, by key, nearest first

    @property
    def similar(self) -> list[Listing | Tour]:
        return entries(self.similar_keys)

    @property
    def nearby(self) -> list[Listing | Tour]:
        return entries(list(self.distances))


def related(entry: Listing | Tour) -> Related:
    snapshot = current_snapshot()
    columns = snapshot.columns
    operator = -entry.listing_id if isinstance(entry, Tour) else entry.key
    others = columns.is_tour & (columns["operator"] != operator)
    distances = np.full(len(snapshot.atlas.spots), np.inf)
    if entry.place and entry.place.level != "country":
        distances = snapshot.atlas.distances(entry.place.lat, entry.place.lon)

    # Like it are the tours of its main type, and those that share two other things with it.
    likeness = 2 * snapshot.labelled("types", entry.type_slugs[:1]).view(np.int8)
    likeness += snapshot.labelled("types", entry.type_slugs)
    words = [x for x in dict.fromkeys(words_of(entry.name)) if x not in FILLER and len(x) > 2]
    for word in words[:_NAME_WORDS]:
        likeness += snapshot.saying([word], names=True)
    rows = np.flatnonzero(others & (likeness >= 2))
    for slug in activities_in(entry.name):
        likeness += snapshot.having([activity_term(slug)], names=True)
    merits = likeness[rows] + 1.5 / (1 + distances[columns["place"][rows]] / 200)
    merits += columns.appeal[rows] / 2
    if entry.duration_minutes:
        lengths = np.abs(np.log(columns["minutes"][rows] / entry.duration_minutes))
        merits += np.fmax(1 / (1 + lengths), 0)
    similar = _varied(columns, rows, -merits)

    is_near = others & columns.spread("place", distances <= NEARBY_KM)
    is_near[similar] = False
    rows = np.flatnonzero(is_near)
    nearby = _varied(columns, rows, distances[columns["place"][rows]] - columns.appeal[rows])
    by_key = {int(columns.keys[row]): float(distances[columns["place"][row]]) for row in nearby}
    by_key = dict(sorted(by_key.items(), key=lambda pair: pair[1]))
    return Related(columns.keys[similar].tolist(), by_key)


def varied_keys(columns: Columns, mask: Mask, count: int) -> list[int]:
    """The most complete and certain entries, from as many operators as there are."""
    rows = np.flatnonzero(mask)
    return list(columns.keys[_varied(columns, rows, -columns.appeal[rows], count)].tolist())


def _varied(columns: Columns, rows: Numbers, ranks: Numbers, count: int = _SHOWN) -> list[int]:
    """The first rows, taking one from each operator before a second from any."""
    first = rows[lowest(ranks, _CONSIDERED)]
    is_leader = np.zeros(len(first), bool)
    is_leader[np.unique(columns["operator"][first], return_index=True)[1]] = True
    return list(np.append(first[is_leader], first[~is_leader])[:count].tolist())
