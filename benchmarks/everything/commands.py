"""Every command, in an order in which each leaves what the later ones need."""

import shutil
from collections.abc import Iterator
from urllib.request import ProxyHandler, build_opener

from django.core.management import get_commands

from benchmarks.installation import Installation, installation, served_at
from benchmarks.measures import Measured

USER = "timer"
BUILDING = [
    "--help",
    f"createsuperuser --noinput --username {USER} --email=",
    "create_api_token timer",
    "crawl sites.txt --no-tag",
    "crawl sites.txt",
    "crawl sites.txt --again",
    "discover {directory} --budget {budget}",
    "fetch_thumbnails",
    "tag texts.jsonl",
    "cluster texts.jsonl",
    "import_labels labels.jsonl",
    "train_tagger",
    "evaluate_tagger --method default --no-curves",
    "tagger_versions",
    "export_labels",
    "export_sites",
    "export_tours",
    "export_tours --changed-since 2020-01-01",
    "export_tours --format csv",
    "import_tours tours.csv",
    "export_pages",
    "rebuild_directory",
    "import_bookings log.csv",
    "import_destinations destinations.csv",
    "import_clusters clusters.csv",
    "train_recommender",
    "recommend searches.csv",
    "import_bookings mistake.csv",
    "undo_import 2",
    "booking_imports",
    "evaluate_recommender --method ensemble --method popularity",
    "doctor",
    "backup backup.zip",
]
_APART = {"migrate", "restore", "serve", "worker", "demo"}  # see the functions below
_SKIPPED = {"fit_models"}  # for developers; it needs a set of sites with all their tours labelled


def untimed_commands() -> list[str]:
    """Of the product's own. Django's and those of its plug-ins are not its to time."""
    own = ("travelsite", "crawler", "classifier", "recommender", "catalog", "curation")
    known = {line.split()[0] for line in BUILDING} | _APART | _SKIPPED
    return [
        name for name, app in get_commands().items() if app.startswith(own) and name not in known
    ]


def time_building(product: Installation, **subjects: object) -> Iterator[tuple[str, Measured]]:
    for line in BUILDING:
        cost = product.run(*line.format_map(subjects).split())
        if line == "export_tours --format csv":  # it goes back in, with its walks renamed
            product.file("tours.csv", [cost.output.replace(" walk ", " stroll ")])
        yield line, cost


def time_restore(product: Installation, server: str) -> Iterator[tuple[str, Measured]]:
    with installation(server, migrate=False) as empty:
        # The place index takes seconds to build, and `migrate` has been timed.
        shutil.copytree(product.folder / "home/cache", empty.folder / "home/cache")
        empty.run("migrate")
        yield "restore backup.zip", empty.run("restore", product.folder / "backup.zip")


def time_starts(product: Installation) -> Iterator[tuple[str, Measured]]:
    """Last, since their schedulers may start work."""
    yield "serve, to the first search", product.run("serve", "--port=0", until=_is_searchable)
    yield "worker, to its start", product.run("worker", until=lambda said: "Running:" in said)
    yield "demo, to the first search", product.run("demo", "--port=0", until=_is_searchable)


def _is_searchable(messages: str) -> bool:
    if address := served_at(messages):
        build_opener(ProxyHandler({})).open(f"{address}search/?q=kayak").close()
    return bool(address)
