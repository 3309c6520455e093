from argparse import ArgumentParser
from typing import Any

from recommender.ingest.descriptions import import_destinations
from recommender.ingest.fields import DESTINATION_FIELDS
from recommender.management.options import add_file, file_options
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Give destinations a name, coordinates or features."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file(parser)

    def handle(self, file: str, **options: Any) -> None:
        with file_options(options, DESTINATION_FIELDS) as chosen:
            count = import_destinations(file, chosen)
        self.write_json_lines([{"imported": count}])
