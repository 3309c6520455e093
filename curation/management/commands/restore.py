from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management import CommandError, CommandParser, call_command

from catalog.models import SuggestedSite
from classifier.models import Label
from crawler.models import Block, Site
from recommender.models import BookingImport, Destination, HotelCluster
from travelsite.core.commands import ProductCommand
from travelsite.core.files.backups import load_backup

_SIGNS_OF_USE = (User, Site, Label, Block, SuggestedSite, BookingImport, Destination, HotelCluster)


class Command(ProductCommand):
    help = "Load a backup into a new installation, on either database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        if any(model._base_manager.exists() for model in _SIGNS_OF_USE):
            raise CommandError(
                "This installation is in use, and restoring would overwrite it. "
                "Point TOURSCOUT_HOME or DATABASE_URL at an empty one."
            )
        self.say(f"Loaded {load_backup(file):,} rows.")
        # Each database has a search index of its own kind, so it is not part of a backup.
        call_command("rebuild_directory", stderr=self.stderr)
