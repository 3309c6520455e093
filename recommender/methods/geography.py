"""What is known of a destination beyond its id, so that a search can back off to wider areas."""

from collections.abc import Mapping

import numpy as np

from recommender import columns as c
from recommender.methods.counts import usual
from recommender.methods.events import UNKNOWN, Array, Arrays, Events

# Each column that a search may lack, and the column that implies it.
_IMPLIED_BY = {
    c.LOOKALIKES: c.DESTINATION,
    c.DESTINATION_TYPE: c.DESTINATION,
    c.MARKET: c.DESTINATION,
    c.COUNTRY: c.MARKET,
    c.CONTINENT: c.COUNTRY,
}
# A market may span countries, so what the destination's own rows say goes first.
_ALSO_DIRECT = (c.COUNTRY, c.CONTINENT)
_MOST_GROUPS = 100
_DESTINATIONS_PER_GROUP = 5


def fit_geography(log: Events, features: Mapping[int, Array]) -> Arrays:
    """Tables from each area's code to the wider one that it usually lies in."""
    tables = {c.LOOKALIKES: _lookalikes(features, log.sizes[c.DESTINATION])}
    for name, key in _IMPLIED_BY.items():
        if name not in tables:
            tables[name] = _usual(log, key, name)
    return tables | {f"{x} of destination": _usual(log, c.DESTINATION, x) for x in _ALSO_DIRECT}


def complete(events: Events, geography: Arrays) -> Events:
    """Fill in the wider areas that the events leave out."""
    columns = {c.LOOKALIKES: np.zeros(len(events), np.int8)} | events.columns
    for name, key in _IMPLIED_BY.items():
        if (direct := geography.get(f"{name} of destination")) is not None:
            columns[name] = _fill(columns[name], direct, columns[c.DESTINATION])
        columns[name] = _fill(columns[name], geography[name], columns[key])
    return events.having(columns)


def _fill(values: Array, table: Array, keys: Array) -> Array:
    return values if values.all() else np.where(values == UNKNOWN, table[keys], values)


def _usual(log: Events, key: str, name: str) -> Array:
    table = usual(log[key], log.sizes[key], log[name], log.sizes[name])
    table[UNKNOWN] = UNKNOWN
    return table


def _lookalikes(features: Mapping[int, Array], size: int) -> Array:
    """Group the destinations by k-means on their features."""
    table = np.zeros(size, np.int8)
    if groups := min(_MOST_GROUPS, len(features) // _DESTINATIONS_PER_GROUP):
        from sklearn.cluster import MiniBatchKMeans

        points = np.array(list(features.values()), np.float32)
        table[list(features)] = MiniBatchKMeans(groups, random_state=0).fit_predict(points) + 1
    return table
