from typing import Any

from catalog.feeds import exports, rows
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Print every site, published or not."

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("--format", choices=exports.FORMATS, default="jsonl")

    def handle(self, format: str, **options: Any) -> None:
        exports.write(rows.site_rows(), format, exports.SITE_COLUMNS, self.stdout)
