"""A log as the methods learn from it: its destinations merged, and its clusters formed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from recommender import columns as c
from recommender.destinations import DestinationPoint, merge_destinations
from recommender.hotels.clusters import clusters_of
from recommender.hotels.prices import Prices, prices_of
from recommender.hotels.table import Hotels, hotels_of
from recommender.methods.engine import Dataset
from recommender.methods.events import UNKNOWN, Array, Codebook, Events, encode_log
from recommender.places import PlaceLookup


@dataclass(frozen=True)
class Described:
    """What a destinations file says, by each destination's key."""

    names: Mapping[str, str] = field(default_factory=dict)  # empty where it gives none
    features: Mapping[str, Array] = field(default_factory=dict)


@dataclass(frozen=True)
class PreparedLog:
    data: Dataset
    positions: Mapping[str, DestinationPoint]
    hotels: Hotels | None
    prices: Prices | None


def prepare_log(
    chunks: Iterable[c.Cells],
    hotel_columns: Sequence[str],
    described: Described,
    look_up: PlaceLookup,
    may_form_clusters: bool = True,
) -> PreparedLog:
    log, codebook = encode_log(chunks, described.names, hotel_columns)
    log, codebook, positions = merge_destinations(log, codebook, described.names, look_up)
    prices = prices_of(log, codebook) if hotel_columns else None
    hotels = hotels_of(log, codebook, prices, positions)
    clusters = clusters_of(log, codebook, hotels, may_form_clusters)

    ids = {name: codebook.ids[name] for name in c.IDS} | {c.CLUSTER: clusters.keys}
    codebook = Codebook(ids, codebook.aliases)
    columns = {name: log[name] for name in c.LOG_COLUMNS} | {c.CLUSTER: clusters.of_rows}
    features = {codebook.code(c.DESTINATION, key): x for key, x in described.features.items()}
    features.pop(UNKNOWN, None)
    is_placed = bool(hotels) or clusters.are_hotels.any()
    data = Dataset(
        Events(columns, codebook.sizes),
        codebook,
        features,
        clusters.titles,
        clusters.are_hotels if is_placed else None,
    )
    return PreparedLog(data, positions, hotels, prices)
