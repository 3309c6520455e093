from typing import Any

from django.core.management import CommandError, CommandParser

from classifier.clustering import METHODS, MOST_CLUSTERS, cluster_texts
from classifier.text_files import read_texts
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Group texts without labels. Prints each row's cluster and the words that name it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="rows with id and text: JSON Lines, CSV or xlsx")
        parser.add_argument("--clusters", type=int, metavar="K", help="chosen if left out")
        parser.add_argument("--method", choices=METHODS, default="default")

    def handle(self, **options: Any) -> None:
        count = options["clusters"]
        if count is not None and not 1 <= count <= MOST_CLUSTERS:
            raise CommandError(f"--clusters must be from 1 to {MOST_CLUSTERS}.")
        ids, texts = read_texts(options["file"])
        found = cluster_texts(texts, count, options["method"])
        for number, terms in enumerate(found.terms):
            size = found.assignments.count(number)
            self.say(f"Cluster {number}, {size:,} of {len(texts):,}: {', '.join(terms)}")
        self.write_json_lines(
            {"id": key, "cluster": number, "terms": found.terms[number]}
            for key, number in zip(ids, found.assignments, strict=True)
        )
