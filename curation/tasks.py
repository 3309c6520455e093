from curation import pipeline
from travelsite.core.queues import celery_app

app = celery_app()


@app.task(queue="crawl")
def crawl_sites() -> None:
    pipeline.crawl_due_sites()


@app.task(queue="tag")
def tag_sites() -> None:
    pipeline.tag_due_sites()


@app.task(queue="sweep")
def sweep() -> None:
    pipeline.sweep()
