from typing import Any

from django.core.management import CommandParser

from classifier.methods.registry import METHODS
from classifier.training.evaluate import MOST_LABELS, compare_methods
from classifier.training.report import comparison_text
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Compare the tagging methods on your own labels. It changes no model."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--method", action="append", choices=METHODS, help="may be repeated; all if left out"
        )
        parser.add_argument(
            "--folds", type=int, default=0, metavar="K", help="cross-validate, not hold out 30%%"
        )
        parser.add_argument(
            "--limit",
            type=int,
            default=MOST_LABELS,
            metavar="N",
            help="use a random sample of at most N labels (default: %(default)s)",
        )
        parser.add_argument("--no-curves", action="store_true", help="the scores alone; faster")
        parser.add_argument("--json", action="store_true", help="print JSON, not tables")

    def handle(self, **options: Any) -> None:
        methods, curves = options["method"] or (), not options["no_curves"]
        report = compare_methods(self.say, methods, options["folds"], curves, options["limit"])
        if options["json"]:
            self.write_json_lines([report])
        else:
            self.stdout.write(comparison_text(report))
