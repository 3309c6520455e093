"""The one way in which curators choose a place. A namesake is never taken unasked.

A chosen place is a line of text, "Portland, Maine, United States (43.66, -70.26)", so the form
works without its script too. The script, curation/place-chooser.js, suggests such lines.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from django import forms
from django.urls import reverse_lazy

from classifier.records import PlaceRecord, label_place
from classifier.tags import PlaceTag
from travelsite.core.geo import country_name, km

MOST_CHOICES = 8
_SEARCHED = 50
_CLEAR_LEAD = 2.0  # in fame: Paris needs no question, but Perth does
_SAME_PLACE_KM = 50
_POSITION = re.compile(r"\s*\(-?[\d.]+, ?-?[\d.]+\)$")


class Choices(NamedTuple):
    places: list[PlaceRecord]  # best known first
    is_clear: bool  # the text is the whole name of the first, and no namesake comes close


def place_title(place: PlaceRecord) -> str:
    """With its region and country."""
    from classifier.taggers import gazetteer

    name, country = place["name"], country_name(place["country"])
    if place["level"] == "country":
        return name
    tag = PlaceTag(name, place["country"], place["lat"], place["lon"], place["level"])
    region = gazetteer().region_name(tag)
    return ", ".join(filter(None, [name, region if region != name else "", country]))


def place_line(place: PlaceRecord) -> str:
    return f"{place_title(place)} ({place['lat']:.2f}, {place['lon']:.2f})"


def choices_for(text: str) -> Choices:
    from classifier.taggers import gazetteer

    known, name = gazetteer(), text.partition(",")[0]
    found = known.search(text, _SEARCHED)
    fames = {known.place(row): known.places["fame"][row] for row in known.meanings([name])[1]}
    # In "portland maine" no comma shows where the name ends, and the search finds whole names only.
    named = [x for x in found if x in fames] or [x for x in found if len(x.name) < len(name)]
    rivals = [
        other
        for other in named[1:]
        if fames.get(other, 0) > fames.get(named[0], 0) - _CLEAR_LEAD
        and km(named[0].lat, named[0].lon, other.lat, other.lon) > _SAME_PLACE_KM
    ]
    is_clear = bool(named) and named[0] == found[0] and not rivals
    return Choices([label_place(place) for place in found[:MOST_CHOICES]], is_clear)


class PlacesField(forms.CharField):
    """Cleans to a list of places. Call `start_with` for those that the record has."""

    def __init__(self, most: int = 1, **options: Any) -> None:
        attrs = {"data-places": reverse_lazy("admin:find_places"), "autocomplete": "off"}
        widget = forms.TextInput(attrs) if most == 1 else forms.Textarea(attrs | {"rows": 3})
        super().__init__(widget=widget, required=False, max_length=20_000, **options)
        self._most = most
        self._own: dict[str, PlaceRecord] = {}

    def start_with(self, places: Sequence[PlaceRecord]) -> None:
        """They are kept as they are, though the gazetteer may not know them."""
        self._own = {place_line(place): place for place in places}
        self.initial = "\n".join(self._own)

    def has_changed(self, initial: Any, data: Any) -> bool:
        return _lines(initial) != _lines(data)

    def clean(self, value: Any) -> list[PlaceRecord]:
        lines = _lines(super().clean(value))
        if len(lines) > max(self._most, len(self._own)):
            raise forms.ValidationError(f"Give at most {self._most} places.")
        places = [self._own.get(line) or _chosen(line) for line in lines]
        return [place for n, place in enumerate(places) if place not in places[:n]]


def _lines(text: str | None) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, (text or "").splitlines()))))


def _chosen(line: str) -> PlaceRecord:
    from classifier.taggers import gazetteer

    if (words := _POSITION.sub("", line)) != line:
        parts = words.split(", ")
        # A name may hold commas itself, and a common one needs its region to be among those found.
        for query in (words, parts[0], f"{parts[0]}, {parts[-1]}"):
            for place in map(label_place, gazetteer().search(query, _SEARCHED)):
                if place_line(place) == line:
                    return place
    places, is_clear = choices_for(words)
    if not places:
        raise forms.ValidationError(f"No place called “{line[:80]}” is known.")
    if not is_clear:
        question = f"Which place is “{line[:80]}”? Put one of these in its line:"
        raise forms.ValidationError([question, *map(place_line, places)])
    return places[0]
