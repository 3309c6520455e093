"""Store what the optional files say of destinations and clusters. An empty cell changes nothing."""

from array import array
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from django.db import transaction

from recommender.ingest.description_files import (
    ClusterFacts,
    DestinationFacts,
    in_order,
    read_clusters,
    read_destinations,
)
from recommender.ingest.layout import FileOptions
from recommender.models import Destination, HotelCluster
from travelsite.core.batches import batches
from travelsite.core.files.sources import open_source
from travelsite.core.text import fold_words

_MAX_BYTES = 1 << 30

Record = TypeVar("Record", Destination, HotelCluster)
Facts = TypeVar("Facts")


def import_destinations(
    given: str | Path, options: FileOptions | None = None, name: str = ""
) -> int:
    with open_source(given, name, _MAX_BYTES) as source:
        return _store(Destination, read_destinations(source, options or FileOptions()), _describe)


def import_clusters(given: str | Path, options: FileOptions | None = None, name: str = "") -> int:
    with open_source(given, name, _MAX_BYTES) as source:
        return _store(HotelCluster, read_clusters(source, options or FileOptions()), _fill)


def _describe(destination: Destination, facts: DestinationFacts) -> bool:
    if facts.name:
        destination.name, destination.folded_name = facts.name, fold_words(facts.name)
    if facts.position:
        destination.latitude, destination.longitude = facts.position
    if facts.features:
        earlier = array("f", bytes(destination.features or b""))
        values = dict(zip(destination.feature_names.split(), earlier, strict=True))
        values |= zip(facts.feature_names, facts.features, strict=True)
        names = in_order(values) if earlier else facts.feature_names
        destination.feature_names = " ".join(names)
        destination.features = array("f", map(values.__getitem__, names)).tobytes()
    return facts != DestinationFacts()


def _fill(cluster: HotelCluster, facts: ClusterFacts) -> bool:
    cluster.name = facts.name or cluster.name
    for destination, hotels in facts.hotels.items():
        if destination:
            cluster.local_hotels[fold_words(destination)] = list(dict.fromkeys(hotels))
        else:
            cluster.hotels = "\n".join(dict.fromkeys(hotels))
    return facts != ClusterFacts()


@transaction.atomic
def _store(
    model: type[Record], by_key: Mapping[str, Facts], apply: Callable[[Record, Facts], bool]
) -> int:
    """`apply` puts the facts into a record, and tells whether there were any."""
    names = [x.name for x in model._meta.concrete_fields if x.name not in ("id", "key")]
    count = 0
    for keys in batches(by_key):
        stored = {x.key: x for x in model.objects.filter(key__in=keys).select_for_update()}
        records = [stored.get(key) or model(key=key) for key in keys]
        records = [record for record in records if apply(record, by_key[record.key])]
        for record in records:
            record.pk = None  # the key tells which row it is
        model.objects.bulk_create(
            records, update_conflicts=True, update_fields=names, unique_fields=["key"]
        )
        count += len(records)
    return count
