from argparse import ArgumentParser
from typing import Any

from recommender.ingest.description_files import CLUSTER_COLUMNS
from recommender.ingest.descriptions import import_clusters
from recommender.ingest.layout import parse_mapping
from recommender.management.options import add_file
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Give hotel clusters a name and their hotels."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file(parser)

    def handle(self, file: str, column: list[str], **options: Any) -> None:
        count = import_clusters(file, parse_mapping(column, CLUSTER_COLUMNS))
        self.write_json_lines([{"imported": count}])
