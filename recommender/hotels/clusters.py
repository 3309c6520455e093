"""Give every row a cluster: the log's own, or its hotel's kind, or failing that the hotel."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from recommender import columns as c
from recommender.hotels.kinds import kinds_of
from recommender.hotels.table import Hotels
from recommender.methods.counts import Counts, usual
from recommender.methods.events import UNKNOWN, Array, Codebook, Events, narrow
from recommender.names import destination_name, hotel_title, is_name
from travelsite.core.text import fold_words

_MOST_AWAY = 0.25  # of the bookings of hotels, the share filed under another destination
_FEWEST_LOCAL_IDS = 3


class Clusters(NamedTuple):
    of_rows: Array
    keys: list[str]
    titles: list[str]  # empty where the key serves
    are_hotels: Array  # these can be suggested only where they are


def clusters_of(
    log: Events, codebook: Codebook, hotels: Hotels | None, may_form: bool = True
) -> Clusters:
    keys = codebook.ids[c.CLUSTER]
    if not hotels or "" not in keys:
        return Clusters(log[c.CLUSTER], keys, [""] * len(keys), _look_like_hotels(log, keys))
    # From here on, clusters count from 1, and UNKNOWN is a row that has none.
    own = [key for key in keys if key]
    codes = {key: n for n, key in enumerate(["", *own])}
    given = np.array([codes[key] for key in keys])[log[c.CLUSTER]]
    of_hotels = usual(hotels.of_rows, len(hotels), given, len(codes)).astype(np.int64)
    lacking = np.flatnonzero(of_hotels[1:] == UNKNOWN) + 1
    kinds = kinds_of(hotels, lacking) if may_form else None
    if kinds:
        new = [(fold_words(name).replace(" ", "-"), name) for name in kinds]
    else:
        new = _one_by_one(hotels, lacking, codebook.ids[c.DESTINATION])
    of_hotels[lacking] = [codes.setdefault(key, len(codes)) for key, _ in new]
    of_rows = narrow(np.where(given == UNKNOWN, of_hotels[hotels.of_rows], given) - 1)
    keys, titles = list(codes)[1:], dict(new)
    are_hotels = _look_like_hotels(log.having({c.CLUSTER: of_rows}), keys)
    are_hotels[len(own) :] = not kinds
    return Clusters(of_rows, keys, [titles.get(key, "") for key in keys], are_hotels)


def _one_by_one(hotels: Hotels, wanted: Array, destinations: list[str]) -> list[tuple[str, str]]:
    """A key and a title for each. Hotels of one name have their destinations in their keys."""
    uses = Counter(hotels.names)
    pairs = ((hotels.names[x], destinations[hotels.destinations[x]]) for x in wanted)
    return [
        (name if uses[name] == 1 else f"{name}, {destination_name(at) or at}", hotel_title(name))
        for name, at in pairs
    ]


def _look_like_hotels(log: Events, keys: list[str]) -> Array:
    """A log may have hotels' names or ids for clusters. Unlike kinds, each keeps to one place."""
    named: Array = np.array(list(map(is_name, keys)), bool)
    if not len(log):
        return named
    destinations, clusters = log[c.DESTINATION], log[c.CLUSTER]
    size = log.sizes[c.DESTINATION]
    homes = usual(clusters, len(keys), destinations, size)
    # In the busiest destination, every cluster would seem to be at home.
    elsewhere = destinations != np.bincount(destinations).argmax()
    places = np.bincount(Counts.tally(clusters, destinations, size).cells // size, None, len(keys))
    if (homes[clusters] != destinations)[elsewhere].sum() > _MOST_AWAY * elsewhere.sum():
        return np.asarray(named & (places == 1))
    # An id says nothing of itself, and one that was booked once had no chance to be elsewhere.
    is_repeated = np.bincount(clusters[elsewhere], None, len(keys)) > 1
    return named | (np.count_nonzero(is_repeated & (places == 1)) >= _FEWEST_LOCAL_IDS)
