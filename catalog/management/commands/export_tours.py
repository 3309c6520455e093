from datetime import datetime
from typing import Any

from catalog.feeds import exports, rows
from catalog.feeds.times import moment
from catalog.models import Tour
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Print every published tour."

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("--format", choices=exports.FORMATS, default="jsonl")
        parser.add_argument(
            "--site",
            action="append",
            metavar="URL_OR_ID",
            help="only this operator's tours; repeat for several",
        )
        parser.add_argument(
            "--changed-since",
            type=moment,
            metavar="TIME",
            help="only what changed or was withdrawn after it: 2027-01-31 or 2027-01-31T12:00Z",
        )

    def handle(
        self, format: str, site: list[str] | None, changed_since: datetime | None, **options: Any
    ) -> None:
        site_ids = [*map(rows.find_site, site or ())]
        if changed_since:
            changed = rows.changed_rows(changed_since, site_ids)
            exports.write(changed, format, exports.CHANGE_COLUMNS, self.stdout)
        else:
            tours = Tour.objects.filter(listing__in=site_ids) if site_ids else None
            exports.write(rows.tour_rows(tours), format, exports.TOUR_COLUMNS, self.stdout)
