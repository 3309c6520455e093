"""The review screen, and the JSON requests that its script makes."""

from typing import Any

from django import forms
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect

from catalog.place_chooser import choices_for, place_line, place_title
from classifier.labels import FIELDS, MOST_PLACES, StaleLabelError
from classifier.models import Label, LabelRevision, TourType
from classifier.tour_types import TourTypes
from crawler.models import Site
from curation.admin.pages import LABEL, bound, page, show, watch_job
from curation.audits import samples
from curation.models import Guidance
from curation.review import disputes, queues
from curation.review.cards import cards
from curation.review.guidance import current_guidance
from curation.review.labels import label_site, restore

TYPE_KEYS = "1234567890qwertacdfhijklvz"  # the other letters are commands
_MOST_CARDS = 10


class SiteForm(forms.Form):
    site = forms.ModelChoiceField(Site.objects.only("pk"))


class NextForm(forms.Form):
    count = forms.IntegerField(min_value=0, max_value=_MOST_CARDS)


class SaveForm(SiteForm):
    revision = forms.IntegerField(min_value=0)
    is_operator = forms.NullBooleanField()
    types = forms.JSONField(required=False)
    places = forms.JSONField(required=False)

    def clean_is_operator(self) -> bool:
        if self.cleaned_data["is_operator"] is None:
            raise forms.ValidationError("Say whether the site is an operator.")
        return bool(self.cleaned_data["is_operator"])

    def clean_types(self) -> list[str]:
        slugs, types = self.cleaned_data["types"] or [], TourTypes()
        if not isinstance(slugs, list) or not all(types.find(str(slug)) for slug in slugs):
            raise forms.ValidationError("A type no longer exists. Load the page again.")
        return types.current(map(str, slugs))

    def clean_places(self) -> list[dict[str, Any]]:
        places = self.cleaned_data["places"] or []
        if not isinstance(places, list) or len(places) > MOST_PLACES:
            raise forms.ValidationError(f"Give at most {MOST_PLACES} places.")
        checked = [PlaceForm(place if isinstance(place, dict) else {}) for place in places]
        if not all(form.is_valid() for form in checked):
            raise forms.ValidationError("Choose places from the search.")
        return [form.cleaned_data for form in checked]


class PlaceForm(forms.Form):
    name = forms.CharField(max_length=200, required=False)
    country = forms.RegexField(r"^[A-Z]{2}\Z", required=False, empty_value=None)
    lat = forms.FloatField(min_value=-90, max_value=90)
    lon = forms.FloatField(min_value=-180, max_value=180)
    level = forms.RegexField(r"^(sight|town|region|country)\Z", required=False, empty_value="town")


class UndoForm(SiteForm):
    revision = forms.IntegerField(min_value=1)
    back_to = forms.IntegerField(min_value=0)


class GuidanceForm(forms.Form):
    text = forms.CharField(label="Guidance", max_length=10_000, widget=forms.Textarea({"rows": 12}))


@page("review/", LABEL)
def start_review(request: HttpRequest) -> HttpResponse:
    return redirect("admin:review", queues.INFORMATIVE.name)


@page("review/<slug:name>/", LABEL)
def review(request: HttpRequest, name: str) -> HttpResponse:
    queue = _queue(name)
    return show(
        request,
        "review",
        f"Review: {queue.title}",
        queue=queue,
        queues=queues.QUEUES,
        left=queue.rows().order_by().count(),
        types=[(x.slug, x.name, x.description, key) for x, key in _keyed_types()],
        guidance=current_guidance().splitlines(),
        is_fullwidth="1",
    )


@page("review/<slug:name>/next/", LABEL, post_only=True)
def review_next(request: HttpRequest, name: str) -> HttpResponse:
    queue, form = _queue(name), NextForm(request.POST)
    if not form.is_valid():
        return _refusal(form)
    holding = [
        int(x) for x in request.POST.getlist("holding")[:50] if x.isdecimal() and len(x) < 18
    ]
    site_ids = queues.hand_out(queue, request.user, form.cleaned_data["count"], holding)
    return JsonResponse({"cards": cards(site_ids, queue)})


