import json
from typing import Any

from django.core.management import CommandError, CommandParser

from crawler.urls.typed import read_address
from curation.discovery.explorer import discover
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Find new operators through directory pages, or through the known operators' links."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("directories", nargs="*", metavar="DIRECTORY_URL")
        parser.add_argument("--budget", type=int, default=1000, help="fetches at most (1000)")

    def handle(self, directories: list[str], budget: int, **options: Any) -> None:
        urls = []
        for text in directories:
            try:
                urls.append(read_address(text))
            except ValueError as error:
                raise CommandError(f"{text}: {error}") from error
        result = self.run_job("Discover operators", discover, directories=urls, budget=budget)
        self.stdout.write(json.dumps(result))
