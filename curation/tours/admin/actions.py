"""What one key does on the tour screens."""

from typing import Any

from django import forms
from django.http import HttpRequest

from catalog import corrections
from catalog.corrections import Decision
from catalog.models import Act, TourNumber, Verdict
from curation.admin.pages import page
from curation.tours.admin.replies import DECIDE, cleaned, json_reply, outcome
from curation.tours.lines import same_design

_VERDICTS = {"accept": Verdict.ACCEPTED, "hide": Verdict.HIDDEN}


class ActionForm(forms.Form):
    tour = forms.ModelChoiceField(TourNumber.objects.all())
    action = forms.ChoiceField(choices=[(x, x) for x in (*_VERDICTS, "merge", "reset")])
    revision = forms.IntegerField(required=False, min_value=0, max_value=10**9)
    into = forms.ModelChoiceField(TourNumber.objects.all(), required=False)
    same_design = forms.BooleanField(required=False)  # not for the tour, but for those like it


class UndoForm(forms.Form):
    act = forms.ModelChoiceField(Act.objects.all())


@page("tours/decide/", DECIDE, post_only=True)
@json_reply
def decide_tour(request: HttpRequest) -> dict[str, Any]:
    asked = cleaned(ActionForm(request.POST))
    number, action, seen = asked["tour"].pk, asked["action"], asked["revision"]
    if action == "merge":
        into = asked["into"].pk if asked["into"] else 0
        return outcome(corrections.merge(number, into, request.user, seen), number, into)
    if action == "reset":
        return outcome(corrections.decide_tours([corrections.reset(number, seen)], request.user))
    verdict = _VERDICTS[action]
    if asked["same_design"]:
        alike = [Decision(other, verdict) for other in same_design(number)]
        return outcome(corrections.decide_tours(alike, request.user))
    act = corrections.decide_tours([Decision(number, verdict, seen_revision=seen)], request.user)
    return outcome(act, number) | {"alike": same_design(number)}


@page("tours/undo/", DECIDE, post_only=True)
@json_reply
def undo_tour_act(request: HttpRequest) -> dict[str, Any]:
    act = cleaned(UndoForm(request.POST))["act"]
    overtaken = corrections.undo(act, request.user)
    return outcome(act) | {"act": None, "message": undo_message(act, overtaken)}


def undo_message(act: Act, overtaken: int) -> str:
    rest = f" Later decisions stand for {overtaken:,} of its tours." if overtaken else ""
    return f"Undone: {act.title}.{rest}"
