"""Where to stay: the page, and its block on the pages for tours and places."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from catalog.models import Place
from recommender import suggestions

MOST_GUESTS = 20
_DATE = {"type": "date"}


class StayForm(forms.Form):
    destination = forms.CharField(max_length=200, required=False)
    id = forms.CharField(max_length=200, required=False)  # settles which of several was meant
    check_in = forms.DateField(required=False, widget=forms.DateInput(_DATE))
    check_out = forms.DateField(required=False, widget=forms.DateInput(_DATE))
    adults = forms.IntegerField(min_value=1, max_value=MOST_GUESTS, required=False)
    children = forms.IntegerField(min_value=0, max_value=MOST_GUESTS, required=False)

    def clean(self) -> None:
        arrival, departure = (self.cleaned_data.get(x) for x in ("check_in", "check_out"))
        if arrival and departure and departure <= arrival:
            self.add_error("check_out", "Check-out must be after check-in.")


@require_safe
def where_to_stay(request: HttpRequest) -> HttpResponse:
    given = request.GET.dict()
    form = StayForm({"adults": "2", "children": "0"} | given, label_suffix="")
    context: dict[str, Any] = {"form": form, "is_available": suggestions.is_available()}
    if form.is_valid() and (form.cleaned_data["destination"] or form.cleaned_data["id"]):
        values = form.cleaned_data
        matches = suggestions.find_destinations(values["destination"], 8)
        chosen = suggestions.get_destination(values["id"]) if values["id"] else None
        if chosen is None or values["destination"] not in ("", chosen.name):
            chosen = next(iter(matches), None)
        trip = suggestions.Search(
            values["check_in"], values["check_out"], values["adults"] or 2, values["children"] or 0
        )
        context |= {
            "destination": chosen,
            "others": [match for match in matches if match != chosen],
            "answer": suggestions.suggest(chosen.key if chosen else "", trip),
        }
    else:
        context["others"] = suggestions.popular_destinations(12)
    return render(request, "catalog/stay.html", context, status=400 if form.errors else 200)


def stays_near(place: Place | None) -> dict[str, Any] | None:
    """Nothing for a country: its centre is not where its tours are."""
    if place is None or place.level == "country":
        return None
    destination = suggestions.nearest_destination(place.lat, place.lon)
    answer = destination and suggestions.suggest(destination.key)
    return {"destination": destination, "answer": answer} if answer and answer.stays else None
