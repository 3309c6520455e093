"""The long work that only the admin starts. It also leaves the admin's pages rows to show."""

from collections.abc import Iterator
from typing import Any

from django.utils import timezone

from benchmarks.installation import Installation
from benchmarks.measures import Measured
from classifier.training.evaluate import compare_methods
from crawler.models import Site
from curation.models import BulkChange, BulkItem
from curation.pipeline.previews import preview_version
from curation.review.bulk import apply_change, undo_change
from curation.review.clusters import cluster_sites
from curation.review.disputes import find_disputes
from curation.review.labels import republish
from curation.review.queues import without_label
from curation.sites import delete_many_sites
from travelsite.core.work.jobs import start_job

_WORKER = "from travelsite.core.work.jobs import run_waiting_jobs; run_waiting_jobs()"


def time_jobs(product: Installation, user: Any) -> Iterator[tuple[str, Measured]]:
    change = BulkChange.objects.create(
        title="Unlabelled operators", values={"types": ["other"]}, made_at=timezone.now()
    )
    operators = without_label().filter(is_operator=True)
    BulkItem.objects.bulk_create(BulkItem(change=change, site_id=x.pk) for x in operators)
    in_bulk = {"change_id": change.pk, "user_id": user.pk}
    discovered = Site.objects.exclude(found_on="")
    calls: list[tuple[Any, dict[str, Any]]] = [
        (cluster_sites, {"scope": "all", "count": None}),
        (find_disputes, {}),
        (preview_version, {"version_id": None}),
        (compare_methods, {"methods": ["default"], "curves": False}),
        (republish, {}),
        (apply_change, in_bulk),
        (undo_change, in_bulk),
        (delete_many_sites, {"site_ids": list(discovered.values_list("pk", flat=True))}),
    ]
    for function, arguments in calls:
        job = start_job(function.__name__, function, user, **arguments)
        cost = product.run("shell", "--no-imports", "--command", _WORKER)
        job.refresh_from_db()
        if job.status != job.Status.DONE:
            raise SystemExit(f"The job {job} is {job.status}: {job.error}")
        yield f"job {job}", cost
