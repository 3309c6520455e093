"""All labels, their history, and a text's label."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import format_html

from classifier.labels import StaleLabelError, set_text_label
from classifier.models import Label, LabelRevision
from curation.admin.label_form import edit_label
from curation.admin.pages import LABEL, RecordAdmin, page, show, statement
from curation.admin.search import search_labels
from curation.admin.site_filters import ChoiceFilter
from curation.review.labels import restore


class KindFilter(ChoiceFilter):
    title = parameter_name = "kind"
    conditions = {
        "site": ("Of a site", Q(site__isnull=False)),
        "text": ("Of a text", Q(site=None)),
        "rough": ("Less trusted", ~Q(less_trusted=[])),
    }


class RestoreForm(forms.Form):
    revision = forms.IntegerField(min_value=1)
    back_to = forms.IntegerField(min_value=0)


@admin.register(Label)
class LabelAdmin(RecordAdmin):
    list_display = ["subject", "says", "author", "made_at", "source", "origin"]
    list_filter = [KindFilter, "is_operator", "source", "author"]
    search_fields = ["site__url", "text", "origin"]
    ordering = ["-made_at"]
    list_before_template = "curation/parts/label_list_tools.html"

    def get_queryset(self, request: HttpRequest) -> Any:
        return Label.objects.prefetch_related("site", "author")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Label], search_term: str
    ) -> tuple[QuerySet[Label], bool]:
        return (search_labels(queryset, search_term) if search_term else queryset), False

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        return []  # a join would be made for every row, before sorting

    def subject(self, label: Label) -> str:
        return format_html('<b class="clip">{}</b>', label)

    def says(self, label: Any) -> str:
        return statement(label, label.tour_types)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # a label is taken back, and its history stays

    def record_page(self, request: HttpRequest, label: Label) -> HttpResponse:
        if label.site_id:
            return redirect(_page_of(label))
        form, is_saved = edit_label(request, label, partial(set_text_label, label.pk))
        if is_saved:
            return redirect(request.path)
        return show(request, "text_label", "Label of a text", label=label, form=form)


@page("labels/<int:label_id>/restore/", LABEL, post_only=True)
def restore_revision(request: HttpRequest, label_id: int) -> HttpResponse:
    label = get_object_or_404(Label, pk=label_id)
    if (form := RestoreForm(request.POST)).is_valid():
        try:
            restore(
                label, form.cleaned_data["back_to"], request.user, form.cleaned_data["revision"]
            )
        except (StaleLabelError, LabelRevision.DoesNotExist) as error:
            messages.error(request, f"{error} Nothing was changed.")
    return redirect(_page_of(label))


def _page_of(label: Label) -> str:
    if label.site_id:
        return reverse("admin:crawler_site_change", args=[label.site_id])
    return reverse("admin:classifier_label_change", args=[label.pk])
