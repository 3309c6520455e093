import csv
from argparse import ArgumentParser
from functools import cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from recommender import columns as c
from recommender.ingest.fields import ID, SEARCH_FIELDS
from recommender.ingest.logs import MAX_BYTES, read_searches
from recommender.management.options import add_file, add_method, file_options
from recommender.names import is_name
from recommender.serve.lookup import logged_key
from recommender.serve.versions import kind_of, load_recommender
from travelsite.core.commands import ProductCommand
from travelsite.core.errors import InputError
from travelsite.core.files.sources import open_source
from travelsite.core.versions import active_version

if TYPE_CHECKING:
    from recommender.methods.events import Codebook

_CHUNKS_PER_BATCH = 250
_MOST_WARNINGS = 20


class Command(ProductCommand):
    help = "Answer a file of searches with up to five hotel clusters each, as Kaggle's CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file(parser, dates=True)
        add_method(parser)

    def handle(self, file: str, method: str, **options: Any) -> None:
        if not (version := active_version(kind_of(method))):
            raise InputError(f"Nothing is trained yet. Run: train_recommender --method {method}")
        writer, broken = csv.writer(self.stdout, lineterminator="\n"), 0
        with (
            file_options(options, SEARCH_FIELDS) as chosen,
            open_source(file, max_bytes=MAX_BYTES) as source,
        ):
            chunks = read_searches(source, chosen)
            batch = list(islice(chunks, _CHUNKS_PER_BATCH))  # may fail, so before any output
            recommender = load_recommender(version)
            meant = cache(partial(_meant, recommender.codebook))
            writer.writerow([ID, "hotel_cluster"])
            while batch:
                for line, problem in chain.from_iterable(x.problems.items() for x in batch):
                    if (broken := broken + 1) <= _MOST_WARNINGS:
                        self.say(f"{file}, line {line}: {problem}")
                cells = {
                    name: [x for chunk in batch for x in chunk.cells[name]]
                    for name in batch[0].cells
                }
                if c.DESTINATION in cells:
                    cells[c.DESTINATION] = list(map(meant, cells[c.DESTINATION]))
                answers = map(_joined, recommender.recommend(cells))
                writer.writerows(zip(cells[ID], answers, strict=True))
                batch = list(islice(chunks, _CHUNKS_PER_BATCH))
        if broken:
            self.say(f"Broken rows: {broken:,}. They were answered from what could be read.")


def _meant(codebook: "Codebook", text: str) -> str:
    """A name that the log never spells so is looked up, as on the page."""
    is_new = is_name(text) and not codebook.code(c.DESTINATION, codebook.destination(text))
    return (is_new and logged_key(text)) or text


def _joined(clusters: list[str]) -> str:
    return " ".join([cluster.replace(" ", "_") for cluster in clusters])
