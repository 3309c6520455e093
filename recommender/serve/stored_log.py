"""Read the imported bookings and the destinations' descriptions, for training."""

from collections import Counter
from itertools import chain

import numpy as np

from recommender import columns as c
from recommender.dataset import Described, PreparedLog, prepare_log
from recommender.ingest.booking_table import read_bookings
from recommender.models import BookingImport, Destination
from recommender.serve.lookup import places_named
from travelsite.core.batches import pages_by_key


def load_log(imports: list[BookingImport]) -> PreparedLog:
    extras = [name for name in c.HOTEL_COLUMNS if any(name in x.columns for x in imports)]
    chunks = chain.from_iterable(read_bookings(x, [*c.LOG_COLUMNS, *extras]) for x in imports)
    return prepare_log(chunks, extras, _described(imports[0].is_invented), places_named)


def _described(is_invented: bool) -> Described:
    rows = Destination.objects.filter(is_invented=is_invented)
    names, features = {}, {}
    for x in chain.from_iterable(pages_by_key(rows, 2_000)):
        names[x.key] = x.name
        if x.features:
            features[x.key] = x.feature_names, bytes(x.features)
    # Destinations are compared on the usual set of features; one that lacks any is left out.
    sets = Counter(own for own, _ in features.values())
    usual = max(sets, key=sets.__getitem__, default="").split()
    columns = {
        own: list(map(own.split().index, usual)) for own in sets if {*usual} <= {*own.split()}
    }
    values = {
        key: np.frombuffer(packed, np.float32)[columns[own]]
        for key, (own, packed) in sorted(features.items())
        if own in columns
    }
    return Described(names, values)
