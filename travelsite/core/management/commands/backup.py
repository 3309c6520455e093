from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from travelsite.core.commands import ProductCommand
from travelsite.core.files.backups import write_backup


class Command(ProductCommand):
    help = "Write everything in the database to one file. The product may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="overwrite the file")

    def handle(self, file: Path, replace: bool, **options: Any) -> None:
        if file.exists() and not (replace and file.is_file()):
            raise CommandError(f"{file} exists. Choose another name, or add --replace.")
        try:
            rows = write_backup(file)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}") from error
        self.say(f"Wrote {rows:,} rows to {file}.")
