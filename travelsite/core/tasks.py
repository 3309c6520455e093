from travelsite.core.work.jobs import run_waiting_jobs
from travelsite.core.work.queues import celery_app

celery_app().task(run_waiting_jobs, name=f"{__name__}.run_jobs", queue="jobs")
