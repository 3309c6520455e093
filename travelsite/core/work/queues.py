"""The Celery queues, and how work on them is announced."""

import logging
from typing import Any

from django.db import transaction

logger = logging.getLogger(__name__)

# Each queue has workers of its own, so that a long training run never starves crawling.
TASK_BY_QUEUE = {
    "crawl": "curation.tasks.crawl_sites",
    "tag": "curation.tasks.tag_sites",
    "jobs": "travelsite.core.tasks.run_jobs",
    "sweep": "curation.tasks.sweep",
}
_HINT_SECONDS = 60  # by then the sweep has sent a newer one


def announce(queue: str) -> None:
    """Tell a worker, once the transaction commits, that there is work on the queue."""
    transaction.on_commit(lambda: _send(queue))


def celery_app() -> Any:
    """Imported on first use: most commands and pages never need Celery."""
    from travelsite.celery import app

    return app


def _send(queue: str) -> None:
    from kombu.exceptions import OperationalError

    try:
        celery_app().send_task(TASK_BY_QUEUE[queue], queue=queue, expires=_HINT_SECONDS)
    except (OperationalError, OSError) as error:
        logger.warning("The broker did not take a message; the work waits for it: %s", error)
