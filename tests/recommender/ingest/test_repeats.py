"""A row counts once, however many files bring it."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from recommender.ingest.imports import import_bookings
from recommender.models import Booking, BookingImport
from recommender.serve.jobs import undo_import
from tests.recommender.logs import ignore

pytestmark = pytest.mark.django_db
HEADER = "guest,city,hotel,booked on"


def rows(numbers):
    return [f"g{n},Porto,Ada,2024-05-{1 + n % 28:02} 10:30:15" for n in numbers]


def counts(result):
    return result["imported"], result["repeated"]


def test_the_same_log_saved_otherwise_adds_nothing(write):
    first = import_bookings(write(HEADER, *rows([1, 1, 20])))
    lines = ["hotel;guest;city;booked on;notes", "Ada;g20;Porto;21/5/2024 10:30;"]
    again = import_bookings(write(*lines, *["Ada;g1;Porto;2/5/2024 10:30;cot\r"] * 2))
    assert (again["id"], *counts(again), again["already_imported"]) == (first["id"], 0, 3, True)
    assert Booking.with_unfinished.count() == 3


def test_equal_rows_in_one_file_are_separate_events(write):
    assert counts(import_bookings(write(HEADER, *rows([1, 1])))) == (2, 0)
    assert counts(import_bookings(write(HEADER, *rows([1, 1, 1, 2])))) == (2, 2)


def test_a_booking_with_a_reference_may_change_its_dates(write):
    header = "booking ref,city,hotel,check in"
    import_bookings(write(header, "B1,Porto,Ada,2024-05-01"))
    later = write(header, "B1,Porto,Ada,2024-06-01", "B2,Porto,Ada,2024-05-01")
    assert counts(import_bookings(later)) == (1, 1)


@pytest.mark.parametrize(
    ("numbers", "repeated"),
    [
        (range(20, 50), 10),
        (range(-10, 12), 12),
        (range(5, 8), 3),
        (range(40), 30),
        (range(29, -1, -1), 30),
        (range(0, 30, 2), 0),
    ],
)
def test_rows_without_guest_or_date_repeat_only_as_a_run(write, numbers, repeated):
    """Two months' bookings of the same hotels are not the same bookings."""
    import_bookings(write("city,hotel", *(f"Porto,H{n}" for n in range(30))))
    result = import_bookings(write("city,hotel", *(f"Porto,H{n}" for n in numbers)))
    assert result["repeated"] == repeated


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(st.integers(0, 3), min_size=1, max_size=5), max_size=4), st.randoms())
def test_what_counts_is_what_the_remaining_files_hold(write, files, random):
    Booking.with_unfinished.all().delete()
    BookingImport.objects.all().delete()
    kept = {import_bookings(write(HEADER, *rows(file)))["id"]: file for file in files}
    for key in random.sample(sorted(kept), len(kept)):
        for n in range(4):
            expected = max(file.count(n) for file in kept.values())
            assert Booking.objects.filter(user_id=f"g{n}").count() == expected
        undo_import(ignore, key)
        del kept[key]
        complete = BookingImport.objects.filter(status="complete")
        assert sum(record.imported for record in complete) == Booking.objects.count()
    assert not Booking.with_unfinished.exists()
