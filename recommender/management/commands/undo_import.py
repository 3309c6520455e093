from argparse import ArgumentParser
from typing import Any

from recommender.models import BookingImport
from recommender.serve.jobs import undo_import
from travelsite.core.commands import ProductCommand
from travelsite.core.errors import InputError


class Command(ProductCommand):
    help = "Remove an imported booking log, and retrain without it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", type=int, help="as booking_imports lists it")

    def handle(self, **options: Any) -> None:
        record = BookingImport.objects.filter(pk=options["id"]).first()
        if record and not record.is_undoable:
            raise InputError(f"Import {record.pk} is {record.status}, so there is nothing to undo.")
        result = self.run_job(f"Undo import {options['id']}", undo_import, import_id=options["id"])
        self.write_json_lines([result])
