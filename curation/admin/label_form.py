"""The form for a label, on a site's page, a text's page and for many sites at once."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from catalog.place_chooser import PlacesField
from classifier.labels import MOST_PLACES, StaleLabelError
from classifier.models import Label
from classifier.records import LabelValues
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
    places = PlacesField(MOST_PLACES, help_text="One a line, the main one first.")
    revision = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, data: Any, label: Label | None = None) -> None:
        label, types = label or Label(), TourTypes()
        self._slugs = types.current(label.types)
        initial = {
            "is_operator": "" if label.is_operator is None else label.is_operator,
            "main_type": next(iter(self._slugs), ""),
            "types": self._slugs[1:],
            "revision": label.revision,
        }
        super().__init__(data, initial=initial)
        self.fields["places"].start_with(label.places)  # type: ignore[attr-defined]
        choices = [(x.slug, x.name) for x in types.definitions]
        self.fields["main_type"].choices = [("", "Not said"), *choices]  # type: ignore[attr-defined]
        self.fields["types"].choices = choices  # type: ignore[attr-defined]

    def values(self) -> LabelValues:
        data = self.cleaned_data
        further = [x for x in self._slugs if x in data["types"]] + data["types"]  # order is kept
        types = list(dict.fromkeys(filter(None, [data["main_type"], *further])))
        return LabelValues(is_operator=data["is_operator"], types=types, places=data["places"])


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
