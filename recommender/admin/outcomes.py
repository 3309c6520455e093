"""Where the result of one of the recommender's jobs can be seen."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from travelsite.core.models import Job

_FORMS = {
    "bookings": "bookingimport_add",
    "destinations": "destination_upload",
    "clusters": "hotelcluster_upload",
}
_LISTS = {"destinations": "destination", "clusters": "hotelcluster"}


class JobLink(NamedTuple):
    text: str
    url: str


def job_links(request: HttpRequest, job: Job) -> Iterator[JobLink]:
    """Only those that the user may follow. None for another app's job."""

    def may(permission: str) -> bool:
        return request.user.has_perm(f"recommender.{permission}")

    is_own, is_done = job.started_by_id == request.user.pk, job.status == Job.Status.DONE
    if job.function == "import_upload" and job.status == Job.Status.FAILED and is_own:
        yield JobLink("Upload another file", _admin(_FORMS[job.arguments["kind"]]))
    if not is_done or not (result := job.result):
        return
    if job.function == "train_recommender" and result["served"]:
        yield JobLink("See the suggestions", reverse("catalog:stay"))
    elif job.function == "evaluate_recommender" and (is_own or may("view_evaluation")):
        yield JobLink("See the comparison", _admin("evaluation_change", result))
    elif job.function == "undo_import" and may("view_bookingimport"):
        yield JobLink("See the booking logs", _admin("bookingimport_changelist"))
    elif job.function == "import_upload" and (model := _LISTS.get(job.arguments["kind"])):
        if may(f"view_{model}") or may(f"change_{model}"):
            yield JobLink(f"See the {job.arguments['kind']}", _admin(f"{model}_changelist"))
    elif job.function == "import_upload":
        key, rejected = result["id"], result["rejected"]
        if result["imported"] and may("train_recommender"):
            yield JobLink("Train now", _admin("bookingimport_train"))
        if rejected and (is_own or may("view_bookingimport")):
            rows = f"{_admin('rejectedrow_changelist')}?source={key}"
            yield JobLink(f"See the rejected rows ({rejected:,})", rows)
        if may("view_bookingimport"):
            yield JobLink("See the import", _admin("bookingimport_change", key))


def own_results(request: HttpRequest, function: str) -> list[Any]:
    """Of the finished jobs that the user started, which need no further permission to be seen."""
    jobs: QuerySet[Job] = Job.objects.filter(function=function, started_by=request.user.pk)
    return list(jobs.filter(status=Job.Status.DONE).values_list("result", flat=True))


def _admin(name: str, *arguments: object) -> str:
    return reverse(f"admin:recommender_{name}", args=arguments)
