from typing import Any

from django.core.management import CommandParser

from classifier.methods.registry import METHODS
from curation.models import Tagging
from curation.pipeline.progress import work_through
from curation.pipeline.staleness import queue_stale_sites
from curation.pipeline.tagger_versions import JOB_TITLE, train_and_retag
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Train on the labels, activate the result unless it is worse, and retag the sites."

    def add_arguments(self, parser: CommandParser) -> None:
        described = "; ".join(f"{name}: {x.description}" for name, x in METHODS.items())
        parser.add_argument("--method", choices=METHODS, default="default", help=described)

    def handle(self, **options: Any) -> None:
        result = self.run_job(JOB_TITLE, train_and_retag, method=options["method"])
        queue_stale_sites()
        work_through(Tagging.objects.count(), None, ["tag"])
        self.write_json_lines([result])
