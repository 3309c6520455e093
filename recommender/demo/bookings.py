"""The demo's booking log. Every booking and hotel in it is invented, and is marked so."""

import tempfile
from pathlib import Path

from recommender.ingest.imports import import_bookings
from recommender.models import BookingImport
from recommender.serve.jobs import train_recommender

_ROWS_A_TOWN = 200


def load_invented_log(destinations: list[tuple[str, float, float]]) -> None:
    """Import, train and precompute a small log for these names, latitudes and longitudes.

    Does nothing if a log was imported before.
    """
    from recommender.demo.invented_agency import InventedAgency

    if not destinations or BookingImport.objects.exclude(status="importing").exists():
        return
    towns = list({town[0]: town for town in destinations}.values())
    agency = InventedAgency(_ROWS_A_TOWN * len(towns), towns, skew=0.3)
    with tempfile.TemporaryDirectory() as folder:
        path = agency.write(Path(folder, "bookings.csv"))
        import_bookings(path, name="Invented bookings for the demo", invented=True)
    train_recommender(lambda message: None)
