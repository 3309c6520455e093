import os
import signal

import pytest

from recommender.ingest.imports import import_bookings
from recommender.models import Booking, BookingImport
from tests.product import eventually
from tests.recommender.logs import SHORT


@pytest.fixture
def long_log(write, monkeypatch):
    monkeypatch.setattr("recommender.ingest.imports._CHUNKS_PER_COMMIT", 1)
    return write(SHORT, *["d,a"] * 500)


def test_rows_count_only_once_all_are_there(db, long_log):
    seen = []

    def look(done, total):
        seen.append((Booking.with_unfinished.count(), Booking.objects.count()))

    import_bookings(long_log, progress=look)
    assert seen == [(200, 0), (400, 0), (500, 0)]
    assert Booking.objects.count() == 500


def test_ctrl_c_leaves_nothing(db, long_log):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_bookings(long_log, progress=interrupt)
    assert not Booking.with_unfinished.exists()
    assert not BookingImport.objects.exists()


def test_of_two_imports_of_one_file_at_once_only_one_counts(db, long_log):
    def overtake(done, total):
        import_bookings(long_log)

    assert import_bookings(long_log, progress=overtake)["imported"] == 0
    assert Booking.with_unfinished.count() == 500


def test_a_killed_import_is_hidden_and_then_cleared(product, write):
    process = product.start("import_bookings", write(SHORT, *["d,a"] * 1_000_000))
    eventually(Booking.with_unfinished.exists)
    os.kill(process.pid, signal.SIGKILL)
    process.communicate()
    assert not Booking.objects.exists()
    BookingImport.objects.update(lease_until=None)  # as after twenty seconds
    import_bookings(write(SHORT, "e,b"))
    assert Booking.with_unfinished.count() == BookingImport.objects.count() == 1
