from argparse import ArgumentParser
from typing import Any

from recommender.serve.jobs import undo_import
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Remove an imported booking log, and retrain without it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", type=int, help="as booking_imports lists it")

    def handle(self, **options: Any) -> None:
        result = self.run_job(f"Undo import {options['id']}", undo_import, import_id=options["id"])
        self.write_json_lines([result])
