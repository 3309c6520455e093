from typing import Any

from django.core.management import CommandParser

from classifier.taggers import find_version, versions
from classifier.training import version_text, versions_text
from curation.models import Tagging
from curation.pipeline.progress import work_through
from curation.pipeline.staleness import queue_stale_sites
from curation.pipeline.tagger_versions import activate_version, earlier_version
from travelsite.core.commands import ProductCommand

_LISTED = ("id", "method", "is_active", "created_at", "data_hash", "parameters", "scores")


class Command(ProductCommand):
    help = "List the tagger's versions, show one's scores, or switch to another and retag."

    def add_arguments(self, parser: CommandParser) -> None:
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--json", action="store_true", help="list them as JSON Lines")
        action.add_argument("--show", type=int, metavar="VERSION", help="print all its scores")
        action.add_argument(
            "--activate", type=int, metavar="VERSION", help="0 is the built-in knowledge"
        )
        action.add_argument(
            "--rollback", action="store_true", help="go back to what the active version replaced"
        )

    def handle(self, **options: Any) -> None:
        rows = versions().values(*_LISTED)
        if options["rollback"] or options["activate"] is not None:
            self._switch(earlier_version() if options["rollback"] else options["activate"] or None)
        elif options["show"] is not None:
            self.stdout.write(version_text(find_version(options["show"]).scores))
        elif options["json"]:
            self.write_json_lines(x | {"created_at": x["created_at"].isoformat()} for x in rows)
        else:
            self.stdout.write(versions_text(list(versions())))

    def _switch(self, version_id: int | None) -> None:
        activate_version(version_id)
        self.say(
            f"{f'Version {version_id}' if version_id else 'The built-in knowledge'} is active."
        )
        queue_stale_sites()
        work_through(Tagging.objects.count(), None, ["tag"])
