"""What the tour screens' script is answered with."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from django import forms
from django.http import HttpRequest, JsonResponse
from django.template.loader import get_template

from catalog.corrections import ConflictError
from catalog.models import Act, TourRevision
from classifier.tour_types import TourTypes
from curation.tours.lines import Line, lines_of, with_operators
from travelsite.core.errors import InputError

VIEW, DECIDE = "catalog.view_tour", "catalog.change_tour"


def json_reply(view: Callable[..., dict[str, Any]]) -> Callable[..., JsonResponse]:
    """Bad input and conflicts come back as an `error`."""

    @wraps(view)
    def reply(request: HttpRequest, **arguments: Any) -> JsonResponse:
        try:
            return JsonResponse(view(request, **arguments))
        except InputError as error:
            status = 409 if isinstance(error, ConflictError) else 400
            return JsonResponse({"error": str(error)}, status=status)

    return reply


def cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise InputError("The request makes no sense. Load the page again.")
    return form.cleaned_data


def rendered(lines: Sequence[Line]) -> dict[int, str]:
    template, types = get_template("curation/tours/line.html"), TourTypes()
    return {x.tour.number: template.render({"line": x, "tour_types": types}) for x in lines}


def outcome(act: Act | None, *also: int) -> dict[str, Any]:
    """The lines that the act has touched, as they now are. One that is gone is empty."""
    revisions = TourRevision.objects.filter(act=act) if act else TourRevision.objects.none()
    touched = {x for row in revisions.values_list("number", "merged_into") for x in row if x}
    numbers = sorted(touched.union(also))
    return {
        "act": act and act.pk,
        "message": f"{act.title}: done." if act else "Nothing has changed.",
        "lines": dict.fromkeys(numbers, "") | rendered(with_operators(lines_of(numbers))),
    }
