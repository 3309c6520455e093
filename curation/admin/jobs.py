import json

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from unfold.decorators import display

from curation.admin.pages import RecordAdmin, show
from recommender.admin.outcomes import job_links
from travelsite.core.models import Job

# Where the result of a job is shown, by the job's name.
_RESULT_PAGES = {
    "cluster_sites": "clusters",
    "find_disputes": "queues",
    "train_and_retag": "taggers",
    "compare_methods": "taggers",
    "import_uploaded_labels": "classifier_label_changelist",
    "discover": "crawler_site_changelist",
}
_LONGEST_RESULT = 20_000  # characters shown


@admin.register(Job)
class JobAdmin(RecordAdmin):
    list_display = ["title", "state", "started_by", "created_at", "finished_at", "error"]
    list_filter = ["status"]
    list_select_related = ["started_by"]
    search_fields = ["title"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return Job.objects.defer("log", "result", "arguments")

    def has_view_permission(self, request: HttpRequest, obj: Job | None = None) -> bool:
        """Whoever started a job sees how it went."""
        is_own = obj is not None and obj.started_by_id == request.user.pk
        return is_own or bool(super().has_view_permission(request, obj))

    @display(ordering="status", label={"done": "success", "failed": "danger", "running": "info"})
    def state(self, job: Job) -> str:
        return job.status

    def record_page(self, request: HttpRequest, job: Job) -> HttpResponse:
        result = "" if job.result is None else json.dumps(job.result, indent=1, ensure_ascii=False)
        next_page = _RESULT_PAGES.get(job.function)
        is_live = job.status in Job.UNFINISHED
        return show(
            request,
            "job",
            job.title,
            job=job,
            result=result[:_LONGEST_RESULT],
            live=is_live,
            links=list(job_links(request, job)),
            next_page=next_page and reverse(f"admin:{next_page}"),
        )
