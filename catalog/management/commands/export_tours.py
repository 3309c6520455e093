from typing import Any

from catalog.feeds import exports
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Print every published tour."

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("--format", choices=exports.FORMATS, default="jsonl")

    def handle(self, format: str, **options: Any) -> None:
        exports.write(exports.tour_rows(), format, exports.TOUR_COLUMNS, self.stdout)
