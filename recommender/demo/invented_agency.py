"""Invent a small travel agency's booking export, with named towns and hotels.

A guest has a budget, and a trip a favoured setting: families like beaches, and lone short stays
the centre. Each hotel also has an appeal of its own, which nothing in the file shows.
"""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product
from pathlib import Path

import numpy as np

HEADINGS = (
    "Booking ref,Booked on,Customer ID,City,Hotel,Stars,Setting,Check-in,Check-out,Adults,Children,"
    "Total (EUR),Latitude,Longitude"
).split(",")
_WORDS = (
    "Alder Amber Aster Bramble Cedar Clover Coral Cypress Damson Ember Fennel Finch Hazel Heron "
    "Indigo Juniper Kestrel Lantern Larch Linden Marigold Myrtle Olive Osprey Pebble Plover Quince "
    "Rowan Saffron Sorrel Swallow Tamarind Thistle Willow Wren Yarrow"
).split()
_FORMS = ("Hotel {}", "{} House", "The {}", "{} Inn", "{} Lodge", "Villa {}", "{} Court")
_SETTINGS = ("Centre", "Waterfront", "Countryside")
_PARTIES = ((1, 0), (2, 0), (4, 0), (2, 2))
# For each party, how much it likes each setting.
_LIKING = np.array([(1.5, 0, -0.5), (0.6, 0.3, 0.2), (0.6, 0.3, 0), (-0.3, 1.5, 0.6)])
_START, _DAYS = date(2025, 1, 1), 700

Town = tuple[str, float | None, float | None]  # name, latitude and longitude


@dataclass(frozen=True)
class InventedAgency:
    rows: int
    towns: Sequence[Town]  # the most booked first
    own_appeal: float = 0.7  # the spread of what price, stars and setting do not explain
    skew: float = 1.0  # of the towns' shares of the bookings
    seed: int = 0

    def write(self, path: Path) -> Path:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([HEADINGS, *self.bookings()])
        return path

    def bookings(self) -> Iterator[list[object]]:
        """In the order in which they were made."""
        random = np.random.default_rng(self.seed)
        shares = np.arange(1, len(self.towns) + 1) ** -self.skew
        homes = np.repeat(np.arange(len(shares)), np.maximum(8, 20 * np.sqrt(shares)).astype(int))
        names = random.permutation([form.format(word) for form, word in product(_FORMS, _WORDS)])
        stars = random.choice((2, 3, 4, 5), len(homes), p=(0.2, 0.35, 0.3, 0.15))
        levels = 0.45 * (stars - 3.4) + random.normal(0, 0.15, len(homes))
        settings = random.choice(len(_SETTINGS), len(homes), p=(0.5, 0.3, 0.2))
        appeal = random.normal(0, self.own_appeal, len(homes))
        guests = max(1, self.rows // 2)
        budgets = random.normal(-0.05, 0.45, guests)
        parties = random.choice(len(_PARTIES), guests, p=(0.2, 0.45, 0.1, 0.25))

        towns = random.choice(len(shares), self.rows, p=shares / shares.sum())
        for number, town in enumerate(towns):
            guest, here = random.integers(guests), np.flatnonzero(homes == town)
            party, nights = parties[guest], int(random.geometric(0.3))
            fit = _LIKING[party, settings[here]] - 4 * (levels[here] - budgets[guest]) ** 2
            hotel = here[(fit + appeal[here] + random.gumbel(size=len(here))).argmax()]
            booked = _START + timedelta(number * _DAYS // self.rows)
            arrival = booked + timedelta(int(random.geometric(1 / 45)))
            total = nights * 130 * np.exp(levels[hotel] + random.normal(0, 0.1))
            name, *position = self.towns[town]
            yield [
                *(f"B{10_000 + number}", booked, f"C{1_000 + guest}", name),
                *(names[hotel % len(names)], stars[hotel], _SETTINGS[settings[hotel]]),
                *(
                    arrival,
                    arrival + timedelta(nights),
                    *_PARTIES[party],
                    f"{total:.2f}",
                    *position,
                ),
            ]
