"""Work out the suggestions that anyone may see.

A cluster is suggested for an area only if it passes the privacy floor there. Places left open are
filled from the next wider area, ranked without knowledge of the narrower one. A hotel is named
only in its own destination.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from recommender import columns as c
from recommender.dataset import PreparedLog
from recommender.methods.counts import Counts, medians, pair
from recommender.methods.engine import Recommender
from recommender.methods.events import UNKNOWN, Array, Events
from recommender.methods.geography import complete
from recommender.names import hotel_title
from recommender.serve.floor import Floor
from recommender.serve.picks import ANYWHERE, Pick
from recommender.serve.trips import SUGGESTIONS, TYPICAL_TRIPS

_AREAS = (*c.AREAS, c.LOOKALIKES, ANYWHERE)
_AREAS_PER_BATCH = 1_000
_MOST_HOTELS = 10  # named in one cluster


class PublicAnswers(NamedTuple):
    destination: str  # empty for an unknown one
    travellers: int  # 0 below the floor
    picks: list[Pick]
    rankings: list[list[int]]  # for each typical trip, positions in `picks`


Picks = dict[int, Pick]  # by area code times the number of clusters, plus the cluster
Rankings = list[list[Pick]]  # one for each typical trip


def public_answers(recommender: Recommender, prepared: PreparedLog) -> Iterator[PublicAnswers]:
    floor = Floor(prepared.data.log, recommender.codebook)
    bookings = _with_all_areas(recommender, prepared.data.log.take(floor.rows))
    rankings = {
        area: _area_rankings(recommender, area, _picks(prepared, floor, bookings, area))
        for area in _AREAS
    }

    @lru_cache(10_000)
    def merged(codes: tuple[int | None, ...]) -> tuple[list[Pick], list[list[int]]]:
        known = [
            rankings[x][code] for x, code in zip(_AREAS, codes, strict=True) if code is not None
        ]
        # Where the hotels are known, kinds that a destination may not even have are no padding.
        return _merge(known[:1] if prepared.hotels and codes[0] is not None else known)

    keys = recommender.codebook.ids[c.DESTINATION]
    places = _with_all_areas(recommender, recommender.codebook.encode({c.DESTINATION: keys}))
    visited = floor.passing(bookings[c.DESTINATION], bookings[c.DESTINATION] != UNKNOWN)
    codes_by_area = [[x if x in rankings[a] else None for x in places[a].tolist()] for a in _AREAS]
    for code, (key, *codes) in enumerate(zip(keys, *codes_by_area, strict=True)):
        travellers = visited[code].figure if code in visited else 0
        yield PublicAnswers(key, travellers, *merged(tuple(codes)))


def _with_all_areas(recommender: Recommender, events: Events) -> Events:
    return complete(events, recommender.geography).having({ANYWHERE: np.ones(len(events), np.int8)})


def _picks(prepared: PreparedLog, floor: Floor, bookings: Events, area: str) -> Picks:
    """The clusters that may be named in each area of this kind."""
    data, width, is_local = prepared.data, bookings.cluster_count, area == c.DESTINATION
    cells, known = pair(bookings[area], bookings[c.CLUSTER], width), bookings[area] != UNKNOWN
    if not is_local and data.are_hotels is not None:
        known &= ~data.are_hotels[bookings[c.CLUSTER]]
    hotels = _hotels(prepared, floor, bookings) if is_local else {}
    prices = _typical_prices(prepared, floor, cells) if is_local else {}
    keys, titles = data.codebook.ids[c.CLUSTER], data.cluster_titles or [""] * width
    return {
        cell: Pick(
            keys[cell % width],
            area,
            *support,
            titles[cell % width],
            tuple(hotels.get(cell, ())) if prepared.hotels else None,
            prices.get(cell),
        )
        for cell, support in floor.passing(cells, known).items()
    }


def _hotels(prepared: PreparedLog, floor: Floor, bookings: Events) -> dict[int, list[str]]:
    """For each destination and cluster, its hotels that pass the floor, the most booked first."""
    found: dict[int, list[str]] = defaultdict(list)
    hotels, are_hotels, width = prepared.hotels, prepared.data.are_hotels, bookings.cluster_count
    if not hotels or are_hotels is None:
        return found
    numbers, clusters = hotels.of_rows[floor.rows], bookings[c.CLUSTER]
    passing = floor.passing(
        pair(numbers, clusters, width), (numbers != UNKNOWN) & ~are_hotels[clusters]
    )
    for key in sorted(passing, key=lambda x: (-passing[x].figure, hotels.names[x // width])):
        hotel, cluster = divmod(key, width)
        named = found[int(hotels.destinations[hotel]) * width + cluster]
        if len(named) < _MOST_HOTELS:
            named.append(hotel_title(hotels.names[hotel]))
    return found


def _typical_prices(
    prepared: PreparedLog, floor: Floor, cells: Array
) -> dict[int, tuple[float, str, str]]:
    """The median in the commonest currency, to two digits, if those who paid it pass the floor."""
    if not (prices := prepared.prices):
        return {}
    amounts, width = prices.amounts[floor.rows], len(prices.currency_names)
    keys = pair(cells, prices.currencies[floor.rows], width)
    distinct, numbers = np.unique(keys, return_inverse=True)
    middles = dict(zip(distinct.tolist(), medians(numbers, amounts, len(distinct)), strict=True))
    passing = floor.passing(keys, ~np.isnan(amounts))
    return {
        key // width: (float(f"{middles[key]:.2g}"), prices.currency_names[key % width], prices.per)
        for key in sorted(passing, key=passing.__getitem__)
    }


def _area_rankings(recommender: Recommender, area: str, allowed: Picks) -> dict[int, Rankings]:
    """For each area of this kind, the model's order of the clusters that may be named there."""
    width = len(recommender.popular)
    table = Counts(np.array(sorted(allowed), np.int64), np.ones(len(allowed)), width)
    picks: dict[int, dict[int, Pick]] = defaultdict(dict)
    for cell, pick in allowed.items():
        picks[cell // width][cell % width] = pick
    # A lone cluster needs no ranking.
    rankings = {
        x: [list(own.values())] * len(TYPICAL_TRIPS) for x, own in picks.items() if len(own) == 1
    }
    contested = np.array([code for code, own in picks.items() if len(own) > 1])
    for start in range(0, len(contested), _AREAS_PER_BATCH):
        codes = contested[start : start + _AREAS_PER_BATCH]
        searches = _typical_searches(recommender, area, codes)
        for rows, ranked in recommender.full_rankings(searches):
            is_allowed = np.take_along_axis(table.rows(searches[area][rows]) > 0, ranked, axis=1)
            first = np.argsort(~is_allowed, axis=1, kind="stable")[:, :SUGGESTIONS]
            best = np.take_along_axis(ranked, first, axis=1).tolist()
            for code, clusters in zip(searches[area][rows].tolist(), best, strict=True):
                own = picks[code]
                rankings.setdefault(code, []).append([own[x] for x in clusters if x in own])
    return rankings


def _typical_searches(recommender: Recommender, area: str, codes: Array) -> Events:
    arrivals = np.array([f"2000-{trip.month:02}-15" for trip in TYPICAL_TRIPS], "datetime64[D]")
    departures = arrivals + np.array([trip.nights for trip in TYPICAL_TRIPS])
    trips = recommender.codebook.encode(
        {
            c.ADULTS: [str(trip.adults) for trip in TYPICAL_TRIPS],
            c.CHILDREN: [str(trip.children) for trip in TYPICAL_TRIPS],
            c.CHECK_IN: arrivals.astype(str).tolist(),
            c.CHECK_OUT: departures.astype(str).tolist(),
        }
    )
    repeated = trips.take(np.tile(np.arange(len(trips)), len(codes)))
    return repeated.having({area: codes.repeat(len(trips))})


def _merge(narrow_to_wide: list[Rankings]) -> tuple[list[Pick], list[list[int]]]:
    positions: dict[Pick, int] = {}
    rankings = []
    for trip in range(len(TYPICAL_TRIPS)):
        chosen: dict[str, int] = {}
        for pick in chain.from_iterable(x[trip] for x in narrow_to_wide):
            if pick.cluster not in chosen:
                chosen[pick.cluster] = positions.setdefault(pick, len(positions))
                if len(chosen) == SUGGESTIONS:
                    break
        rankings.append(list(chosen.values()))
    return list(positions), rankings
