from typing import Any

from crawler.models import Page
from travelsite.core.commands import ProductCommand


class Command(ProductCommand):
    help = "Print every stored page as one JSON object a line: site, url, title and text."

    def handle(self, **options: Any) -> None:
        rows = Page.objects.values_list("site__url", "url", "title", "text").iterator(200)
        keys = ("site", "url", "title", "text")
        self.write_json_lines(dict(zip(keys, row, strict=True)) for row in rows)