@page("review/<slug:name>/save/", LABEL, post_only=True)
def review_save(request: HttpRequest, name: str) -> HttpResponse:
    queue, form = _queue(name), SaveForm(request.POST)
    if not form.is_valid():
        return _refusal(form)
    site_id, seen = form.cleaned_data["site"].pk, form.cleaned_data["revision"]
    values = {field: form.cleaned_data[field] for field in FIELDS}
    try:
        with transaction.atomic():
            label = label_site(site_id, values, request.user, seen, f"Review: {queue.title}")
            if queue.audit:
                samples.record_check(queue.audit, label)
    except StaleLabelError as error:
        theirs = cards([site_id], queue)[0]
        return JsonResponse({"error": str(error), "theirs": theirs}, status=409)
    return JsonResponse({"revision": label.revision})


@page("review/<slug:name>/undo/", LABEL, post_only=True)
def review_undo(request: HttpRequest, name: str) -> HttpResponse:
    queue, form = _queue(name), UndoForm(request.POST)
    if not form.is_valid():
        return _refusal(form)
    data = form.cleaned_data
    label = get_object_or_404(Label, site=data["site"])
    try:
        with transaction.atomic():
            label = restore(label, data["back_to"], request.user, data["revision"])
            if queue.audit:
                samples.forget_check(queue.audit, data["site"].pk)
    except (StaleLabelError, LabelRevision.DoesNotExist) as error:
        theirs = cards([data["site"].pk], queue)[0]
        return JsonResponse({"error": str(error), "theirs": theirs}, status=409)
    return JsonResponse({"revision": label.revision})


@page("review/<slug:name>/skip/", LABEL, post_only=True)
def review_skip(request: HttpRequest, name: str) -> HttpResponse:
    form = SiteForm(request.POST)
    if form.is_valid():  # else it has been deleted, which is as good
        queues.skip(form.cleaned_data["site"].pk, request.user)
    return JsonResponse({})


@page("review/<slug:name>/unskip/", LABEL, post_only=True)
def review_unskip(request: HttpRequest, name: str) -> HttpResponse:
    queues.unskip(request.user)
    return redirect("admin:review", name)


@page("places/", LABEL)
def find_places(request: HttpRequest) -> HttpResponse:
    places, is_clear = choices_for(request.GET.get("q", ""))
    found = [{"place": x, "title": place_title(x), "line": place_line(x)} for x in places]
    return JsonResponse({"places": found, "is_clear": is_clear})


@page("find-wrong-labels/", LABEL, post_only=True)
def find_wrong_labels(request: HttpRequest) -> HttpResponse:
    return watch_job(request, disputes.TITLE, disputes.find_disputes)


@page("guidance/", "curation.add_guidance")
def guidance(request: HttpRequest) -> HttpResponse:
    form = GuidanceForm(*bound(request), initial={"text": current_guidance()})
    if form.is_valid():
        Guidance.objects.create(text=form.cleaned_data["text"], author_id=request.user.pk)
        return redirect("admin:start_review")
    intro = "Every curator sees this on the review screen. Write one point a line."
    return show(request, "form", "Labelling guidance", form=form, intro=intro, submit="Save")


def _keyed_types() -> list[tuple[TourType, str]]:
    """A type's key follows from its number, so that it stays when other types are merged away."""
    types, own = list(TourType.objects.all()), dict(enumerate(TYPE_KEYS, 1))
    taken = {x.pk for x in types}
    free = (key for number, key in own.items() if number not in taken)
    return [(x, own.get(x.pk) or next(free, "")) for x in types]


def _queue(name: str) -> queues.Queue:
    if not (queue := queues.find_queue(name)):
        raise Http404
    return queue


def _refusal(form: forms.Form) -> HttpResponse:
    if "site" in form.errors:
        return JsonResponse({"error": "The site has been deleted."}, status=410)
    return JsonResponse({"error": " ".join(str(x[0]) for x in form.errors.values())}, status=400)
