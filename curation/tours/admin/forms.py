"""The forms of the tour screens: correct a tour, add one, and correct the operator."""

from typing import Any

from django import forms
from django.db import transaction
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string

from catalog import corrections
from catalog.corrections import ConflictError, Decision
from catalog.models import Act, OperatorCorrection, TourRevision
from catalog.tour_form import TourForm
from classifier.models import Prediction
from classifier.records import TourRecord
from classifier.tour_types import TourTypes
from crawler.models import Site
from curation.admin.pages import bound, page
from curation.pipeline.depth import guide_crawler
from curation.tours.admin.replies import DECIDE, json_reply, outcome
from curation.tours.lines import Line, lines_of
from curation.tours.suggestions import suggested_tour
from travelsite.core.errors import InputError
from travelsite.core.text import one_line

_HISTORY_SHOWN = 10


class OperatorForm(forms.Form):
    name = forms.CharField(max_length=200, required=False)
    summary = forms.CharField(max_length=2000, required=False, widget=forms.Textarea({"rows": 4}))
    seen = forms.IntegerField(required=False, widget=forms.HiddenInput)


def tour_form(request: HttpRequest, line: Line) -> TourForm:
    return TourForm(bound(request)[0], line.values, line.tour.revision)


def save_corrections(request: HttpRequest, form: TourForm, line: Line) -> Act | None:
    """A conflict becomes an error of the form, which can then be sent again to overrule it."""
    released = request.POST.getlist("release")
    seen = form.cleaned_data["revision"]
    decision = Decision(line.tour.number, None, form.corrections(), released, seen_revision=seen)
    try:
        return corrections.decide_tours([decision], request.user)
    except ConflictError as error:
        form.add_error(None, f"{error} Save again to replace it with yours.")
        form.data = request.POST.copy()
        form.data["revision"] = str(line.tour.revision)
        return None


def form_context(form: TourForm, line: Line) -> dict[str, Any]:
    history = TourRevision.objects.filter(number=line.tour.number).select_related("act__author")
    return {"form": form, "line": line, "history": history.order_by("-revision")[:_HISTORY_SHOWN]}


@page("tours/<int:number>/edit/", DECIDE)
@json_reply
def edit_tour(request: HttpRequest, number: int) -> dict[str, Any]:
    if not (lines := lines_of([number])):
        raise Http404
    form = tour_form(request, lines[0])
    if form.is_valid():
        act = save_corrections(request, form, lines[0])
        if not form.errors:
            return outcome(act, number)
    return _form(request, "tour_form", **form_context(form, lines[0]))


@page("tours/operator/<int:site_id>/add/", DECIDE)
@json_reply
def add_tour(request: HttpRequest, site_id: int) -> dict[str, Any]:
    site = get_object_or_404(Site, pk=site_id)
    if request.method == "POST" and "fill" not in request.POST:
        form = TourForm(request.POST, {})
        if not form.is_valid():
            return _form(request, "tour_form", form=form)
        with transaction.atomic():
            act = corrections.add_tour(site.pk, form.stated(), request.user)
            guide_crawler([site.pk])
        return outcome(act)
    if "fill" not in request.POST:
        pages = site.pages.values("url", "title")
        return _form(request, "source_form", pages=pages, given=request.GET)
    url, name = request.POST.get("url", "").strip(), one_line(request.POST.get("name", ""))[:200]
    values, problem = TourRecord(name=name, url=url), ""
    try:
        values = suggested_tour(site, url, name)
    except InputError as error:
        problem = f"Nothing could be filled in: {str(error).rstrip('.')}."
    return _form(request, "tour_form", form=TourForm(None, values), problem=problem)


@page("tours/operator/<int:site_id>/profile/", DECIDE)
@json_reply
def correct_operator(request: HttpRequest, site_id: int) -> dict[str, Any]:
    guess = get_object_or_404(Prediction, pk=site_id)
    history = (
        OperatorCorrection.objects.filter(site=site_id).select_related("author").order_by("-pk")
    )
    newest = history.first() or OperatorCorrection(pk=0)
    shown = {"name": newest.name or guess.name, "summary": newest.summary or guess.summary}
    form = OperatorForm(bound(request)[0], initial=shown | {"seen": newest.pk})
    if form.is_valid():
        name, summary = (
            "" if (text := one_line(form.cleaned_data[x])) == one_line(getattr(guess, x)) else text
            for x in ("name", "summary")
        )
        try:
            corrections.correct_operator(
                site_id, name, summary, request.user, form.cleaned_data["seen"]
            )
        except ConflictError as error:
            form.add_error(None, f"{error} Save again to replace it with yours.")
            form.data = request.POST.copy()
            form.data["seen"] = str(newest.pk)
        else:
            return {"reload": True}
    return _form(request, "operator_form", form=form, guess=guess, history=history[:_HISTORY_SHOWN])


def _form(request: HttpRequest, template: str, **context: Any) -> dict[str, Any]:
    context |= {"tour_types": TourTypes(), "may_decide": True}
    return {"form": render_to_string(f"curation/tours/{template}.html", context, request)}
