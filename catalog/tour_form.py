"""The curator's form for a tour. It yields corrections; the tour itself is only republished."""

from typing import Any, cast

from babel.numbers import is_currency
from django import forms
from unfold import widgets

from catalog.formats import place_text
from catalog.models import Tour
from catalog.search.criteria import DAY
from classifier.records import (
    PlaceRecord,
    TourRecord,
    label_place,
)
from classifier.taggers import gazetteer
from classifier.tour_types import TourTypes
from crawler.urls.typed import read_address

_PLAIN_FIELDS = ("name", "url", "summary", "picture", "price", "currency", "duration_minutes")


def _line(**options: Any) -> forms.CharField:
    return forms.CharField(widget=widgets.UnfoldAdminTextInputWidget, **options)


class TourForm(forms.ModelForm):  # type: ignore[type-arg]
    url = _line(label="Link")
    picture = _line(required=False, help_text="The address of a picture.")
    price = forms.FloatField(
        required=False, min_value=0.01, max_value=1e10, widget=widgets.UnfoldAdminDecimalFieldWidget
    )
    duration_minutes = forms.IntegerField(
        label="Duration in minutes",
        required=False,
        min_value=1,
        max_value=1000 * DAY,
        help_text="A day out is 480. A tour of several days counts 1440 for each.",
        widget=widgets.UnfoldAdminIntegerFieldWidget,
    )
    main_type = forms.ChoiceField(required=False, widget=widgets.UnfoldAdminSelectWidget)
    other_types = forms.MultipleChoiceField(
        required=False, widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget
    )
    where = _line(
        label="Place", required=False, help_text="Such as “Bergen, Norway”. Empty: the operator's."
    )

    class Meta:
        model = Tour
        fields = _PLAIN_FIELDS

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "where" not in self.fields:  # it is only being viewed
            return
        types, place = TourTypes(), self.instance.place
        choices = [(kind.slug, kind.name) for kind in types.definitions]
        self.fields["main_type"].choices = [("", "The operator's"), *choices]  # type: ignore[attr-defined]
        self.fields["other_types"].choices = choices  # type: ignore[attr-defined]
        main, *others = types.current(self.instance.type_slugs) or [""]
        where = place_text(place.name, place.country) if place else ""
        self.initial = {**self.initial, "main_type": main, "other_types": others, "where": where}

    def clean_url(self) -> str:
        return self._address("url")

    def clean_picture(self) -> str:
        return self._address("picture")

    def clean_currency(self) -> str:
        code: str = self.cleaned_data["currency"].upper()
        if code and not is_currency(code):
            raise forms.ValidationError("Give an ISO 4217 code, such as EUR.")
        return code

    def clean_where(self) -> PlaceRecord | None:
        text = self.cleaned_data["where"]
        if not text or "where" not in self.changed_data:
            return None
        if not (found := gazetteer().search(text, 1)):
            raise forms.ValidationError("No place of this name is known.")
        return label_place(found[0])

    def clean(self) -> None:
        if self.cleaned_data.get("price") and self.cleaned_data.get("currency") == "":
            self.add_error("currency", "A price needs its currency.")

    def corrections(self) -> TourRecord:
        values, changed = self.cleaned_data, set(self.changed_data)
        if changed & {"price", "currency"}:
            changed |= {"price", "currency"}  # or a later crawl could change one under the other
        changes = cast(TourRecord, {x: values[x] for x in _PLAIN_FIELDS if x in changed})
        if changed & {"main_type", "other_types"}:
            changes["types"] = list(filter(None, [values["main_type"], *values["other_types"]]))
        return changes | {"place": values["where"]} if "where" in changed else changes

    def _address(self, name: str) -> str:
        text: str = self.cleaned_data[name]
        try:
            return read_address(text) if text and name in self.changed_data else text
        except ValueError as error:
            raise forms.ValidationError(f"{str(error).capitalize()}.") from error
