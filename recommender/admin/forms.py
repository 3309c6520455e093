"""The admin's forms for starting jobs."""

from collections.abc import Collection

from django import forms
from unfold import widgets

from recommender.columns import LOG_COLUMNS
from recommender.evaluation.report import SPLITS
from recommender.ingest.dates import DATE_ORDERS
from recommender.ingest.description_files import CLUSTER_COLUMNS, DESTINATION_COLUMNS
from recommender.ingest.layout import ColumnMapping, parse_mapping
from recommender.methods import METHODS
from travelsite.core.errors import InputError


class UploadForm(forms.Form):
    kind: str
    known_columns: Collection[str]

    file = forms.FileField(
        widget=widgets.UnfoldAdminFileFieldWidget,
        help_text="CSV or a workbook; plain, gzipped or zipped.",
    )
    mapping = forms.CharField(
        label="Other column names",
        required=False,
        widget=widgets.UnfoldAdminTextareaWidget(attrs={"rows": 3}),
        help_text="One NAME=YOUR_COLUMN on each line, such as hotel_cluster=room_type.",
    )

    def clean_mapping(self) -> ColumnMapping:
        lines = filter(str.strip, self.cleaned_data["mapping"].splitlines())
        try:
            return parse_mapping(lines, self.known_columns)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


class BookingsForm(UploadForm):
    kind, known_columns = "bookings", LOG_COLUMNS

    date_order = forms.ChoiceField(
        required=False,
        choices=[("", "As the file shows"), *((x, x) for x in DATE_ORDERS)],
        widget=widgets.UnfoldAdminSelectWidget,
        help_text="For dates such as 8/11/2014, when no day in the file is above 12.",
    )


class DestinationsForm(UploadForm):
    kind, known_columns = "destinations", DESTINATION_COLUMNS


class ClustersForm(UploadForm):
    kind, known_columns = "clusters", CLUSTER_COLUMNS


class EvaluationForm(forms.Form):
    methods = forms.MultipleChoiceField(
        choices=[(x, x) for x in METHODS],
        initial=list(METHODS),
        widget=widgets.UnfoldAdminCheckboxSelectMultipleWidget,
    )
    split = forms.ChoiceField(
        choices=[(x, x) for x in SPLITS],
        widget=widgets.UnfoldAdminSelectWidget,
        help_text="The paper splits at random, which lets a method see the user's own session.",
    )
