"""What release 0.1.0 stored."""

import numpy as np
import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from recommender.models import Booking, Destination
from recommender.serve.schedule import retrain_if_due
from recommender.serve.trips import TYPICAL_TRIPS
from recommender.suggestions import suggest
from travelsite.core.models import StoredModel
from travelsite.core.work.jobs import run_waiting_jobs

PICKS = [
    ["1", "srch_destination_id", 60],
    ["2", "srch_destination_id", 5],
    ["Hotel Avenida", "anywhere", 60],
    ["4", "", 0],
]


@pytest.fixture
def upgrade(live_db):
    def upgrade(files=1, **cells):
        version = StoredModel.objects.create(
            kind="recommender", is_active=True, parameters={"invented": False}
        )
        executor, then = MigrationExecutor(connection), [("recommender", "0003_refold_names")]
        try:
            executor.migrate(then)
            old = executor.loader.project_state(then).apps.get_app_config("recommender").get_model
            for number in range(files):
                record = old("BookingImport").objects.create(
                    content_hash=number, status="complete", imported=65
                )
                old("Booking").objects.bulk_create(
                    old("Booking")(
                        pk=(record.pk << 32) + n,
                        source=record,
                        srch_destination_id="Porto",
                        hotel_cluster="12"[n >= 60],
                        **{"user_id": n} | cells,
                    )
                    for n in range(65)
                )
            old("Suggestion").objects.create(
                version_id=version.pk,
                destination="Porto",
                travellers=65,
                picks=PICKS,
                rankings=[[3, 2, 0, 1]] * len(TYPICAL_TRIPS),
            )
            old("Destination").objects.create(key="7", features=np.ones(2, "f4").tobytes())
        finally:
            call_command("migrate", verbosity=0)
        return [(stay.cluster, stay.reason.rsplit(" ", 3)[0]) for stay in suggest("Porto").stays]

    return upgrade


def test_only_what_passes_the_floor_stays_public(upgrade):
    assert upgrade(files=2) == [
        ("1", "Booked by at least 60 travellers"),
        ("2", "Booked by at least 5 travellers"),
    ]
    assert Destination.objects.get().feature_names == "d1 d2"
    assert retrain_if_due()
    run_waiting_jobs()
    assert Booking.objects.count() == 65  # the second file repeated the first


def test_rows_without_a_guest_are_no_travellers(upgrade):
    assert upgrade(user_id="") == [("1", "At least 50 bookings")]


def test_clicks_are_no_bookings(upgrade):
    assert upgrade(is_booking=False)[0] == ("1", "Viewed by at least 60 travellers")
