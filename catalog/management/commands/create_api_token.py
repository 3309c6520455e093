from typing import Any

from catalog.models import ApiToken
from travelsite.core.commands import ProductCommand

_USUAL = ["submit", "tag"]  # they read nothing that is not public


class Command(ProductCommand):
    help = "Make a token for the API and print it. It cannot be shown again."

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("name", help="who or what will use it")
        parser.add_argument(
            "--scope",
            action="append",
            choices=ApiToken.Scope.values,
            help=f"what it may do; repeat for several (default: {' and '.join(_USUAL)})",
        )

    def handle(self, name: str, scope: list[str] | None, **options: Any) -> None:
        token = ApiToken(name=name[:100], scopes=sorted(set(scope or _USUAL)))
        self.stdout.write(token.issue())
        self.say(f"Its scopes: {', '.join(token.scopes)}.")
