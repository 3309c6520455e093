"""The curator's form for a tour. It yields corrections; the tour itself is only republished."""

import re
from collections.abc import Mapping
from typing import Any, cast, get_args

from babel.numbers import is_currency
from django import forms

from catalog.place_chooser import PlacesField
from classifier.records import TourRecord
from classifier.tags import PricePer
from classifier.tour_types import TourTypes
from crawler.urls.normalize import MAX_URL_LENGTH
from crawler.urls.typed import read_address
from travelsite.core.text import one_line

_LONGEST_DURATION = 1000 * 24 * 60
_LONGEST_TEXT = 20_000
_FIELD_BY_INPUT = {"where": "place", "main_type": "types", "other_types": "types"}
_LINE_BREAK = re.compile("\r\n|[\r\n\u2028]")


class _Line(forms.CharField):
    def to_python(self, value: Any) -> str:
        return one_line(super().to_python(value) or "")


class _Text(forms.CharField):
    def __init__(self, rows: int, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "dir": "auto"})
        super().__init__(widget=widget, required=False, max_length=_LONGEST_TEXT, **options)

    def to_python(self, value: Any) -> str:
        return _LINE_BREAK.sub("\n", super().to_python(value) or "")


class _Lines(_Text):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        text: str = super().clean(self.prepare_value(value))
        return [line for part in text.split("\n") if (line := part.strip())]


class _Address(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=MAX_URL_LENGTH, **options)

    def clean(self, value: Any) -> str:
        """What follows a # stays: it may lead to one tour on a page of many."""
        address, mark, fragment = super().clean(value).partition("#")
        try:
            return read_address(address) + mark + fragment if address or mark else ""
        except ValueError as error:
            raise forms.ValidationError(f"{str(error).capitalize()}.") from error


class _Currency(forms.CharField):
    def clean(self, value: Any) -> str:
        code: str = super().clean(value).upper()
        if code and not is_currency(code):
            raise forms.ValidationError("Give an ISO 4217 code, such as EUR.")
        return code


class TourForm(forms.Form):
    """Each field carries the value that it was shown with, so only true edits are stored."""

    name = _Line(max_length=200)
    url = _Address(label="Link")
    price = forms.FloatField(required=False, min_value=0.01, max_value=1e10)
    currency = _Currency(required=False)
    price_per = forms.ChoiceField(
        label="Per",
        required=False,
        choices=[("", "Not stated"), *((x, x.capitalize()) for x in get_args(PricePer))],
    )
    duration_minutes = forms.IntegerField(
        label="Minutes",
        required=False,
        min_value=1,
        max_value=_LONGEST_DURATION,
        help_text="A day out is 480. Longer tours count 1440 a day.",
    )
    where = PlacesField(label="Place", help_text="Empty: the operator's.")
    main_type = forms.ChoiceField(required=False)
    summary = _Text(2)
    other_types = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    picture = _Address(required=False, help_text="The address of a picture.")
    booking_url = _Address(label="Booking link", required=False)
    booking_provider = _Line(required=False, max_length=60)
    meeting_point = _Line(required=False, max_length=1000)
    group_size = forms.IntegerField(
        label="Most people", required=False, min_value=1, max_value=9999
    )
    description = _Text(4)
    itinerary = _Lines(3, help_text="One step a line.")
    inclusions = _Lines(3, help_text="One a line.")
    revision = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)

    def __init__(self, data: Any, values: TourRecord, revision: int = 0) -> None:
        types = TourTypes()
        main, *others = types.current(values.get("types", ())) or [""]
        tags = {"main_type": main, "other_types": others, "revision": revision}
        super().__init__(data, initial={**values, **tags})
        choices = [(kind.slug, kind.name) for kind in types.definitions]
        self.fields["main_type"].choices = [("", "The operator's"), *choices]  # type: ignore[attr-defined]
        self.fields["other_types"].choices = choices  # type: ignore[attr-defined]
        place = values.get("place")
        cast(PlacesField, self.fields["where"]).start_with([place] if place else [])
        for field in self.fields.values():
            field.show_hidden_initial = not field.widget.is_hidden
        self._values = values

    def clean(self) -> None:
        if self.cleaned_data.get("price") and self.cleaned_data.get("currency") == "":
            self.add_error("currency", "A price needs its currency.")

    def full_clean(self) -> None:
        """A value that the curator did not touch is not theirs to repair."""
        super().full_clean()
        if self.is_bound and self._values:
            for name in self.errors.keys() & self.fields.keys() - {*self.changed_data, "currency"}:
                if self.data.get(self.add_initial_prefix(name)):
                    del self.errors[name]

    def stated(self) -> TourRecord:
        """Every field that is filled in."""
        return cast(TourRecord, {k: x for k, x in _record(self.cleaned_data).items() if x})

    def corrections(self) -> TourRecord:
        """What the curator changed, unless the tour has that value by now."""
        edited = {_FIELD_BY_INPUT.get(name, name) for name in self.changed_data}
        given: Mapping[str, Any] = _record(self.cleaned_data)
        news = {
            x for x in edited & given.keys() if (given[x] or None) != (self._values.get(x) or None)
        }
        if news & {"price", "currency"}:  # the curator meant the two as they stood together
            news |= {"price", "currency"} & given.keys()
        return cast(TourRecord, {name: given[name] for name in news})


def _record(cleaned: Mapping[str, Any]) -> dict[str, Any]:
    plain = {name: x for name, x in cleaned.items() if name in TourRecord.__annotations__}
    slugs = filter(None, [cleaned.get("main_type"), *cleaned.get("other_types", ())])
    return plain | {"types": [*dict.fromkeys(slugs)], "place": (cleaned.get("where") or [None])[0]}
