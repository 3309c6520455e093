from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from django.core.management import CommandParser

from classifier.fitting.labelled_sites import read_labelled_sites
from classifier.fitting.written.whole_sites import whole_sites
from classifier.trees import ship
from travelsite.core.commands import ProductCommand
from travelsite.core.errors import InputError

FEWEST_OPERATORS = 20

# In this order, since each learns from what the earlier ones find. Each is a function of the
# labelled sites and a log, which returns models by the name that they ship under.
STEPS = {
    "lines": "classifier.fitting.lines:fit",
    "tours": "classifier.fitting.tours:fit",
    "fields": "classifier.fitting.fields:fit",
    "tags": "classifier.fitting.tags:fit",
}


class Command(ProductCommand):
    help = (
        "Fit the built-in models on a folder of labelled sites, replace their files, and print "
        "figures that are cross-validated by site."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, help="pairs of NAME.jsonl and NAME.zip")
        parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS)
        parser.add_argument(
            "--with-unread", action="store_true", help="fit on the sites marked unread as well"
        )

    def handle(self, **options: Any) -> None:
        sites = read_labelled_sites(options["folder"], options["with_unread"])
        if sum(bool(site.tours) for site in sites) < FEWEST_OPERATORS:
            raise InputError(f"It takes at least {FEWEST_OPERATORS} operators with their tours.")
        self.say(f"{len(sites):,} sites, with {sum(len(x.tours) for x in sites):,} tours.")
        sites += whole_sites()
        for step, function in STEPS.items():
            if step in options["only"]:
                for name, model in resolve_name(function)(sites, self.stdout.write).items():
                    ship(name, model)
