"""What the admin's own pages share. None can be registered without naming a permission."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.functional import SimpleLazyObject
from django.views.decorators.http import require_http_methods
from unfold.admin import ModelAdmin

from classifier.tour_types import TourTypes
from travelsite.core.work.jobs import start_job

View = Callable[..., HttpResponseBase]

LABEL = "classifier.change_label"
URLS: list[URLPattern] = []
PERMISSIONS: dict[str, str] = {}  # by the name of the page


def page(route: str, permission: str, post_only: bool = False) -> Callable[[View], View]:
    """Serve the view at /admin/ROUTE, under the URL name admin:FUNCTION_NAME."""

    def register(view: View) -> View:
        methods = ["POST"] if post_only else ["GET", "HEAD", "POST"]
        guarded = permission_required(permission, raise_exception=True)(
            require_http_methods(methods)(view)
        )
        URLS.append(path(route, admin.site.admin_view(guarded), name=view.__name__))
        PERMISSIONS[view.__name__] = permission
        return view

    return register


def show(request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
    request.current_app = admin.site.name
    context = admin.site.each_context(request) | {"title": title} | context
    context["tour_types"] = SimpleLazyObject(TourTypes)
    return TemplateResponse(request, f"curation/{template}.html", context)


def statement(said: object, types: TourTypes) -> str:
    """A label's values as one line of HTML."""
    return render_to_string("curation/parts/statement.html", {"said": said, "tour_types": types})


def bound(request: HttpRequest) -> tuple[Any, Any]:
    """A form's arguments: what was posted, if anything was."""
    return (request.POST, request.FILES) if request.method == "POST" else (None, None)


def watch_job(
    request: HttpRequest, title: str, function: Callable[..., Any], /, **arguments: Any
) -> HttpResponse:
    """Start a job and go to its log."""
    job = start_job(title[:200], function, request.user, **arguments)
    return redirect("admin:core_job_change", job.pk)


@contextmanager
def as_file(content: "UploadedFile[Any] | str") -> Iterator[Path]:
    """An upload or pasted text under a name of our own, so that neither can name a file."""
    with TemporaryDirectory(prefix="tourscout-") as folder:
        file = Path(folder) / "given"
        with file.open("wb") as stream:
            stream.writelines([content.encode()] if isinstance(content, str) else content.chunks())
        yield file


class RecordAdmin(ModelAdmin):
    """A list of records that the product makes: they are not added or edited field by field."""

    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 30

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_label_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(LABEL)

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist, types = super().get_changelist_instance(request), SimpleLazyObject(TourTypes)
        for record in changelist.result_list:
            record.tour_types = types  # for the columns, which are not given the request
        return changelist

    def change_view(self, request: HttpRequest, object_id: str, **options: Any) -> HttpResponse:
        record = self.get_object(request, object_id)
        if not self.has_view_permission(request, record):
            raise PermissionDenied
        if record is None:
            raise Http404
        return self.record_page(request, record)

    def record_page(self, request: HttpRequest, record: Any, /) -> HttpResponse:
        """One record's page. Unless overridden, its fields."""
        response: HttpResponse = super().change_view(request, str(record.pk))
        return response
