"""Each worker notes now and then that it is alive, also in the middle of a long task."""

import logging
import threading
import time
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from curation.models import Worker

logger = logging.getLogger(__name__)

_FIRST_SECONDS = 3  # a worker of a short command ends before its first beat
_BEAT_SECONDS = 10
_SILENCE = timedelta(seconds=3 * _BEAT_SECONDS)


def start_beating(sender: Any, **details: Any) -> None:
    """For Celery's worker_init signal."""
    threading.Thread(target=_keep_beating, args=(sender,), daemon=True).start()


def beat(name: str, queues: list[str]) -> None:
    if not Worker.objects.filter(name=name).update(seen_at=Now()):
        Worker.objects.filter(seen_at__lt=Now() - _SILENCE).delete()
        Worker.objects.create(name=name, queues=queues, seen_at=Now())


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=Now() - _SILENCE)


def _keep_beating(worker: Any) -> None:
    time.sleep(_FIRST_SECONDS)
    while True:
        try:
            beat(worker.hostname, sorted(worker.app.amqp.queues.consume_from))
        except DatabaseError as error:
            logger.warning("The worker could not note that it is alive: %s", error)
        finally:
            connection.close()
        time.sleep(_BEAT_SECONDS)
