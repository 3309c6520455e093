"""The numbers behind the paper's figures of a log."""

from itertools import zip_longest

import numpy as np

from recommender import columns as c
from recommender.evaluation.records import LogFigures
from recommender.methods.base import booking_counts, by_popularity, sample_bookings
from recommender.methods.engine import Dataset
from recommender.methods.events import Array, Arrays

_SAMPLE_SIZE = 100_000
_MOST_BARS = 100
_POINTS = 600


def figure_data(data: Dataset) -> LogFigures:
    keys = data.codebook.ids[c.CLUSTER]
    names = [title or key for title, key in zip_longest(data.cluster_titles, keys)]
    counts, popular = booking_counts(data.log), by_popularity(data.log)
    sample = sample_bookings(data.log, _SAMPLE_SIZE, data.log.cluster_count)
    columns = sample.paper_features() | {c.CLUSTER: sample[c.CLUSTER]}
    for name, ids in data.codebook.ids.items():
        # The paper takes ids for numbers. Text ids have only their order of appearance.
        if all(x.isdecimal() and len(x) < 16 for x in ids if x):
            columns[name] = np.array([int(x or -1) for x in ids])[columns[name]]
    varying = _standardised(columns)
    correlation = [[np.mean(x * y).round(3) for x in varying.values()] for y in varying.values()]
    top = popular[:3]
    among = np.isin(sample[c.CLUSTER], top)
    points = _principal_components({k: x[among] for k, x in columns.items() if k != c.CLUSTER})
    labels = sample[c.CLUSTER][among][: len(points)]
    return {
        "distribution": [(names[x], int(counts[x])) for x in popular[:_MOST_BARS]],
        "correlation": {"names": list(varying), "matrix": correlation},
        "pca": [(names[x], points[labels == x].round(2).tolist()) for x in top],
        "are_clicks": not data.log[c.BOOKED].any(),
    }


def _standardised(columns: Arrays) -> Arrays:
    return {name: (x - x.mean()) / x.std() for name, x in columns.items() if len(x) and np.ptp(x)}


def _principal_components(columns: Arrays) -> Array:
    """The first rows on the three directions in which all rows vary most."""
    if not (varying := _standardised(columns)):
        return np.zeros((0, 3))
    matrix = np.stack(list(varying.values()), axis=1)
    directions = np.linalg.eigh(matrix.T @ matrix).eigenvectors[:, :-4:-1]
    return np.pad(matrix[:_POINTS] @ directions, ((0, 0), (0, 3 - directions.shape[1])))
