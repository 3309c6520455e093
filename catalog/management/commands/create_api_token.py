from typing import Any

from catalog.models import ApiToken
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Make a token for the API and print it. It cannot be shown again."

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("name", help="who or what will use it")

    def handle(self, name: str, **options: Any) -> None:
        self.stdout.write(ApiToken(name=name[:100]).issue())
