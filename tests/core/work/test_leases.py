from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.utils import timezone

from tests.product import eventually
from travelsite.core.errors import InputError
from travelsite.core.models import Job
from travelsite.core.work import leases
from travelsite.core.work.jobs import run_waiting_jobs, start_job
from travelsite.core.work.leases import MAX_ATTEMPTS, Lease


@pytest.fixture
def rows(live_db):
    Job.objects.bulk_create(Job(title=str(n)) for n in range(60))
    return Job.objects.order_by("pk")


def expire_leases():
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=5))


def test_racing_workers_never_get_the_same_row(rows):
    def work(_):
        lease, taken = Lease(Job), []
        while rows.filter(leases.FREE).exists():
            taken += lease.claim_batch(rows, 3).values_list("pk", flat=True)
        connection.close()
        return taken

    with ThreadPoolExecutor(4) as pool:
        taken = [pk for share in pool.map(work, range(4)) for pk in share]
    assert sorted(taken) == list(rows.values_list("pk", flat=True))


def test_a_worker_that_lost_its_lease_cannot_commit(rows):
    slow, next_one = Lease(Job), Lease(Job)
    [row] = slow.claim_batch(rows, 1)
    assert not next_one.claim(Job, [row.pk])
    expire_leases()
    assert next_one.claim(Job, [row.pk])
    with transaction.atomic():
        assert slow.locked(Job, [row.pk]) == []


def test_a_lease_is_renewed_while_it_lasts_and_given_back_after(rows, monkeypatch):
    monkeypatch.setattr(leases, "RENEW_SECONDS", 0.05)
    with Lease(Job) as lease:
        [row] = lease.claim_batch(rows, 1)
        eventually(lambda: rows.first().lease_until > row.lease_until)
    assert (rows.first().lease_until, rows.first().attempts) == (None, 0)


def test_after_crashes_rows_are_tried_in_smaller_batches(rows):
    sizes = []
    for _ in range(MAX_ATTEMPTS):
        sizes.append(len(Lease(Job).claim_batch(rows, 50)))
        expire_leases()
    assert sizes == [50, 50, 50, 10, 1]


@pytest.fixture(autouse=True)
def own_jobs(monkeypatch):
    jobs = dict.fromkeys(["halve", "write_to_a_full_disk"], __name__)
    monkeypatch.setattr(apps.get_app_config("core"), "jobs", jobs, raising=False)


def halve(log, number):
    log(f"Halving {number}")
    if number % 2:
        raise InputError(f"{number} is odd")
    return number // 2


def test_a_job_keeps_its_log_and_outcome(live_db):
    for number in (4, 4, 3):
        start_job("Halve", halve, number=number)
    run_waiting_jobs()
    assert list(Job.objects.order_by("pk").values_list("status", "log", "result", "error")) == [
        ("done", "Halving 4\n", 2, ""),
        ("failed", "Halving 3\n", None, "3 is odd"),
    ]


def test_a_job_that_keeps_killing_its_worker_is_given_up(live_db):
    start_job("Halve", halve, number=4)
    Job.objects.update(status="running", attempts=MAX_ATTEMPTS)
    run_waiting_jobs()
    assert (Job.objects.get().status, Job.objects.get().log) == ("failed", "")


def test_a_repeated_job_waits_while_another_worker_runs_the_first(live_db):
    first = start_job("Halve", halve, number=4)
    Lease(Job).claim(Job, [first.pk]).update(status="running")
    for number in (4, 6):
        start_job("Halve", halve, number=number)
    run_waiting_jobs()
    assert [job.status for job in Job.objects.order_by("pk")] == ["running", "waiting", "done"]


def write_to_a_full_disk(log):
    Path("/dev/full").write_text("No room")


def test_a_full_disk_does_not_count_against_a_job(live_db):
    start_job("Write", write_to_a_full_disk)
    for _ in range(MAX_ATTEMPTS + 1):
        with pytest.raises(OSError, match="No space"):
            run_waiting_jobs()
        expire_leases()
    assert (Job.objects.get().status, Job.objects.get().attempts) == ("running", 0)


def test_a_killed_workers_rows_are_free_at_once_and_a_living_ones_are_not(live_db, settings):
    settings.CRAWL_DELAY = 0
    dead, living = (Job.objects.create(title=name) for name in ("dead", "living"))
    with Lease(Job) as lease:
        lease.claim(Job, [living.pk])
        killed = Lease(Job)
        killed.claim(Job, [dead.pk])
        (settings.HOME / "leases" / killed.holder).touch()  # as it left it, without the lock
        leases.free_dead_leases()
        free = Job.objects.filter(leases.FREE).values_list("title", "attempts")
        assert eventually(lambda: list(free.all()), 5) == [("dead", 1)]
