"""The admin's forms for starting jobs."""

from collections import defaultdict
from typing import Any

from django import forms
from unfold import widgets

from recommender import columns as c
from recommender.evaluation.report import SPLITS
from recommender.ingest.dates import DATE_ORDERS
from recommender.ingest.layout import FileOptions
from recommender.ingest.uploads import FILE_KINDS, ColumnPreview, Preview
from recommender.methods import METHODS

_JOINABLE = {*c.DATES, c.USER}  # year, month and day; first and last name
_ORDER_EXAMPLES = ("Day first: 8/11/2024 is in November", "Month first: 8/11/2024 is in August")


class FileForm(forms.Form):
    file = forms.FileField(
        widget=widgets.UnfoldAdminFileFieldWidget,
        help_text="CSV or a workbook; plain, gzipped or zipped.",
    )


class ColumnsForm(forms.Form):
    """Asks what each of a file's columns holds."""

    date_order = forms.ChoiceField(
        label="Order of day and month",
        required=False,
        choices=[("", "As the dates show"), *zip(DATE_ORDERS, _ORDER_EXAMPLES, strict=True)],
        widget=widgets.UnfoldAdminSelectWidget,
    )

    def __init__(self, kind: str, preview: Preview, data: Any = None) -> None:
        super().__init__(data)
        self._kind, self._columns = FILE_KINDS[kind], preview["columns"]
        if c.CHECK_IN not in self._kind.fields:
            del self.fields["date_order"]
        choices = [("", "Ignore"), *((x, field.label) for x, field in self._kind.fields.items())]
        for number, column in enumerate(self._columns):
            self.fields[f"column_{number}"] = forms.ChoiceField(
                label=column["heading"] or "(no heading)",
                required=False,
                choices=choices,
                initial=column["field"],
                widget=widgets.UnfoldAdminSelectWidget,
            )

    def rows(self) -> list[tuple[ColumnPreview, forms.BoundField]]:
        return [(column, self[f"column_{number}"]) for number, column in enumerate(self._columns)]

    def ignored(self) -> list[str]:
        return [str(field.label) for _, field in self.rows() if not field.value()]

    def missing(self) -> list[str]:
        chosen = {field.value() for _, field in self.rows()}
        lacking = (names[0] for names in self._kind.required if chosen.isdisjoint(names))
        return [f"Choose the column for “{self._kind.fields[x].label}”." for x in lacking]

    def clean(self) -> None:
        if self.errors:
            return
        problems = self.missing() + [
            f"Only one column can be “{self._kind.fields[field].label}”."
            for field, names in self.options().mapping.items()
            if len(names) > 1 and field not in _JOINABLE
        ]
        if problems:
            raise forms.ValidationError(problems)
        unclear = (
            x for x, field in self.rows() if x["needs_date_order"] and field.value() in c.DATES
        )
        if (column := next(unclear, None)) and not self.cleaned_data["date_order"]:
            example = f"{column['values'][0]} under {column['heading']}"
            self.add_error("date_order", f"Say whether {example} has the day or the month first.")

    def options(self) -> FileOptions:
        mapping: dict[str, list[str]] = defaultdict(list)
        for column, field in self.rows():
            mapping[field.value() or ""].append(column["name"])
        ignored = mapping.pop("", [])
        return FileOptions(dict(mapping), ignored, self.cleaned_data.get("date_order", ""))


class EvaluationForm(forms.Form):
    methods = forms.MultipleChoiceField(
        choices=[(x, x) for x in METHODS],
        initial=list(METHODS),
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
    )
    split = forms.ChoiceField(
        label="Test on",
        choices=zip(SPLITS, ("The latest bookings", "Bookings drawn at random"), strict=True),
        widget=widgets.UnfoldAdminSelectWidget,
        help_text="The paper draws at random, which lets a method see the user's own session.",
    )
