from argparse import ArgumentParser
from typing import Any

from tqdm import tqdm

from recommender.columns import LOG_COLUMNS
from recommender.ingest.imports import import_bookings
from recommender.ingest.layout import parse_mapping
from recommender.management.options import add_file
from recommender.models import RejectedRow
from travelsite.core.commands import ProductCommand

_SHOWN_REJECTS = 5


class Command(ProductCommand):
    help = "Store a booking log, and print how many rows were imported and rejected."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file(parser, dates=True)

    def handle(self, file: str, column: list[str], date_order: str, **options: Any) -> None:
        mapping = parse_mapping(column, LOG_COLUMNS)
        # In a log file, a line every ten seconds is enough.
        pace = 0.2 if self.stderr.isatty() else 10
        with tqdm(unit=" lines", unit_scale=True, delay=2, mininterval=pace) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            result = import_bookings(file, mapping, date_order, progress=progress)
        if result.get("already_imported"):
            self.say(f"{file} is already there as import {result['id']}; nothing was added.")
        if result["rejected"]:
            for row in RejectedRow.objects.filter(source=result["id"]).order_by("line")[
                :_SHOWN_REJECTS
            ]:
                self.say(f"{file}, {row}")
            self.say(f"To list the rejected rows: booking_imports --rejected {result['id']}")
        self.write_json_lines([result])
