"""Store what the optional files say of destinations and clusters. An empty cell changes nothing."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from django.db import transaction

from recommender.ingest.description_files import Descriptions, read_clusters, read_destinations
from recommender.ingest.layout import ColumnMapping
from recommender.models import Destination, HotelCluster
from travelsite.core.files.sources import open_source
from travelsite.core.text import fold_words

_MAX_BYTES = 1 << 30


def import_destinations(given: str | Path, mapping: ColumnMapping, name: str = "") -> int:
    with open_source(given, name, _MAX_BYTES) as source:
        return describe_destinations(read_destinations(source, mapping))


def import_clusters(given: str | Path, mapping: ColumnMapping, name: str = "") -> int:
    with open_source(given, name, _MAX_BYTES) as source:
        return describe(HotelCluster, read_clusters(source, mapping))


def describe_destinations(descriptions: Descriptions) -> int:
    for fields in descriptions.values():
        if "name" in fields:
            fields["folded_name"] = fold_words(fields["name"])
    return describe(Destination, descriptions)


@transaction.atomic
def describe(model: type[Destination | HotelCluster], descriptions: Descriptions) -> int:
    by_fields: dict[tuple[str, ...], list[Any]] = defaultdict(list)
    for key, fields in descriptions.items():
        if fields:
            by_fields[tuple(fields)].append(model(key=key, **fields))
    for names, rows in by_fields.items():
        model.objects.bulk_create(
            rows, 1_000, update_conflicts=True, update_fields=names, unique_fields=["key"]
        )
    return sum(map(len, by_fields.values()))
