import csv
from argparse import ArgumentParser
from itertools import chain, islice
from typing import Any

from recommender.ingest.layout import parse_mapping
from recommender.ingest.logs import ID, MAX_BYTES, SEARCH_FILE_COLUMNS, read_searches
from recommender.management.options import add_file, add_method
from recommender.serve.versions import kind_of, load_recommender
from travelsite.core.commands import ProductCommand
from travelsite.core.errors import InputError
from travelsite.core.files.sources import open_source
from travelsite.core.versions import active_version

_CHUNKS_PER_BATCH = 250
_MOST_WARNINGS = 20


class Command(ProductCommand):
    help = "Answer a file of searches with five hotel clusters each, as Kaggle's CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file(parser, dates=True)
        add_method(parser)

    def handle(self, file: str, column: list[str], method: str, **options: Any) -> None:
        mapping = parse_mapping(column, SEARCH_FILE_COLUMNS)
        if not (version := active_version(kind_of(method))):
            raise InputError(f"Nothing is trained yet. Run: train_recommender --method {method}")
        writer, broken = csv.writer(self.stdout, lineterminator="\n"), 0
        with open_source(file, max_bytes=MAX_BYTES) as source:
            chunks = read_searches(source, mapping, options["date_order"])
            batch = list(islice(chunks, _CHUNKS_PER_BATCH))  # may fail, so before any output
            recommender = load_recommender(version)
            writer.writerow([ID, "hotel_cluster"])
            while batch:
                for line, problem in chain.from_iterable(x.problems.items() for x in batch):
                    if (broken := broken + 1) <= _MOST_WARNINGS:
                        self.say(f"{file}, line {line}: {problem}")
                cells = {
                    name: [x for chunk in batch for x in chunk.cells[name]]
                    for name in batch[0].cells
                }
                answers = map(_joined, recommender.recommend(cells))
                writer.writerows(zip(cells[ID], answers, strict=True))
                batch = list(islice(chunks, _CHUNKS_PER_BATCH))
        if broken:
            self.say(f"Broken rows: {broken:,}. They were answered from what could be read.")


def _joined(clusters: list[str]) -> str:
    return " ".join([cluster.replace(" ", "_") for cluster in clusters])
