"""The privacy floor: how many people's choices a public figure must rest on."""

from typing import NamedTuple

import numpy as np

from recommender import columns as c
from recommender.methods.counts import pair
from recommender.methods.events import UNKNOWN, Array, Codebook, Events
from recommender.serve.picks import BOOKINGS, FLOORS, TRAVELLERS, VIEWERS, VIEWS
from travelsite.core.text import fold_words


class PublicFigure(NamedTuple):
    figure: int  # rounded down, or the difference between two figures could be one person
    counted: str  # a key of FLOORS


class Floor:
    """Counts the bookings of a log, or its clicks if it has nothing else."""

    def __init__(self, log: Events, codebook: Codebook) -> None:
        self.rows = log.booking_rows()
        self._units = (TRAVELLERS, BOOKINGS) if log[c.BOOKED].any() else (VIEWERS, VIEWS)
        # Ana@example.com and ana@example.com are one person.
        plain = (x if x.isdecimal() else fold_words(x) for x in codebook.ids[c.USER])
        codes: dict[str, int] = {}
        self._people = np.array([codes.setdefault(x, len(codes)) for x in plain])[
            log[c.USER][self.rows]
        ]
        self._size = len(codes)

    def passing(self, keys: Array, known: Array) -> dict[int, PublicFigure]:
        """The keys that enough people share. Both arrays have a value for each of `rows`."""
        named = known & (self._people != UNKNOWN)
        each_once = np.unique(pair(keys[named], self._people[named], self._size)) // self._size
        found: dict[int, PublicFigure] = {}
        for unit, tallied in zip(self._units, (each_once, keys[known & ~named]), strict=True):
            distinct, counts = np.unique(tallied, return_counts=True)
            counts -= counts % FLOORS[unit]
            for key, count in zip(
                distinct[counts > 0].tolist(), counts[counts > 0].tolist(), strict=True
            ):
                if key not in found or count > found[key].figure:
                    found[key] = PublicFigure(count, unit)
        return found
