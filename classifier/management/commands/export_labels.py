from typing import Any

from django.core.management import CommandParser

from classifier.labels.files.export import label_rows, write_csv
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Print every label, in a form that import_labels reads again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--format",
            choices=["jsonl", "csv"],
            default="jsonl",
            help="JSON Lines has each label's history too",
        )

    def handle(self, **options: Any) -> None:
        if options["format"] == "csv":
            write_csv(label_rows(), self.stdout)
        else:
            self.write_json_lines(label_rows())
