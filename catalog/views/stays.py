"""Where to stay: the page, and its block on the pages for tours and places."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from catalog.formats import price_text
from catalog.models import Place
from recommender import suggestions

MOST_GUESTS = 20
_LONGEST_STAY = timedelta(90)
_FURTHEST_AHEAD = timedelta(3 * 365)


def _date_field(label: str) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        widget=forms.DateInput({"type": "date"}),
        error_messages={"invalid": "That is not a date. Write it as year-month-day."},
    )


class StayForm(forms.Form):
    destination = forms.CharField(max_length=200, required=False)
    id = forms.CharField(max_length=200, required=False)  # settles which of several was meant
    check_in = _date_field("Check-in")
    check_out = _date_field("Check-out")
    adults = forms.IntegerField(min_value=1, max_value=MOST_GUESTS, required=False)
    children = forms.IntegerField(min_value=0, max_value=MOST_GUESTS, required=False)

    def clean(self) -> None:
        arrival, departure = (self.cleaned_data.get(x) for x in ("check_in", "check_out"))
        if arrival and departure and departure <= arrival:
            self.add_error("check_out", "Check-out must be after check-in.")

    def search(self) -> suggestions.Search:
        values = self.cleaned_data
        return suggestions.Search(
            values["check_in"], values["check_out"], values["adults"] or 2, values["children"] or 0
        )


@dataclass(frozen=True)
class NearbyStays:
    destination: suggestions.StayDestination
    answer: suggestions.Answer

    @property
    def cards(self) -> list[tuple[suggestions.SuggestedStay, str]]:
        return _cards(self.answer)


@require_safe
def where_to_stay(request: HttpRequest) -> HttpResponse:
    given = request.GET.dict()
    form = StayForm({"adults": "2", "children": "0"} | given, label_suffix="")
    context: dict[str, Any] = {"form": form, "is_available": suggestions.is_available()}
    others = []
    if form.is_valid() and (form.cleaned_data["destination"] or form.cleaned_data["id"]):
        text, key = form.cleaned_data["destination"], form.cleaned_data["id"]
        matches = suggestions.find_destinations(text, 8)
        chosen = suggestions.get_destination(key) if key else None
        if chosen is None or text not in ("", chosen.name):
            chosen = next(iter(matches), None)
        answer = suggestions.suggest(chosen.key if chosen else "", form.search())
        others = [match for match in matches if match != chosen]
        context |= {
            "destination": chosen,
            "answer": answer,
            "cards": _cards(answer),
            "doubts": _doubts(form.search()),
            "are_namesakes": bool(others),
        }
    if not others and not (context.get("destination") and context["cards"]):
        others = suggestions.popular_destinations(12)
    context["others"] = others
    return render(request, "catalog/stay.html", context, status=400 if form.errors else 200)


def stays_near(place: Place | None) -> NearbyStays | None:
    """Nothing for a country: its centre is not where its tours are."""
    if place is None or place.level == "country":
        return None
    if not (destination := suggestions.nearest_destination(place.lat, place.lon)):
        return None
    answer = suggestions.suggest(destination.key)
    return NearbyStays(destination, answer) if answer.stays else None


def _cards(answer: suggestions.Answer) -> list[tuple[suggestions.SuggestedStay, str]]:
    return [(stay, _price(stay.typical_price)) for stay in answer.stays]


def _price(price: suggestions.TypicalPrice | None) -> str:
    return f"About {price_text(price.amount, price.currency)} a {price.per}" if price else ""


def _doubts(search: suggestions.Search) -> list[str]:
    """Dates that can be answered, but are likely a slip."""
    arrival, departure = search.check_in, search.check_out
    day, today = arrival or departure, timezone.now().date()
    doubts = []
    if day and day < today - timedelta(1):  # it may still be yesterday where the traveller is
        doubts.append(f"{day.day} {day:%B} {day.year} has passed, so check the year.")
    if day and day > today + _FURTHEST_AHEAD:
        doubts.append(f"{day.year} is a long way off, so check the year.")
    if arrival and departure and departure - arrival > _LONGEST_STAY:
        doubts.append(f"That is {(departure - arrival).days:,} nights, so check the dates.")
    if day and not (arrival and departure):
        doubts.append(f"With no {'check-out' if arrival else 'check-in'}, a short stay is assumed.")
    return doubts
