"""The admin's pages for tours, their corrections and API tokens."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from unfold.admin import ModelAdmin

from catalog import corrections
from catalog.formats import duration_text, price_text
from catalog.models import ApiToken, Tour
from catalog.search.criteria import LONGEST_QUERY, Criteria
from catalog.search.results import Search
from catalog.tour_form import TourForm
from classifier.tour_types import TourTypes

_MOST_MATCHES = 2000


def _numbers(rows: QuerySet[Any]) -> list[int]:
    return list(rows.values_list("pk", flat=True))


@admin.register(Tour)
class TourAdmin(ModelAdmin):
    form = TourForm
    fieldsets = [
        (
            None,
            {
                "description": "What you change here is kept through every later crawl."
                " The rest goes on following the operator's website.",
                "fields": ["name", "url", "summary", "picture", ("price", "currency")],
            },
        ),
        (None, {"fields": ["duration_minutes", "where", "main_type", "other_types"]}),
    ]
    list_display = ["name", "operator", "place_name", "types", "cost", "duration", "corrected"]
    list_filter = [("price", admin.EmptyFieldListFilter)]
    list_per_page = 50
    ordering = ["-pk"]
    sortable_by = ["name"]
    search_fields = ["name"]
    search_help_text = f"Words or a place; lists the best {_MOST_MATCHES:,}"
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    actions = ["hide"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tour]:
        # Joins would be made for every row before the page, too.
        return Tour.objects.prefetch_related("listing", "place").order_by("-pk")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Tour], search_term: str
    ) -> tuple[QuerySet[Tour], bool]:
        if not search_term:
            return queryset, False
        search = Search(Criteria(q=search_term[:LONGEST_QUERY]), TourTypes())
        keys = search.keys(_MOST_MATCHES)
        if search.kind == "operators":
            return queryset.filter(listing__in=[-key for key in keys]), False
        return queryset.filter(pk__in=keys), False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # the next crawl would bring it back; hiding lasts

    def save_model(self, request: HttpRequest, obj: Tour, form: TourForm, change: bool) -> None:
        if changes := form.corrections():
            corrections.correct(obj.pk, changes, request.user)

    @admin.action(description="Hide from the directory", permissions=["change"])
    def hide(self, request: HttpRequest, tours: QuerySet[Tour]) -> None:
        corrections.set_hidden(numbers := _numbers(tours), True, request.user)
        messages.success(request, f"{len(numbers):,} hidden. Undo this under Tour corrections.")

    def operator(self, tour: Tour) -> str:
        return tour.listing.name

    @admin.display(description="Place")
    def place_name(self, tour: Tour) -> str:
        return tour.place.name if tour.place else ""

    @admin.display(description="Price")
    def cost(self, tour: Tour) -> str:
        return price_text(tour.price, tour.currency) if tour.price else ""

    def duration(self, tour: Tour) -> str:
        return duration_text(tour.duration_minutes) if tour.duration_minutes else ""

    def corrected(self, tour: Tour) -> str:
        return ", ".join(tour.tags["corrected"])


@admin.register(ApiToken)
class ApiTokenAdmin(ModelAdmin):
    list_display = ["name", "is_active", "created_at", "used_on"]
    fields = ["name", "is_active"]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            obj.secret = obj.issue()

    def response_add(self, request: HttpRequest, obj: Any, *args: Any) -> HttpResponse:
        """A page of its own: a message would carry the secret in a cookie."""
        context = self.admin_site.each_context(request) | {"title": obj.name, "opts": self.opts}
        return TemplateResponse(request, "catalog/new_token.html", context | {"secret": obj.secret})
