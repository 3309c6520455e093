"""The Celery app. A message only says that there is work; the work itself is in the database."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "travelsite.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # they would load the whole website in a worker

app = Celery("tourscout")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
