import uuid
from typing import Any

from catalog.models import Edition
from catalog.publishing import publish
from crawler.models import Site
from travelsite.core.batches import batches
from travelsite.core.commands import ProductCommand

_SITES_A_MESSAGE = 2000


class Command(ProductCommand):
    help = (
        "Write the listings, tours and search index again from labels, predictions and corrections."
        " The directory stays open, and its addresses stay the same."
    )

    def handle(self, **options: Any) -> None:
        ids = list(Site.objects.order_by("pk").values_list("pk", flat=True))
        for number, batch in enumerate(batches(ids, _SITES_A_MESSAGE)):
            publish(batch, rewrite=True)
            self.say(f"{number * _SITES_A_MESSAGE + len(batch):,} of {len(ids):,} sites")
        Edition.objects.update(series=uuid.uuid4())
