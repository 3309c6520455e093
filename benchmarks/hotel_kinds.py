"""Compare ranking kinds of hotel with ranking the hotels themselves, on invented logs.

    python -m benchmarks.hotel_kinds [--rows 1000] [--logs 8] [--own-appeal 0.7]

Both are trained on a log's first rows and asked which hotel each later booking chose. Through
kinds, a hotel has its kind's probability times its share of that kind's bookings in its town.
"Shown" is the share of later bookings whose hotel, or else its kind, the public answer names.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from recommender import columns as c
from recommender.dataset import Described, PreparedLog, prepare_log
from recommender.demo.invented_agency import InventedAgency
from recommender.evaluation.metrics import average_precisions
from recommender.methods import DEFAULT_METHOD
from recommender.methods.engine import Recommender
from recommender.methods.events import Array
from recommender.methods.geography import complete
from recommender.serve.public import public_answers
from recommender.serve.trips import TYPICAL_TRIPS, TripShape

TOWNS = 25
SIZES = {"under 20": (1, 20), "20 to 99": (20, 100), "100 or more": (100, 1e9), "all": (1, 1e9)}
# The invented file's columns, in its order.
_COLUMNS = (c.REFERENCE, c.SEARCHED, c.USER, c.DESTINATION, c.HOTEL, c.STARS, c.LOCATION)
_COLUMNS += (c.CHECK_IN, c.CHECK_OUT, c.ADULTS, c.CHILDREN, c.TOTAL_PRICE)  # type: ignore[assignment]


class Outcomes(NamedTuple):
    """For each later booking."""

    town_bookings: Array
    map5: Array
    most_booked_map5: Array  # of the town's hotels in the order of their bookings
    hotel_shown: Array
    hotel_or_kind_shown: Array


def prepared_log(agency: InventedAgency, may_form: bool) -> PreparedLog:
    given = dict(zip(_COLUMNS, zip(*agency.bookings(), strict=True), strict=False))
    cells = {x: list(map(str, given.get(x, [""] * agency.rows))) for x in c.STORED_COLUMNS}
    return prepare_log([cells], c.HOTEL_COLUMNS, Described(), lambda name: [], may_form)


def outcomes(whole: PreparedLog, rows: int) -> Outcomes:
    assert whole.hotels
    hotels, log = whole.hotels, whole.data.log
    early = replace(hotels, of_rows=hotels.of_rows[:rows])
    train = PreparedLog(replace(whole.data, log=log.take(slice(rows))), {}, early, None)
    test, chosen = log.take(slice(rows, None)), hotels.of_rows[rows:]
    recommender = Recommender.fit(DEFAULT_METHOD, train.data)

    clusters = np.zeros(len(hotels), int)
    clusters[hotels.of_rows] = log[c.CLUSTER]
    counts = np.bincount(early.of_rows, minlength=len(hotels))
    peers = (hotels.destinations[:, None] == hotels.destinations) & (clusters[:, None] == clusters)
    shares = counts / (peers @ counts).clip(1)
    scores = recommender.method.scores(complete(test.as_searches(), recommender.geography))
    is_offered = (hotels.destinations == test[c.DESTINATION][:, None]) & (counts > 0)
    precisions = [
        average_precisions(np.argsort(-np.where(is_offered, x, -np.inf), axis=1), chosen)
        * (counts[chosen] > 0)
        for x in (scores[:, clusters] * shares, counts)
    ]
    sizes = np.bincount(train.data.log[c.DESTINATION], minlength=log.sizes[c.DESTINATION])
    shown = np.array(list(_shown(recommender, train, whole, rows)))
    return Outcomes(sizes[test[c.DESTINATION]], *precisions, *shown.T)


def _shown(
    recommender: Recommender, train: PreparedLog, whole: PreparedLog, rows: int
) -> Iterator[tuple[bool, bool]]:
    assert whole.hotels
    answers, log = list(public_answers(recommender, train)), whole.data.log
    nights, months = log.nights(), log.date_features()["month"]
    for row in range(rows, len(log)):
        trip = TripShape(log[c.ADULTS][row], log[c.CHILDREN][row], nights[row], months[row])
        answer = answers[log[c.DESTINATION][row]]
        picks = [answer.picks[x] for x in answer.rankings[TYPICAL_TRIPS.index(trip.typical())]]
        hotel = whole.hotels.names[whole.hotels.of_rows[row]]
        cluster = recommender.codebook.ids[c.CLUSTER][log[c.CLUSTER][row]]
        is_named = any(hotel in (x.title, *(x.hotels or ())) for x in picks)
        yield is_named, any(x.cluster == cluster for x in picks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000, help="to train on; half as many test")
    parser.add_argument("--logs", type=int, default=8)
    parser.add_argument("--own-appeal", type=float, default=InventedAgency.own_appeal)
    options = parser.parse_args()
    towns = [(str(number), None, None) for number in range(1, TOWNS + 1)]
    agencies = [
        InventedAgency(options.rows * 3 // 2, towns, options.own_appeal, seed=seed)
        for seed in range(options.logs)
    ]
    results = {}
    for name, may_form in {"kinds": True, "hotels": False}.items():
        each = [outcomes(prepared_log(agency, may_form), options.rows) for agency in agencies]
        results[name] = Outcomes(*map(np.concatenate, zip(*each, strict=True)))
    kinds, hotels = results.values()
    for size, (low, high) in SIZES.items():
        among = (kinds.town_bookings >= low) & (kinds.town_bookings < high)
        if among.any():
            gains = (kinds.map5 - hotels.map5)[among]
            line = {
                f"{name}.{measure}": getattr(result, measure)[among].mean()
                for measure in Outcomes._fields[1:]
                for name, result in results.items()
            } | {"map5_gain_margin": 1.96 * gains.std() / len(gains) ** 0.5}
            figures = {name: round(float(value), 3) for name, value in line.items()}
            print(json.dumps({"town_bookings": size, "tested": len(gains), **figures}))


if __name__ == "__main__":
    main()
