from typing import Any

from django.conf import settings

from catalog.thumbnails.store import fetch_missing
from travelsite.core.commands import ProductCommand
from travelsite.core.errors import InputError


class Command(ProductCommand):
    help = "Fetch the pictures that are due now. `serve` does this by itself."

    def handle(self, **options: Any) -> None:
        if not settings.THUMBNAILS:
            raise InputError("Thumbnails are turned off by TOURSCOUT_THUMBNAILS.")
        while self.run_job("Fetch pictures", fetch_missing):
            pass
