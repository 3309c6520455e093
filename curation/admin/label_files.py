"""Import and export labels."""

import json
from io import TextIOWrapper
from tempfile import TemporaryFile

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.widgets import UnfoldAdminFileFieldWidget

from curation.admin.pages import as_file, bound, page, show, watch_job
from travelsite.core.errors import InputError
from travelsite.core.files.uploads import store_upload

_AT_ONCE = 20_000  # bytes, or some 200 labels; a larger file is left to a job


class ImportForm(forms.Form):
    file = forms.FileField(
        widget=UnfoldAdminFileFieldWidget,
        help_text="JSON Lines, CSV or xlsx: rows with a url or a text, "
        "and any of is_operator, types and places.",
    )
    less_trusted = forms.BooleanField(
        label="Mark as less trusted",
        required=False,
        help_text="For another directory's labels. They weigh less in training, replace no "
        "trusted label, and stay in the review queue.",
    )


@page("labels/import/", "classifier.add_label")
def import_labels(request: HttpRequest) -> HttpResponse:
    from curation.review.label_files import import_label_file, import_uploaded_labels, outcome

    form = ImportForm(*bound(request))
    if form.is_valid():
        upload, less_trusted = form.cleaned_data["file"], form.cleaned_data["less_trusted"]
        if upload.size > _AT_ONCE:
            return watch_job(
                request,
                f"Import labels from {upload.name}",
                import_uploaded_labels,
                upload=store_upload(upload),
                author_id=request.user.pk,
                less_trusted=less_trusted,
            )
        try:
            with as_file(upload) as file:
                counts = import_label_file(file, upload.name, request.user, less_trusted)
        except InputError as error:
            form.add_error("file", forms.ValidationError(str(error).splitlines()))
        else:
            summary, *notes = outcome(counts)
            messages.success(request, summary)
            for note in notes:
                messages.warning(request, note)
            return redirect("admin:classifier_label_changelist")
    intro = "Labels merge field by field. If the file has an error, nothing is imported."
    return show(request, "form", "Import labels", form=form, intro=intro, submit="Import")


@page("labels/export/", "classifier.view_label")
def export_labels(request: HttpRequest) -> FileResponse:
    from classifier.labels.files import label_rows, write_csv

    is_csv = request.GET.get("format") == "csv"
    text = TextIOWrapper(TemporaryFile(), "utf-8", newline="")  # noqa: SIM115  # the reply closes it
    if is_csv:
        write_csv(label_rows(), text)
    else:
        text.writelines(f"{json.dumps(row)}\n" for row in label_rows())
    text.seek(0)
    name = "labels.csv" if is_csv else "labels.jsonl"
    return FileResponse(text.detach(), as_attachment=True, filename=name)
