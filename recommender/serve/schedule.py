"""Retrain when the bookings have changed."""

from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from recommender.ingest.imports import fingerprint, usable_imports
from recommender.methods import DEFAULT_METHOD
from recommender.serve.jobs import train_recommender
from recommender.serve.versions import served_version
from travelsite.core.models import Job
from travelsite.core.work.jobs import runs_of, start_job

RETRAIN_INTERVAL = timedelta(hours=24)


def start_training(user: Any = None) -> Job:
    return start_job("Train the recommender", train_recommender, user, method=DEFAULT_METHOD)


def retrain_if_due(interval: timedelta = RETRAIN_INTERVAL) -> Job | None:
    """Start a job if the bookings changed and nothing was trained or tried within the interval.

    Three small queries at most, so it may be called every few seconds.
    """
    imports = usable_imports()
    if not imports:
        return None
    since, served = timezone.now() - interval, served_version()
    if served and served.data_hash == fingerprint(imports):
        return None
    # Real bookings do not wait behind the demo's, nor behind a model that counts rows twice.
    is_urgent = not all(record.is_compared for record in imports)
    if served and served.created_at > since and not (served.parameters["invented"] or is_urgent):
        return None
    # An attempt that failed on these bookings would fail again at once.
    failed = Q(status=Job.Status.FAILED, created_at__gt=max(since, imports[-1].created_at))
    attempts = runs_of(train_recommender).filter(
        Q(status__in=Job.UNFINISHED) | failed, arguments__method=DEFAULT_METHOD
    )
    return None if attempts.exists() else start_training()
