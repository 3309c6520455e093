"""Work out the suggestions that anyone may see.

A cluster is suggested for an area only if at least five people booked it there. Places left open
are filled from the next wider area, ranked without knowledge of the narrower one.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from recommender import columns as c
from recommender.methods.counts import Counts, pair
from recommender.methods.engine import Recommender
from recommender.methods.events import UNKNOWN, Array, Events
from recommender.methods.geography import complete
from recommender.serve.trips import ANYWHERE, PRIVACY_FLOOR, SUGGESTIONS, TYPICAL_TRIPS

_AREAS = (*c.AREAS, c.LOOKALIKES, ANYWHERE)
_AREAS_PER_BATCH = 1_000


class Pick(NamedTuple):
    cluster: str
    area: str  # the kind of area in which enough people booked it; empty if in none
    travellers: int


class Answers(NamedTuple):
    destination: str  # empty for an unknown one
    travellers: int  # 0 below the floor
    picks: list[Pick]
    rankings: list[list[int]]  # for each typical trip, positions in `picks`


Rankings = list[list[Pick]]  # one for each typical trip


def public_answers(recommender: Recommender, log: Events) -> Iterator[Answers]:
    bookings = _with_all_areas(recommender, log.take(log.booking_rows()))
    rankings = {area: _area_rankings(recommender, bookings, area) for area in _AREAS}
    # In a tiny log even the whole has too few people; the order of names gives nothing away.
    names = sorted(recommender.vocabulary.ids[c.CLUSTER])[:SUGGESTIONS]
    last_resort = [[Pick(name, "", 0) for name in names]] * len(TYPICAL_TRIPS)

    @lru_cache(10_000)
    def merged(codes: tuple[int | None, ...]) -> tuple[list[Pick], list[list[int]]]:
        known = [
            rankings[x][code] for x, code in zip(_AREAS, codes, strict=True) if code is not None
        ]
        return _merge([*known, last_resort])

    keys = recommender.vocabulary.ids[c.DESTINATION]
    places = _with_all_areas(recommender, recommender.vocabulary.encode({c.DESTINATION: keys}))
    one_cluster = np.zeros(len(bookings), np.int8)
    travellers = _people(bookings, c.DESTINATION, one_cluster, 1).rows(places[c.DESTINATION])
    codes_by_area = [[x if x in rankings[a] else None for x in places[a].tolist()] for a in _AREAS]
    for key, count, *codes in zip(keys, travellers[:, 0].tolist(), *codes_by_area, strict=True):
        yield Answers(key, int(count), *merged(tuple(codes)))


def _with_all_areas(recommender: Recommender, events: Events) -> Events:
    return complete(events, recommender.geography).having({ANYWHERE: np.ones(len(events), np.int8)})


def _people(bookings: Events, area: str, clusters: Array, width: int) -> Counts:
    """How many different people booked each cluster in each area; none where they are too few."""
    known = bookings[area] != UNKNOWN
    people = bookings.people()
    size = int(people.max()) + 1
    cells = np.unique(pair(pair(bookings[area], clusters, width), people, size)[known]) // size
    cells, counts = np.unique(cells, return_counts=True)
    # Rounded down, or the difference between two areas' figures could be one person.
    counts -= counts % PRIVACY_FLOOR
    return Counts(cells[counts > 0], counts[counts > 0], width)


def _area_rankings(recommender: Recommender, bookings: Events, area: str) -> dict[int, Rankings]:
    """For each area of this kind, the model's order of the clusters that may be named there."""
    people = _people(bookings, area, bookings[c.CLUSTER], bookings.cluster_count)
    names = recommender.vocabulary.ids[c.CLUSTER]
    picks: dict[int, dict[int, Pick]] = defaultdict(dict)
    for cell, count in zip(people.cells.tolist(), people.values.tolist(), strict=True):
        code, cluster = divmod(cell, people.width)
        picks[code][cluster] = Pick(names[cluster], area, count)
    # A lone cluster needs no ranking.
    rankings = {
        x: [list(own.values())] * len(TYPICAL_TRIPS) for x, own in picks.items() if len(own) == 1
    }
    contested = np.array([code for code, own in picks.items() if len(own) > 1])
    for start in range(0, len(contested), _AREAS_PER_BATCH):
        codes = contested[start : start + _AREAS_PER_BATCH]
        searches = _typical_searches(recommender, area, codes)
        for rows, ranked in recommender.full_rankings(searches):
            allowed = np.take_along_axis(people.rows(searches[area][rows]) > 0, ranked, axis=1)
            first = np.argsort(~allowed, axis=1, kind="stable")[:, :SUGGESTIONS]
            best = np.take_along_axis(ranked, first, axis=1).tolist()
            for code, clusters in zip(searches[area][rows].tolist(), best, strict=True):
                own = picks[code]
                rankings.setdefault(code, []).append([own[x] for x in clusters if x in own])
    return rankings


def _typical_searches(recommender: Recommender, area: str, codes: Array) -> Events:
    arrivals = np.array([f"2000-{trip.month:02}-15" for trip in TYPICAL_TRIPS], "datetime64[D]")
    departures = arrivals + np.array([trip.nights for trip in TYPICAL_TRIPS])
    trips = recommender.vocabulary.encode(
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
    for lists in zip(*narrow_to_wide, strict=True):
        chosen: dict[str, int] = {}
        for pick in chain.from_iterable(lists):
            if pick.cluster not in chosen:
                chosen[pick.cluster] = positions.setdefault(pick, len(positions))
                if len(chosen) == SUGGESTIONS:
                    break
        rankings.append(list(chosen.values()))
    return list(positions), rankings
