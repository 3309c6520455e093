from typing import Any

from crawler.models import Page, Site
from travelsite.core.batches import pages_by_key
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Print every stored page as one JSON object a line: site, url, title and text."

    def handle(self, **options: Any) -> None:
        pages = Page.objects.values_list("site__url", "url", "title", "text")
        sites = pages_by_key(Site.objects.exclude(page_count=0).values_list("pk", flat=True), 10)
        rows = (row for ids in sites for row in pages.filter(site__in=ids))
        keys = ("site", "url", "title", "text")
        self.write_json_lines(dict(zip(keys, row, strict=True)) for row in rows)
