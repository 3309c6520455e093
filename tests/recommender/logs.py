"""Small logs for tests."""

import io
import json

from django.core.management import call_command

from recommender import columns as c
from recommender.ingest.imports import import_bookings
from recommender.methods.engine import Dataset
from recommender.methods.events import encode_log
from recommender.serve.jobs import train_recommender

HEADER = "user_id,srch_destination_id,hotel_market,hotel_cluster"
SHORT = "srch_destination_id,hotel_cluster"


def ignore(message):
    pass


def cells(rows, names=c.LOG_COLUMNS):
    return {name: [str(row.get(name, "")) for row in rows] for name in names}


def dataset(rows):
    return Dataset(*encode_log([cells(rows)]), {})


def crowd(count, destination, market, cluster):
    """Lines in which `count` different people make the same choice."""
    return [f"{destination}-{cluster}-{n},{destination},{market},{cluster}" for n in range(count)]


def town():
    """A destination in which six clusters, a to f, are ever less popular."""
    return [x for n, name in enumerate("abcdef") for x in crowd(40 - 6 * n, "town", "coast", name)]


def serve(path):
    result = import_bookings(path)
    train_recommender(ignore)
    return result["id"]


def command(*words):
    output = io.StringIO()
    call_command(*map(str, words), stdout=output, stderr=io.StringIO())
    return output.getvalue().splitlines()


def json_lines(*words):
    return [json.loads(line) for line in command(*words)]
