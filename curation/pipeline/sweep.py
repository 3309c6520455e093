"""What the scheduler asks for every few seconds: start whatever the database says is due."""

import logging

from catalog.publishing import prune_change_log
from catalog.thumbnails.store import fetch_missing_if_due
from crawler.sites import queue_recrawls
from curation.pipeline.staleness import queue_some_stale_sites
from curation.pipeline.steps import announce_unclaimed_work
from curation.pipeline.tagger_versions import train_if_due
from curation.review.disputes import find_disputes_if_due
from recommender.serve.schedule import retrain_if_due

logger = logging.getLogger(__name__)

_STEPS = (
    announce_unclaimed_work,
    queue_recrawls,
    queue_some_stale_sites,
    train_if_due,
    find_disputes_if_due,
    retrain_if_due,
    fetch_missing_if_due,
    prune_change_log,
)


def sweep() -> None:
    for step in _STEPS:
        try:
            step()
        except Exception:  # one broken step must not stop the others
            logger.exception("The sweep's step %s failed", step.__name__)
