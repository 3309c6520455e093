from argparse import ArgumentParser
from typing import Any

from recommender.evaluation.report import (
    MOST_TESTS,
    SPLITS,
    comparison_table,
    evaluate_recommender,
    table_note,
)
from recommender.methods import METHODS
from recommender.models import Evaluation
from travelsite.core.commands import ProductCommand
from travelsite.core.errors import InputError


class Command(ProductCommand):
    help = "Compare the methods on a held-out fifth of the bookings. The admin shows the figures."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--method", action="append", choices=METHODS, help="may be repeated; default: all"
        )
        parser.add_argument("--split", choices=SPLITS, default=SPLITS[0])
        parser.add_argument(
            "--tests", type=int, default=MOST_TESTS, metavar="N", help="test at most N bookings"
        )
        parser.add_argument("--json", action="store_true", help="one JSON line for each method")

    def handle(self, method: list[str] | None, split: str, tests: int, **options: Any) -> None:
        if tests < 1:
            raise InputError("--tests must be at least 1")
        arguments = {"methods": method or list(METHODS), "split": split, "most_tests": tests}
        key = self.run_job("Compare recommending methods", evaluate_recommender, **arguments)
        evaluation = Evaluation.objects.get(pk=key)
        self.say(table_note(evaluation))
        if options["json"]:
            self.write_json_lines(evaluation.results)
            return
        table = comparison_table(evaluation)
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for row in table:
            self.stdout.write("  ".join(map(str.ljust, row, widths)).rstrip())
