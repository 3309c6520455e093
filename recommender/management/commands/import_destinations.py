from argparse import ArgumentParser
from typing import Any

from recommender.ingest.description_files import DESTINATION_COLUMNS
from recommender.ingest.descriptions import import_destinations
from recommender.ingest.layout import parse_mapping
from recommender.management.options import add_file
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Give destinations a name, coordinates or features."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file(parser)

    def handle(self, file: str, column: list[str], **options: Any) -> None:
        count = import_destinations(file, parse_mapping(column, DESTINATION_COLUMNS))
        self.write_json_lines([{"imported": count}])
