"""Invent a booking log in Expedia's format and of its shape, for the demo, tests and benchmarks.

About 8% of the rows are bookings. A few destinations take most of the searches. What a traveller
picks depends on the destination, the party, the length of stay and the traveller's own habit.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from recommender import columns as c
from recommender.methods.events import Array, Arrays

_MENU = 30  # clusters on offer in a destination
_ROWS_PER_SESSION = 4
_ROWS_PER_USER = 31
_ROWS_PER_CHUNK = 100_000
_START, _SECONDS = np.datetime64("2013-01-01T00:00:00"), 2 * 365 * 86_400
_PARTIES = np.array([(1, 0), (2, 0), (4, 0), (2, 2)])


@dataclass(frozen=True)
class InventedLog:
    rows: int
    destinations: int = 60_000
    clusters: int = 100
    booking_share: float = 0.08  # at most 0.25: a session ends in one booking or none
    prefix: str = ""  # for the ids of users, destinations and clusters
    seed: int = 0

    def write(self, path: Path) -> Path:
        with path.open("w", encoding="utf-8") as file:
            file.write(",".join((*c.LOG_COLUMNS, "orig_destination_distance", "cnt")) + "\n")
            for cells in self.chunks():
                rows = zip(*(cells[name] for name in c.LOG_COLUMNS), strict=True)
                file.write(",1234.5678,1\n".join([*map(",".join, rows), ""]))
        return path

    def chunks(self) -> Iterator[c.Cells]:
        random = np.random.default_rng(self.seed)
        places, users = self._places(random), self._users(random)
        for start in range(0, self.rows, _ROWS_PER_CHUNK):
            size = min(_ROWS_PER_CHUNK, self.rows - start)
            period = (start / self.rows, (start + size) / self.rows)
            columns = self._events(random, places, users, size, period)
            yield {name: self._text(name, columns[name]) for name in c.LOG_COLUMNS}

    def _places(self, random: np.random.Generator) -> Arrays:
        markets = max(1, min(2_100, self.destinations // 3))
        market = _skewed(random, markets, self.destinations, 0.6)
        country = _skewed(random, 200, markets, 1.2)
        market_menus = _skewed(random, self.clusters, markets * _MENU, 0.5).reshape(-1, _MENU)
        shuffled = np.argsort(np.arange(_MENU) + random.normal(0, 3, (self.destinations, _MENU)))
        return {
            c.MARKET: market,
            c.COUNTRY: country[market],
            c.CONTINENT: country[market] % 6,
            c.DESTINATION_TYPE: 1 + _skewed(random, 8, self.destinations, 2),
            "menu": np.take_along_axis(market_menus[market], shuffled, axis=1),
        }

    def _users(self, random: np.random.Generator) -> Arrays:
        count = max(1, self.rows // _ROWS_PER_USER)
        city = _skewed(random, 50_000, count, 0.9)
        country = _skewed(random, 230, 1_000, 1.8)[city % 1_000]
        return {
            "user_location_city": city,
            "user_location_region": city % 1_000,
            c.HOME_COUNTRY: country,
            "site_name": country % 45,
            "posa_continent": country % 45 % 5,
            "party": random.choice(len(_PARTIES), count, p=(0.2, 0.5, 0.1, 0.2)),
            "haunt": _skewed(random, self.destinations, count, 1.25),
            "habit": random.geometric(0.2, count) - 1,
        }

    def _events(
        self,
        random: np.random.Generator,
        places: Arrays,
        users: Arrays,
        size: int,
        period: tuple[float, float],
    ) -> Arrays:
        ends = random.random(size) < 1 / _ROWS_PER_SESSION
        session = ends.cumsum() - ends
        count = int(session[-1]) + 1

        def chance(share: float) -> Array:
            return random.random(count) < share

        user = _skewed(random, len(users["party"]), count, 0.4)
        anywhere = _skewed(random, self.destinations, count, 1.25)
        destination = np.where(chance(0.25), users["haunt"][user], anywhere)
        party = np.where(chance(0.8), users["party"][user], random.integers(4, size=count))
        searched = _START + (np.sort(random.uniform(*period, count)) * _SECONDS).astype(int)
        arrival = searched.astype("datetime64[D]") + random.geometric(1 / 45, count) - 1
        nights = random.geometric(0.3, count)
        sessions = {name: x[user] for name, x in users.items()}
        sessions |= {name: x[destination] for name, x in places.items() if name != "menu"}
        sessions |= {
            c.USER: user,
            c.DESTINATION: destination,
            c.SEARCHED: searched,
            c.CHECK_IN: arrival,
            c.CHECK_OUT: arrival + nights,
            c.ADULTS: _PARTIES[party, 0],
            c.CHILDREN: _PARTIES[party, 1],
            c.ROOMS: _PARTIES[party, 0] // 4 + 1,
            c.PACKAGE: chance(0.25).astype(int),
            "is_mobile": chance(0.13).astype(int),
            "channel": _skewed(random, 11, count, 2),
            "shift": 2 * party + (nights > 3),
        }
        rows = {name: x[session] for name, x in sessions.items()}
        rows[c.SEARCHED] += (np.arange(size) - session.searchsorted(session)) * 47
        choice = random.geometric(0.2, size) - 1 + rows["shift"] * (random.random(size) < 0.5)
        choice = np.where(random.random(size) < 0.2, rows["habit"], choice)
        rows[c.CLUSTER] = places["menu"][rows[c.DESTINATION], choice % _MENU]
        booked = ends & (random.random(size) < self.booking_share * _ROWS_PER_SESSION)
        return rows | {c.BOOKED: booked.astype(int)}

    def _text(self, name: str, values: Array) -> list[str]:
        prefix = self.prefix if name in (c.USER, c.DESTINATION, c.CLUSTER) else ""
        distinct, positions = np.unique(values, return_inverse=True)
        texts = np.array([f"{prefix}{value}" for value in distinct.tolist()], object)
        return list(texts[positions])


def _skewed(random: np.random.Generator, count: int, size: int, power: float) -> Array:
    """Numbers below `count`, the low ones far more often."""
    weights = (np.arange(count) + min(6, 1 + count / 100)) ** -float(power)
    return random.choice(count, size, p=weights / weights.sum())
