from typing import Any

from django.core.management import CommandParser

from curation.models import Tagging
from curation.pipeline.progress import counted, work_through
from curation.review.label_files import import_label_file
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Merge a file of labels into the stored ones. Prints the counts as JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file",
            help="JSON Lines, CSV or xlsx, by path or address: rows with a url or a text, "
            "and any of is_operator, types and places",
        )
        parser.add_argument(
            "--less-trusted",
            action="store_true",
            help="for another directory's labels: they weigh less, and replace no trusted one",
        )

    def handle(self, **options: Any) -> None:
        counts = import_label_file(options["file"], less_trusted=options["less_trusted"])
        for note in counts.pop("notes"):
            self.say(note)
        if kept := counts["kept_fields"]:
            self.say(f"Kept {counted(kept, 'newer, trusted or corrected field')} against the file.")
        if new := counts["new_sites"]:
            self.say(f"{counted(new, 'new site')} to read: run `crawl` on them, or `serve`.")
        work_through(Tagging.objects.count(), None, ["tag"])  # tours are read in a label's light
        self.write_json_lines([counts])
