"""The demo's booking log. Every booking and hotel in it is invented, and is marked so."""

import tempfile
from itertools import product
from pathlib import Path

from recommender.ingest.descriptions import describe, describe_destinations
from recommender.ingest.imports import import_bookings
from recommender.models import BookingImport, HotelCluster
from recommender.serve.jobs import train_recommender

_PREFIX = "invented-"
_ROWS = 10_000
_STYLES = ("Budget", "Boutique", "Family", "Luxury")
_KINDS = ("city hotels", "guesthouses", "apartments", "lodges", "resorts")
_HOTELS = ("Example House", "The Sample Inn", "Placeholder Lodge", "Hotel Make-Believe")


def load_invented_log(destinations: list[tuple[str, float, float]]) -> None:
    """Import, name, train and precompute a small log for these names, latitudes and longitudes.

    Does nothing if a log was imported before.
    """
    from recommender.demo.invented_log import InventedLog

    if not destinations or BookingImport.objects.exclude(status="importing").exists():
        return
    clusters = {
        f"{_PREFIX}{number}": {
            "name": f"{style} {kind}",
            "hotels": "\n".join(
                f"{hotel} {number + 1}" for hotel in (_HOTELS * 2)[number % 4 :][:2]
            ),
        }
        for number, (kind, style) in enumerate(product(_KINDS, _STYLES))
    }
    describe(HotelCluster, clusters)
    fields = ("name", "latitude", "longitude")
    describe_destinations(
        {
            f"{_PREFIX}{number}": dict(zip(fields, place, strict=True)) | {"is_invented": True}
            for number, place in enumerate(destinations)
        }
    )
    log = InventedLog(_ROWS, len(destinations), len(clusters), booking_share=0.2, prefix=_PREFIX)
    with tempfile.TemporaryDirectory() as folder:
        path = log.write(Path(folder, "bookings.csv"))
        import_bookings(path, name="Invented bookings for the demo", invented=True)
    train_recommender(lambda message: None)
