from argparse import ArgumentParser
from typing import Any

from recommender.management.options import add_method
from recommender.serve.jobs import train_recommender
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Train on the imported bookings. The default method is also precomputed and served."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_method(parser)

    def handle(self, method: str, **options: Any) -> None:
        result = self.run_job("Train the recommender", train_recommender, method=method)
        self.write_json_lines([result])
