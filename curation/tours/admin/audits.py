"""Audits of the published tours."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string

from catalog.curated import CuratedTour, State
from catalog.models import TourAudit, TourAuditItem
from curation.admin.pages import bound, page, show
from curation.tours import audits
from curation.tours.admin.replies import DECIDE, cleaned, json_reply, rendered
from curation.tours.admin.screens import show_screen
from curation.tours.lines import Line, lines_of, with_operators
from travelsite.core.errors import InputError

_LISTED = 20


class DrawForm(forms.Form):
    size = forms.IntegerField(
        label="Tours",
        min_value=1,
        max_value=1000,
        initial=100,
        help_text="At 90% accuracy, 100 tours give about ±6 points and 400 give ±3.",
    )


class CheckForm(forms.Form):
    tour = forms.IntegerField(min_value=1, max_value=10**15)
    is_real = forms.NullBooleanField()
    wrong = forms.MultipleChoiceField(required=False, choices=list(audits.FACTS.items()))


@page("tours/audits/", "curation.view_audit")
def tour_audits(request: HttpRequest) -> HttpResponse:
    latest = TourAudit.objects.select_related("author").order_by("-pk")[:_LISTED]
    return show(request, "tours/audits", "Tour audits", audits=[*map(_summary, latest)])


@page("tours/audits/new/", "curation.add_audit")
def draw_tour_audit(request: HttpRequest) -> HttpResponse:
    form = DrawForm(*bound(request))
    if form.is_valid():
        try:
            drawn = audits.draw_audit(form.cleaned_data["size"], request.user)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            return redirect("admin:tour_audit", drawn.pk)
    intro = "Every published tour is equally likely to be drawn."
    return show(request, "form", "New tour audit", form=form, intro=intro, submit="Draw and start")


@page("tours/audits/<int:audit_id>/", "curation.view_audit")
def tour_audit(request: HttpRequest, audit_id: int) -> HttpResponse:
    audit = get_object_or_404(TourAudit, pk=audit_id)
    items = list(audit.items.exclude(number=None).select_related("number").order_by("pk"))
    return show_screen(request, "audit", str(audit), summary=_summary(audit), lines=_lines(items))


@page("tours/audits/<int:audit_id>/check/", DECIDE, post_only=True)
@json_reply
def check_tour(request: HttpRequest, audit_id: int) -> dict[str, Any]:
    asked = cleaned(CheckForm(request.POST))
    item = get_object_or_404(TourAuditItem, audit=audit_id, number=asked["tour"])
    audits.record_check(item, asked["is_real"], asked["wrong"])
    summary = {"summary": _summary(item.audit)}
    return {
        "lines": rendered(_lines([item])),
        "summary": render_to_string("curation/tours/audit_summary.html", summary),
    }


def _lines(items: list[TourAuditItem]) -> list[Line]:
    """An audit judges what stood at the draw, whatever has happened to the tour since."""
    present = {x.tour.number: x.tour for x in lines_of([item.number_id or 0 for item in items])}
    lines = [
        Line(
            present.get(x.number.pk) or CuratedTour(x.number.pk, None, state=State.ORPHANED),
            x.number.site_id,
            x.shown,
            check=x,
        )
        for x in items
        if x.number
    ]
    return with_operators(lines)


def _summary(audit: TourAudit) -> dict[str, Any]:
    return {
        "audit": audit,
        "size": audit.items.count(),
        "left": audits.unchecked(audit),
        "accuracy": audits.accuracy(audit),
    }
