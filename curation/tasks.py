from celery.signals import worker_init

from curation.pipeline import steps
from curation.pipeline.heartbeat import start_beating
from travelsite.core.work.queues import celery_app

app = celery_app()
worker_init.connect(start_beating)


@app.task(queue="crawl")
def crawl_sites() -> None:
    steps.crawl_due_sites()


@app.task(queue="tag")
def tag_sites() -> None:
    steps.tag_due_sites()


@app.task(queue="sweep")
def sweep() -> None:
    from curation.pipeline.sweep import (
        sweep,  # it loads every app, which the other workers need not
    )

    sweep()
