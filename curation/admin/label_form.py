"""The form for a label, on a site's page, a text's page and for many sites at once."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from classifier.labels import FIELDS, MOST_PLACES, StaleLabelError
from classifier.models import Label
from classifier.records import PlaceRecord, label_place
from classifier.tour_types import TourTypes
from curation.admin.pages import LABEL


class LabelForm(forms.Form):
    is_operator = forms.NullBooleanField(
        label="Tour operator",
        widget=forms.RadioSelect(choices=[(True, "Yes"), (False, "No"), ("", "Not said")]),
    )
    main_type = forms.ChoiceField(required=False)
    types = forms.MultipleChoiceField(
        label="Further types", required=False, widget=forms.CheckboxSelectMultiple
    )
    places = forms.CharField(
        required=False,
        max_length=10_000,
        widget=forms.Textarea({"rows": 2, "placeholder": "Bergen, Norway"}),
        help_text="One a line, the main one first.",
    )
    revision = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: Any, label: Label | None = None) -> None:
        label, types = label or Label(), TourTypes()
        self._slugs = types.current(label.types)
        self._places = {_line(place): place for place in label.places}
        initial = {
            "is_operator": "" if label.is_operator is None else label.is_operator,
            "main_type": next(iter(self._slugs), ""),
            "types": self._slugs[1:],
            "places": "\n".join(self._places),
            "revision": label.revision,
        }
        super().__init__(data, initial=initial)
        choices = [(x.slug, x.name) for x in types.definitions]
        self.fields["main_type"].choices = [("", "Not said"), *choices]  # type: ignore[attr-defined]
        self.fields["types"].choices = choices  # type: ignore[attr-defined]

    def clean_places(self) -> list[PlaceRecord]:
        lines = dict.fromkeys(
            filter(None, map(str.strip, self.cleaned_data["places"].splitlines()))
        )
        if len(lines) > max(MOST_PLACES, len(self._places)):
            raise forms.ValidationError(f"Give at most {MOST_PLACES} places.")
        return [self._places.get(line) or _find_place(line) for line in lines]

    def values(self) -> dict[str, Any]:
        data = self.cleaned_data
        further = [x for x in self._slugs if x in data["types"]] + data["types"]  # order is kept
        types = list(dict.fromkeys(filter(None, [data["main_type"], *further])))
        return {name: data[name] for name in FIELDS} | {"types": types}


def edit_label(
    request: HttpRequest, label: Label | None, save: Callable[..., Label]
) -> tuple[LabelForm, bool]:
    """The form to show, and whether `save(values, user, seen_revision)` has stored a posted one."""
    form = LabelForm(request.POST or None, label)
    if form.is_bound and not request.user.has_perm(LABEL):
        raise PermissionDenied
    if not form.is_valid():
        return form, False
    try:
        save(form.values(), request.user, form.cleaned_data["revision"])
    except StaleLabelError as error:
        data = request.POST.copy()  # what was typed stays, and a second save is meant
        data["revision"] = str(label.revision if label else 0)
        form = LabelForm(data, label)
        form.add_error(None, f"{error} See the history, then save again to replace it.")
        return form, False
    messages.success(request, "The label is saved.")
    return form, True


def _line(place: dict[str, Any]) -> str:
    name = place.get("name") or f"{place['lat']} {place['lon']}"
    return ", ".join(filter(None, [name, place.get("country")]))


def _find_place(line: str) -> PlaceRecord:
    from classifier.taggers import gazetteer

    if not (found := gazetteer().search(line, 1)):
        raise forms.ValidationError(f"No place called “{line[:80]}” is known.")
    return label_place(found[0])
