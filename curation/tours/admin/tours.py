"""The list of published tours, and each one's own page."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from catalog import corrections
from catalog.formats import duration_text, price_text
from catalog.models import Tour
from catalog.search.criteria import LONGEST_QUERY, Criteria
from catalog.search.results import Search
from classifier.tour_types import TourTypes
from curation.admin.pages import RecordAdmin
from curation.tours.admin.forms import form_context, save_corrections, tour_form
from curation.tours.admin.replies import DECIDE
from curation.tours.admin.screens import show_screen
from curation.tours.lines import lines_of

_MOST_MATCHES = 2000


@admin.register(Tour)
class TourAdmin(RecordAdmin):
    list_display = ["name", "operator", "place_name", "type_names", "cost", "duration", "corrected"]
    list_filter = [("price", admin.EmptyFieldListFilter)]
    list_before_template = "curation/tours/list_tools.html"
    list_per_page = 50
    ordering = ["-pk"]
    sortable_by = ["name"]
    search_fields = ["name"]
    search_help_text = f"Words or a place; lists the best {_MOST_MATCHES:,}"
    actions = ["hide"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tour]:
        # Joins would be made for every row before the page, too.
        return Tour.objects.defer("texts").prefetch_related("listing", "place").order_by("-pk")

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        listed, types = super().get_changelist_instance(request), TourTypes()
        for tour in listed.result_list:
            tour.type_names = ", ".join(map(types.name, tour.type_slugs))
        return listed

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

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # the next crawl would bring it back; hiding lasts

    def has_decide_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(DECIDE)

    def record_page(self, request: HttpRequest, tour: Tour, /) -> HttpResponse:
        if request.method == "POST" and not self.has_decide_permission(request):
            raise PermissionDenied
        [line] = lines_of([tour.pk])
        form = tour_form(request, line)
        if form.is_valid():
            act = save_corrections(request, form, line)
            if not form.errors:
                messages.success(request, f"{act.title}: done." if act else "Nothing has changed.")
                return redirect("admin:catalog_tour_changelist")
        return show_screen(request, "tour", tour.name, tour=tour, **form_context(form, line))

    @admin.action(description="Hide from the directory", permissions=["decide"])
    def hide(self, request: HttpRequest, tours: QuerySet[Tour]) -> None:
        numbers = list(tours.prefetch_related(None).values_list("pk", flat=True))
        corrections.set_hidden(numbers, True, request.user)
        messages.success(request, f"{len(numbers):,} hidden. Undo this under Tour decisions.")

    def operator(self, tour: Tour) -> str:
        address = reverse("admin:operator_tours", args=[tour.listing_id])
        return format_html('<a href="{}#tour-{}">{}</a>', address, tour.pk, tour.listing.name)

    @admin.display(description="Place")
    def place_name(self, tour: Tour) -> str:
        return tour.place.name if tour.place else ""

    @admin.display(description="Types")
    def type_names(self, tour: Any) -> str:
        return str(tour.type_names)

    @admin.display(description="Price")
    def cost(self, tour: Tour) -> str:
        per = tour.price_per and f" per {tour.price_per}"
        return price_text(tour.price, tour.currency) + per if tour.price else ""

    def duration(self, tour: Tour) -> str:
        return duration_text(tour.duration_minutes) if tour.duration_minutes else ""

    def corrected(self, tour: Tour) -> str:
        return ", ".join(tour.tags["corrected"]).replace("_minutes", "").replace("_", " ")
