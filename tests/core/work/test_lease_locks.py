from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from travelsite.core.models import Job
from travelsite.core.work.leases import Lease


def test_a_claim_does_not_wait_for_a_locked_row(live_db):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has one writer at a time")
    locked, free = (Job.objects.create(title=title) for title in "ab")

    def claim():
        try:
            return list(Lease(Job).claim(Job, [locked.pk, free.pk]))
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        Job.objects.select_for_update().get(pk=locked.pk)
        assert pool.submit(claim).result(timeout=20) == [free]
