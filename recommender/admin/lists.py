from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from unfold.admin import ModelAdmin
from unfold.decorators import action

from recommender.admin.forms import (
    BookingsForm,
    ClustersForm,
    DestinationsForm,
    EvaluationForm,
    UploadForm,
)
from recommender.evaluation.charts import all_charts
from recommender.evaluation.report import comparison_table, evaluate_recommender, table_note
from recommender.ingest.uploads import start_import
from recommender.models import BookingImport, Destination, Evaluation, HotelCluster, RejectedRow
from recommender.serve.jobs import undo_import
from recommender.serve.schedule import start_training
from travelsite.core.models import Job
from travelsite.core.work.jobs import start_job


class JobStarter(ModelAdmin):
    def job_page(
        self,
        request: HttpRequest,
        title: str,
        text: str,
        start: Callable[..., Job],
        form_class: type[forms.Form] = forms.Form,
    ) -> HttpResponse:
        """A form whose values are handed to `start`. Only a POST starts anything."""
        form = form_class(request.POST, request.FILES) if request.method == "POST" else form_class()
        if not form.is_valid():
            return self.page(request, "job_form", title=title, text=text, form=form)
        job = start(**form.cleaned_data)
        messages.success(request, f"Started: {job.title}.")
        if request.user.has_perm("core.view_job"):
            return redirect("admin:core_job_change", job.pk)
        return redirect("admin:index")

    def upload_page(self, request: HttpRequest, form: type[UploadForm], text: str) -> HttpResponse:
        def start(**values: Any) -> Job:
            return start_import(form.kind, user=request.user, **values)

        text += f" Columns: {', '.join(form.known_columns)}."
        return self.job_page(request, f"Import {form.kind}", text, start, form)

    def page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        context |= self.admin_site.each_context(request) | {"opts": self.opts}
        return TemplateResponse(request, f"recommender/{template}.html", context)


class ReadOnly(ModelAdmin):
    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(BookingImport)
class BookingImportAdmin(JobStarter, ReadOnly):
    list_display = fields = ("name", "status", "rows", "rejects", "is_invented", "created_at")
    ordering = ["-pk"]
    actions_list = ["train"]
    actions_detail = ["undo"]

    @admin.display(ordering="imported")
    def rows(self, record: BookingImport) -> str:
        return f"{record.imported:,}"

    @admin.display(description="rejected", ordering="rejected")
    def rejects(self, record: BookingImport) -> str:
        if not record.rejected:
            return "0"
        url = reverse("admin:recommender_rejectedrow_changelist", query={"source": record.pk})
        link = '<a class="text-primary-600 underline" href="{}">{}</a>'
        return format_html(link, url, f"{record.rejected:,}")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # undoing takes its place, and also removes the bookings

    # Methods, because the theme looks up a permission's name in the database before it is migrated.
    def has_undo_permission(self, request: HttpRequest, object_id: str = "") -> bool:
        return request.user.has_perm("recommender.delete_bookingimport")

    def has_train_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("recommender.train_recommender")

    def add_view(self, request: HttpRequest, *args: Any, **options: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        text = "Only hotel_cluster and a destination or market are required."
        return self.upload_page(request, BookingsForm, text)

    @action(description="Train now", permissions=["train"])
    def train(self, request: HttpRequest) -> HttpResponse:
        text = "The present suggestions are served until the new ones are ready."
        return self.job_page(request, "Train", text, lambda: start_training(request.user))

    @action(description="Undo import", permissions=["undo"])
    def undo(self, request: HttpRequest, object_id: str) -> HttpResponse:
        key = int(object_id) if object_id.isdecimal() else 0
        record = get_object_or_404(BookingImport, pk=key)
        text = f"Remove the {record.imported:,} rows of {record}, and retrain without them."

        def start() -> Job:
            return start_job(f"Undo import {key}", undo_import, request.user, import_id=key)

        return self.job_page(request, "Undo import", text, start)


@admin.register(RejectedRow)
class RejectedRowAdmin(ReadOnly):
    list_display = ["source", "line", "cause"]
    list_display_links = None
    list_filter = ["source"]
    list_select_related = ["source"]
    ordering = ["-source", "line"]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("recommender.view_bookingimport")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class DescriptionAdmin(JobStarter):
    upload_form: type[UploadForm]
    actions_list = ["upload"]
    search_fields = ["=key", "name"]
    ordering = ["name", "key"]

    @action(description="Import a file", permissions=["add", "change"])
    def upload(self, request: HttpRequest) -> HttpResponse:
        text = "Rows are matched by id, and an empty cell changes nothing."
        return self.upload_page(request, self.upload_form, text)


@admin.register(Destination)
class DestinationAdmin(DescriptionAdmin):
    upload_form = DestinationsForm
    list_display = ["key", "name", "latitude", "longitude", "is_invented"]


@admin.register(HotelCluster)
class HotelClusterAdmin(DescriptionAdmin):
    upload_form = ClustersForm
    list_display = ["key", "name"]


@admin.register(Evaluation)
class EvaluationAdmin(JobStarter, ReadOnly):
    list_display = ["__str__", "best", "split", "tested_bookings", "is_invented", "created_at"]
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Evaluation]:
        return Evaluation.objects.defer("figures")

    @admin.display(description="best MAP@5")
    def best(self, evaluation: Evaluation) -> str:
        result = max(evaluation.results, key=lambda result: result["map5"])
        return f"{result['map5'][0]:.3f} ({result['method']})"

    def add_view(self, request: HttpRequest, *args: Any, **options: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        title = "Compare recommending methods"
        text = "Each is trained on four fifths of the bookings and tested on the rest."

        def start(**values: Any) -> Job:
            return start_job(title, evaluate_recommender, request.user, **values)

        return self.job_page(request, title, text, start, EvaluationForm)

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **options: Any
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        evaluation = get_object_or_404(Evaluation, pk=object_id if object_id.isdecimal() else 0)
        headers, *rows = comparison_table(evaluation)
        return self.page(
            request,
            "evaluation",
            title=str(evaluation),
            original=evaluation,
            table={"headers": headers, "rows": rows},
            note=table_note(evaluation),
            charts=all_charts(evaluation.results, evaluation.figures),
        )
