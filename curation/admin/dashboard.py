from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from catalog.models import SuggestedSite
from crawler.outage import current_outage
from curation.admin import dashboard_figures
from curation.admin.pages import LABEL, page, show
from curation.admin.sites import queue_again
from curation.audits import samples
from curation.review.copies import undecided_copies
from curation.review.queues import QUEUES
from curation.tours.lines import doubtful_tours, orphaned_tours
from travelsite.core.models import Job

admin.site.index_template = "curation/dashboard.html"
admin.site.index_title = "Dashboard"

_REASONS_SHOWN = 10
_COUNTED_UP_TO = 1000  # beyond it, the exact length of a queue is of no use and slow to find


def add_figures(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    """The theme calls this for the admin's first page, which every staff user may open."""
    if not request.user.has_perm("crawler.view_site"):
        return context
    coverage, audit = (
        dashboard_figures.coverage(),
        samples.finished_audits().filter(scope="published").last(),
    )
    failures = dashboard_figures.failures()
    return context | {
        "outage": current_outage(),
        "funnel": dashboard_figures.funnel(),
        "progress": dashboard_figures.progress(),
        "failures": failures[:_REASONS_SHOWN],
        "other_reasons": len(failures[_REASONS_SHOWN:]),
        "other_failures": sum(group["sites"] for group in failures[_REASONS_SHOWN:]),
        "workers": dashboard_figures.workers(),
        "coverage": coverage,
        "longest_bar": max([1, *(max(x["labels"], x["predicted"]) for x in coverage)]),
        "jobs": Job.objects.defer("log", "result", "arguments").order_by("-pk")[:5],
        "audit": audit,
        "accuracy": audit and samples.accuracy(audit),
    }


@page("queues/", LABEL)
def queues(request: HttpRequest) -> HttpResponse:
    suggested = SuggestedSite.objects.filter(status=SuggestedSite.Status.WAITING)
    tiles = [(x.title, x.about, reverse("admin:review", args=[x.name]), x.rows()) for x in QUEUES]
    tiles += [
        ("Suggested", "Sites that visitors have sent in.", reverse("admin:suggested"), suggested),
        (
            "Duplicates",
            "Sites left out because they seem to copy another.",
            reverse("admin:duplicates"),
            undecided_copies(),
        ),
    ]
    if request.user.has_perm("catalog.view_tour"):
        doubtful = "Published or held back, those that the model is least sure of."
        orphaned = "Corrections and verdicts whose tour is no longer found."
        tiles += [
            ("Doubtful tours", doubtful, reverse("admin:doubtful_tours"), doubtful_tours()),
            ("Orphaned decisions", orphaned, reverse("admin:orphaned_tours"), orphaned_tours()),
        ]
    counts = [(*tile, rows.order_by()[: _COUNTED_UP_TO + 1].count()) for *tile, rows in tiles]
    return show(request, "queues", "Queues", tiles=counts, most=_COUNTED_UP_TO)


@page("failures/", "crawler.view_site")
def failures(request: HttpRequest) -> HttpResponse:
    title = "Sites that could not be read"
    return show(request, "failures", title, failures=dashboard_figures.failures())


@page("retry/", "crawler.add_site", post_only=True)
def retry(request: HttpRequest) -> HttpResponse:
    sites = dashboard_figures.failed_sites()
    if "reason" in request.POST:
        sites = sites.filter(reason=request.POST["reason"].replace("\0", ""))
    return queue_again(request, sites) or redirect("admin:index")
