from argparse import ArgumentParser
from typing import Any

from recommender.models import BookingImport
from travelsite.core.commands import ProductCommand
from travelsite.core.errors import InputError


class Command(ProductCommand):
    help = "List the imported booking logs, or the rejected rows of one, as JSON lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--rejected", type=int, metavar="ID", help="list this import's")

    def handle(self, rejected: int | None, **options: Any) -> None:
        imports = BookingImport.objects.exclude(status=BookingImport.Status.IMPORTING)
        if rejected is None:
            fields = ("id", "name", "status", "imported", "rejected", "repeated", "is_invented")
            self.write_json_lines(imports.order_by("pk").values(*fields))
        elif record := imports.filter(pk=rejected).first():
            self.write_json_lines(record.rejected_rows.order_by("line").values("line", "cause"))
        else:
            raise InputError(f"There is no finished import {rejected}.")
