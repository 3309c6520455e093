"""The circumstances of a search, each as a few categories. Category 0 is "not known"."""

from typing import NamedTuple

import numpy as np

from recommender import columns as c
from recommender.methods.events import MISSING, MONTH, UNKNOWN, Array, Events, narrow

_MOST_IDS = 2_000
_ID_COLUMNS = (
    c.DESTINATION_TYPE,
    c.HOME_COUNTRY,
    "user_location_region",
    "site_name",
    "posa_continent",
    "channel",
)


class Category(NamedTuple):
    values: Array
    size: int


Context = dict[str, Category]


def context_of(events: Events) -> Context:
    adults, arrival = events[c.ADULTS], events[c.CHECK_IN].astype(np.int32)
    dated = (arrival != MISSING) & (events[c.SEARCHED] != MISSING)
    month = events.date_features()[MONTH]
    context = {
        "party": _bands(np.where(events[c.CHILDREN] > 0, 4, adults.clip(max=3)), 2, 3, 4),
        "stay": _bands(events.nights(), 2, 3, 5, 8),
        "notice": _bands(np.where(dated, arrival - events[c.SEARCHED], MISSING), 2, 8, 30, 90),
        "season": _bands(np.where(month == MISSING, MISSING, month % 12), 3, 6, 9),
        c.ROOMS: _bands(events[c.ROOMS], 2),
        **{name: _bands(events[name], 1) for name in c.FLAGS},
    }
    for name in _ID_COLUMNS:
        size = min(events.sizes[name], _MOST_IDS)
        context[name] = Category(np.where(events[name] < size, events[name], UNKNOWN), size)
    return context


def _bands(values: Array, *starts: int) -> Category:
    return Category(narrow(np.digitize(values, (0, *starts))), len(starts) + 2)
