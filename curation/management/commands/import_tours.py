from typing import Any

from django.core.management import CommandParser

from curation.tours.files.imports import import_tour_file
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Correct, hide and add tours from a file like export_tours's. Prints the counts as JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file",
            help="JSON Lines, CSV or xlsx, by path or address. A row with an id corrects that "
            "tour, or hides it if hidden is true; a row with a site and a name adds one.",
        )

    def handle(self, **options: Any) -> None:
        outcome = import_tour_file(options["file"])
        for note in outcome.notes:
            self.say(note)
        self.write_json_lines([outcome.counts])
