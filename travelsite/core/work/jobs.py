"""Run a function as a Celery job with a record of its own.

A job function takes a `log` callable and JSON arguments, and returns JSON. After a crash it is
run again from the start, so it must be safe to repeat. It raises InputError for bad input.

Jobs are stored by name, so that their functions can move. Each app lists its own in its AppConfig,
as `jobs = {name: module}`; the function has the job's name.
"""

import logging
from collections.abc import Callable
from typing import Any

from django.apps import apps
from django.db import DatabaseError
from django.db.models import Exists, F, OuterRef, QuerySet, TextField, Value
from django.db.models.functions import Concat, Now
from django.utils.module_loading import import_string

from travelsite.core.errors import InputError
from travelsite.core.models import Job
from travelsite.core.work.leases import FREE, MAX_ATTEMPTS, RELEASED, Lease, is_disk_full
from travelsite.core.work.queues import announce

logger = logging.getLogger(__name__)

Log = Callable[[str], None]


def start_job(
    title: str, function: Callable[..., Any], user: Any = None, /, **arguments: Any
) -> Job:
    """Queue `function(log, **arguments)`, unless the same call is already waiting."""
    if _modules().get(name := function.__name__) != function.__module__:
        raise LookupError(f"{function.__module__}.{name} is not among its app's jobs")
    call = {"function": name, "arguments": arguments}
    job = Job.objects.filter(status=Job.Status.WAITING, **call).first()
    job = job or Job.objects.create(title=title, started_by=user, **call)
    announce("jobs")
    return job


def runs_of(function: Callable[..., Any]) -> QuerySet[Job]:
    """Oldest first."""
    return Job.objects.filter(function=function.__name__).order_by("pk")


def announce_waiting_jobs() -> None:
    if Job.objects.filter(FREE, status__in=Job.UNFINISHED).exists():
        announce("jobs")


def run_waiting_jobs() -> None:
    unfinished = Job.objects.filter(status__in=Job.UNFINISHED)
    # A repeated call waits for the earlier one: side by side, both would store the same model.
    same_call = {name: OuterRef(name) for name in ("function", "arguments")}
    earlier = unfinished.filter(pk__lt=OuterRef("pk"), **same_call)
    queue = unfinished.exclude(Exists(earlier)).order_by("pk")
    with Lease(Job) as lease:
        while job := lease.claim_batch(queue, 1).first():
            _run(job, lease)


def is_retried(error: Exception) -> bool:
    """Whether a job that raised it runs again: when the database is back, or there is room."""
    return isinstance(error, DatabaseError) or is_disk_full(error)


def _modules() -> dict[str, str]:
    return {k: v for app in apps.get_app_configs() for k, v in getattr(app, "jobs", {}).items()}


def _run(job: Job, lease: Lease) -> None:
    mine = lease.held(Job).filter(pk=job.pk)

    def log(message: str) -> None:
        line = message.replace("\0", "") + "\n"
        mine.update(log=Concat(F("log"), Value(line), output_field=TextField()))

    if not mine.filter(status__in=Job.UNFINISHED).update(status=Job.Status.RUNNING):
        mine.update(**RELEASED)  # another worker finished it between the look and the claim
        return
    outcome: dict[str, Any] = {"status": Job.Status.FAILED}
    try:
        if job.attempts > MAX_ATTEMPTS:
            raise InputError(f"The worker stopped {MAX_ATTEMPTS} times while running this job.")
        result = import_string(f"{_modules()[job.function]}.{job.function}")(log, **job.arguments)
        outcome = {"status": Job.Status.DONE, "result": result}
    except InputError as error:
        outcome["error"] = str(error)
    except Exception as error:
        if is_retried(error):
            raise
        logger.exception("Job %s (%s) failed", job.pk, job.title)
        outcome["error"] = f"Unexpected error: {error!r}"
    mine.update(finished_at=Now(), **outcome, **RELEASED)
