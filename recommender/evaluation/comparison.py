"""Compare methods on bookings that they have not seen."""

import time
from dataclasses import dataclass, replace

import numpy as np

from recommender import columns as c
from recommender.evaluation.metrics import average_precisions, measures_with_intervals
from recommender.evaluation.records import MethodResult
from recommender.methods.engine import Dataset, Recommender
from recommender.methods.events import MISSING, Events
from travelsite.core.errors import InputError

LARGEST_K = 10


@dataclass(frozen=True)
class LogSplit:
    train: Dataset
    test: Events  # bookings only


def split(data: Dataset, kind: str, test_share: float, most_tests: int) -> LogSplit:
    """By "time", the last days are tested. At "random", a user's session falls on both sides."""
    log, random = data.log, np.random.default_rng(0)
    bookings, days = log.booking_rows(), log.days()
    if kind == "random":
        held = random.random(len(log)) < test_share
    else:
        dated = days[bookings][days[bookings] != MISSING]
        held = days >= (np.quantile(dated, 1 - test_share) if len(dated) else np.inf)
    tested = random.permutation(bookings[held[bookings]])[:most_tests]
    if held.all() or not len(tested):
        raise InputError(
            f"The {kind} split leaves nothing to train or to test on. "
            "The log needs more bookings, on several days."
        )
    return LogSplit(replace(data, log=log.take(~held)), log.take(tested))


def assess(method: str, parts: LogSplit) -> MethodResult:
    """The paper's measures, each as value, low and high; MAP for each k; and the time taken."""
    started = time.perf_counter()
    recommender = Recommender.fit(method, parts.train)
    trained = time.perf_counter()
    ranked, truth = recommender.rank(parts.test, LARGEST_K), parts.test[c.CLUSTER]
    answered = time.perf_counter()
    measures = measures_with_intervals(ranked, truth, parts.test.people())
    return MethodResult(
        method=method,
        precision=measures["precision"],
        recall=measures["recall"],
        f1=measures["f1"],
        map5=measures["map5"],
        map_by_k=[average_precisions(ranked, truth, k + 1).mean() for k in range(LARGEST_K)],
        parameters=recommender.method.parameters(),
        training_seconds=round(trained - started, 2),
        searches_per_second=round(len(truth) / (answered - trained)),
    )
