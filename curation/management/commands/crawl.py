from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils import timezone

from crawler.models import Site
from crawler.seeds import LIST_ENDINGS, Seeds, read_seeds
from crawler.sites import add_sites
from crawler.urls.typed import read_address
from curation.pipeline.progress import counted, summary, work_through
from curation.pipeline.staleness import queue_stale_sites
from travelsite.core.commands import ProductCommand
from travelsite.core.errors import InputError
from travelsite.core.files.sources import is_url


class Command(ProductCommand):
    help = "Add websites, then crawl, tag and publish them. Run it again to finish what is left."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "sites",
            nargs="*",
            metavar="URL_OR_FILE",
            help="a website, or a list of them: text, CSV, TSV, xlsx, a saved page or bookmarks",
        )
        parser.add_argument(
            "--list",
            action="append",
            default=[],
            metavar="URL",
            help="an address to read as a list, though it does not end in .csv or the like",
        )
        parser.add_argument("--no-tag", action="store_true", help="leave the tagging for later")
        parser.add_argument("--again", action="store_true", help="also recrawl finished sites")

    def handle(self, **options: Any) -> None:
        if not options["sites"] and not options["list"]:
            raise CommandError("Name at least one website, or a file that lists some.")
        lists = [*map(_read_argument, options["sites"]), *map(read_seeds, options["list"])]
        for seeds in lists:
            for problem in seeds.problems:
                self.say(f"Skipped {problem}")
        started = timezone.now()
        added = add_sites((url for seeds in lists for url in seeds.urls), again=options["again"])
        self.say(f"{counted(len(added.ids), 'site')}, {added.new:,} new.")
        if not options["no_tag"]:
            queue_stale_sites(Site.objects.filter(asked_at__gte=started))
        work_through(len(added.ids), started, ["crawl"] if options["no_tag"] else ["crawl", "tag"])
        self.say(summary(added.ids, tagged=not options["no_tag"]))


def _read_argument(text: str) -> Seeds:
    is_list = text.lower().partition("?")[0].endswith(LIST_ENDINGS)
    if is_list or (not is_url(text) and len(text) < 255 and Path(text).exists()):
        return read_seeds(text)
    try:
        return Seeds([read_address(text)])
    except ValueError as error:
        raise InputError(f"{text}: {error}, and no file has that name") from error
