"""The tagger's versions and the paper's methods: compare, preview, activate and roll back.

The taggers are imported inside the views, so that the website starts without them.
"""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from curation.admin.pages import page, show, watch_job
from curation.audits.samples import active_version_id
from curation.pipeline.previews import preview_version
from travelsite.core.errors import InputError
from travelsite.core.models import Job, StoredModel
from travelsite.core.work.jobs import runs_of

VIEW, TRAIN = "core.view_storedmodel", "core.add_storedmodel"
BUILT_IN = 0  # stands for "no version" in addresses
_LISTED = 15


@page("models/", VIEW)
def taggers(request: HttpRequest) -> HttpResponse:
    from classifier.methods.registry import METHODS
    from classifier.taggers import versions
    from classifier.training import TITLES, compare_methods
    from curation.admin import plots
    from curation.pipeline.tagger_versions import earlier_version

    active = versions().filter(is_active=True).first()
    listed = list(versions().reverse()[:_LISTED])
    listed += [active] if active and active not in listed else []
    compared = runs_of(compare_methods).filter(status=Job.Status.DONE).last()
    report: Any = compared.result if compared else {"methods": [], "curves": None}
    return show(
        request,
        "taggers",
        "Models",
        active=active,
        earlier=active and (earlier_version() or BUILT_IN),
        titles=TITLES.values(),
        versions=[(version, plots.accuracies(version.scores)) for version in listed],
        method_names=list(METHODS),
        compared=compared,
        methods=[
            (x["method"], plots.accuracies(x), plots.confusions(x)) for x in report["methods"]
        ],
        charts=plots.learning_curves(report["methods"])
        + plots.paper_curves(report["curves"] or {}),
    )


@page("models/<int:number>/", VIEW)
def tagger(request: HttpRequest, number: int) -> HttpResponse:
    from classifier.training import TITLES
    from curation.admin import plots

    version = _version(number)
    scores: Any = version.scores if version else {"fields": {}, "rival": {}}
    rival = scores["rival"]
    version_id = version.pk if version else None
    return show(
        request,
        "tagger",
        f"Version {number}" if version else "Built-in knowledge",
        number=number,
        version=version,
        is_active=active_version_id() == version_id,
        rows=[
            (title, own, rival["fields"].get(field), rival["changes"].get(field))
            for field, title in TITLES.items()
            if (own := scores["fields"].get(field))
        ],
        confusions=plots.confusions(scores),
        charts=plots.learning_curves([scores] if version else []),
        preview=runs_of(preview_version).filter(arguments={"version_id": version_id}).last(),
    )


@page("models/<int:number>/preview/", TRAIN, post_only=True)
def preview_tagger(request: HttpRequest, number: int) -> HttpResponse:
    version = _version(number)
    title = f"Preview {f'version {number}' if version else 'the built-in knowledge'}"
    watch_job(request, title, preview_version, version_id=version and version.pk)
    return redirect("admin:tagger", number)


@page("models/<int:number>/activate/", "core.change_storedmodel", post_only=True)
def activate_tagger(request: HttpRequest, number: int) -> HttpResponse:
    from curation.pipeline.tagger_versions import activate_version

    version = _version(number)
    activate_version(version.pk if version else None)
    name = f"Version {number}" if version else "The built-in knowledge"
    messages.success(request, f"{name} is active. The sites are tagged again in the background.")
    return redirect("admin:taggers")


@page("models/train/", TRAIN, post_only=True)
def train_tagger(request: HttpRequest) -> HttpResponse:
    from classifier.methods.registry import METHODS
    from curation.pipeline.tagger_versions import JOB_TITLE, train_and_retag

    method = request.POST.get("method", "default")
    if method not in METHODS:
        raise Http404
    return watch_job(request, JOB_TITLE, train_and_retag, method=method)


@page("models/compare/", TRAIN, post_only=True)
def compare_taggers(request: HttpRequest) -> HttpResponse:
    from classifier.training import compare_methods

    return watch_job(request, "Compare the tagging methods", compare_methods)


def _version(number: int) -> StoredModel | None:
    from classifier.taggers import find_version

    try:
        return None if number == BUILT_IN else find_version(number)
    except InputError as error:
        raise Http404 from error
