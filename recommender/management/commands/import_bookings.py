from argparse import ArgumentParser
from typing import Any

from tqdm import tqdm

from recommender.ingest.fields import LOG_FIELDS
from recommender.ingest.imports import import_bookings
from recommender.ingest.layout import FileLayout
from recommender.ingest.notes import layout_notes, result_notes
from recommender.management.options import add_file, file_options
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Store a booking log, and print how many rows were imported, rejected and repeated."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file(parser, dates=True)

    def handle(self, file: str, **options: Any) -> None:
        # In a log file, a line every ten seconds is enough.
        pace = 0.2 if self.stderr.isatty() else 10
        with (
            file_options(options, LOG_FIELDS) as chosen,
            tqdm(unit=" lines", unit_scale=True, delay=2, mininterval=pace) as bar,
        ):

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            result = import_bookings(file, chosen, progress=progress, on_layout=self._describe)
        for note in result_notes(file, result):
            self.say(note)
        if result["rejected"]:
            self.say(f"To list the rejected rows: booking_imports --rejected {result['id']}")
        self.write_json_lines([result])

    def _describe(self, layout: FileLayout) -> None:
        for note in layout_notes(layout):
            self.say(note)
