"""What each user booked and looked at before."""

from typing import Self

import numpy as np

from recommender import columns as c
from recommender.methods.counts import pair, ranges
from recommender.methods.events import MISSING, UNKNOWN, Array, Arrays, Events

KEPT_EVENTS = 50  # the latest of each user
CLICK_WEIGHT = 0.3  # of a booking
_HALF_LIFE_DAYS = 90
_KEPT_COLUMNS = (c.DESTINATION, c.MARKET, c.CLUSTER, c.BOOKED)


class History:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays

    @classmethod
    def fit(cls, log: Events) -> Self:
        days = log.days().astype(np.int32)
        order = np.argsort(
            pair(log[c.USER], days - days.min(), int(np.ptp(days)) + 1), kind="stable"
        )
        users = log[c.USER][order]
        events = np.bincount(users, minlength=log.sizes[c.USER])
        kept = (events.cumsum()[users] - np.arange(len(log)) <= KEPT_EVENTS) & (users != UNKNOWN)
        rows = order[kept]
        starts = users[kept].searchsorted(np.arange(log.sizes[c.USER] + 1))
        columns = {name: log[name][rows] for name in _KEPT_COLUMNS}
        return cls(columns | {"days": log.days()[rows], "starts": starts, "end": days.max()[None]})

    def of_user(self, user: int) -> Arrays:
        start, end = self.arrays["starts"][user : user + 2]
        return {name: self.arrays[name][start:end] for name in _KEPT_COLUMNS}

    def weights(self, searches: Events, days: Array, before: Array | None = None) -> Arrays:
        """For each search and cluster, the weight of the user's events, counted in five ways."""
        own, users = self.arrays, searches[c.USER].astype(np.int64)
        search, event = ranges(own["starts"][users], own["starts"][users + 1])
        if before is not None:
            earlier = own["days"][event] < before[search]
            search, event = search[earlier], event[earlier]
        weight = np.where(own[c.BOOKED][event], 1, CLICK_WEIGHT)
        age = np.where(days == MISSING, own["end"], days)[search] - own["days"][event]
        recent = weight * 0.5 ** (age.clip(0) / _HALF_LIFE_DAYS)
        market, destination = (
            (own[area][event] == searches[area][search]) & (own[area][event] != UNKNOWN)
            for area in (c.MARKET, c.DESTINATION)
        )
        ways = {
            "anywhere": weight,
            "market": weight * market,
            "destination": weight * destination,
            "recent": recent,
            "recent nearby": recent * (market | destination),
        }
        width = searches.cluster_count
        cells, size = pair(search, own[c.CLUSTER][event], width), len(searches) * width
        return {
            name: np.bincount(cells, values, size).reshape(len(searches), width).astype(np.float32)
            for name, values in ways.items()
        }
