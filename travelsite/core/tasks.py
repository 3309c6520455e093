from travelsite.core.jobs import run_waiting_jobs
from travelsite.core.queues import celery_app

celery_app().task(run_waiting_jobs, name=f"{__name__}.run_jobs", queue="jobs")
