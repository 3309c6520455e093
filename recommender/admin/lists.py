from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import format_html
from unfold.admin import ModelAdmin
from unfold.decorators import action

from recommender.admin.forms import EvaluationForm
from recommender.admin.outcomes import own_results
from recommender.admin.pages import JobStarter
from recommender.evaluation.charts import all_charts
from recommender.evaluation.report import comparison_table, evaluate_recommender, table_note
from recommender.models import BookingImport, Destination, Evaluation, HotelCluster, RejectedRow
from recommender.serve.jobs import undo_import
from recommender.serve.schedule import start_training
from travelsite.core.models import Job
from travelsite.core.work.jobs import start_job

_VIEW_LOGS = "recommender.view_bookingimport"


class ReadOnly(ModelAdmin):
    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(BookingImport)
class BookingImportAdmin(JobStarter, ReadOnly):
    list_display = fields = (
        "name",
        "status",
        "rows",
        "repeats",
        "rejects",
        "created_at",
    )
    ordering = ["-pk"]
    actions_list = ["train"]
    actions_detail = ["undo"]

    @admin.display(ordering="imported")
    def rows(self, record: BookingImport) -> str:
        return f"{record.imported:,}"

    @admin.display(description="imported before", ordering="repeated")
    def repeats(self, record: BookingImport) -> str:
        return f"{record.repeated:,}"

    @admin.display(description="rejected", ordering="rejected")
    def rejects(self, record: BookingImport) -> str:
        if not record.rejected or record.status == BookingImport.Status.UNDONE:
            return f"{record.rejected:,}"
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
        text = (
            "Upload an export with one booking a row. It needs the hotel and its town; the guest, "
            "dates, party, stars and price make the suggestions better. "
            "On the next page you can check how its columns are read."
        )
        return self.upload_page(request, "bookings", text)

    def get_actions_detail(self, request: HttpRequest, object_id: str) -> list[Any]:
        record = self.get_object(request, object_id)
        return (
            super().get_actions_detail(request, object_id) if record and record.is_undoable else []
        )

    @action(description="Train now", permissions=["train"])
    def train(self, request: HttpRequest) -> HttpResponse:
        text = "The present suggestions are served until the new ones are ready."
        return self.job_page(request, "Train", text, lambda: start_training(request.user))

    @action(description="Undo import", permissions=["undo"])
    def undo(self, request: HttpRequest, object_id: str) -> HttpResponse:
        key = int(object_id) if object_id.isdecimal() else 0
        record = get_object_or_404(BookingImport, pk=key)
        if not record.is_undoable:
            messages.warning(request, f"{record} is {record.status}, so there is nothing to undo.")
            return redirect("admin:index")
        text = f"Remove the {record.rows:,} rows of {record}, and retrain without them."

        def start() -> Job:
            return start_job(
                f"Undo the import of {record}"[:200], undo_import, request.user, import_id=key
            )

        return self.job_page(request, "Undo import", text, start)


@admin.register(RejectedRow)
class RejectedRowAdmin(ReadOnly):
    list_display = ["source", "line", "cause"]
    list_display_links = None
    list_filter = [("source", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["source"]
    ordering = ["-source", "line"]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(_VIEW_LOGS) or self.get_queryset(request).exists()

    def get_queryset(self, request: HttpRequest) -> QuerySet[RejectedRow]:
        if request.user.has_perm(_VIEW_LOGS):
            return RejectedRow.objects.all()
        own = [x["id"] for x in own_results(request, "import_upload") if x.get("rejected")]
        return RejectedRow.objects.filter(source__in=own)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(_VIEW_LOGS)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class DescriptionAdmin(JobStarter):
    kind: str
    upload_help: str
    actions_list = ["upload"]
    search_fields = ["=key", "name"]
    ordering = ["name", "key"]

    @action(description="Import a file", permissions=["add", "change"])
    def upload(self, request: HttpRequest) -> HttpResponse:
        text = f"{self.upload_help} An empty cell changes nothing."
        return self.upload_page(request, self.kind, text)


@admin.register(Destination)
class DestinationAdmin(DescriptionAdmin):
    kind = "destinations"
    upload_help = (
        "Needed only where the booking log has ids for its destinations, or a name could not be "
        "placed. Give each destination as the log has it, with a name, coordinates or both."
    )
    list_display = ["key", "name", "latitude", "longitude", "is_invented"]


@admin.register(HotelCluster)
class HotelClusterAdmin(DescriptionAdmin):
    kind = "clusters"
    upload_help = (
        "Needed only where the booking log has ids for its groups of hotels. Give each group as "
        "the log has it, with a name or its hotels, and if you can their destination."
    )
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
        key = int(object_id) if object_id.isdecimal() else 0
        if not (
            self.has_view_permission(request) or key in own_results(request, "evaluate_recommender")
        ):
            raise PermissionDenied
        evaluation = get_object_or_404(Evaluation, pk=key)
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
