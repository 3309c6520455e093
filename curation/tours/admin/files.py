"""Import and export tours."""

from io import TextIOWrapper
from tempfile import TemporaryFile

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.widgets import UnfoldAdminFileFieldWidget

from catalog.feeds import exports, rows
from catalog.models import Tour
from curation.admin.pages import as_file, bound, page, show, watch_job
from curation.tours.admin.replies import DECIDE, VIEW
from travelsite.core.errors import InputError
from travelsite.core.files.uploads import store_upload

_AT_ONCE = 200_000  # bytes, or some hundreds of tours; a larger file is left to a job


class ImportForm(forms.Form):
    file = forms.FileField(
        widget=UnfoldAdminFileFieldWidget,
        help_text="CSV, xlsx or JSON Lines, with the columns of the export.",
    )


class ExportForm(forms.Form):
    site = forms.IntegerField(required=False, min_value=1, max_value=10**15)


@page("tours/import/", DECIDE)
def import_tours(request: HttpRequest) -> HttpResponse:
    from curation.tours.files.imports import import_tour_file, import_uploaded_tours

    form = ImportForm(*bound(request))
    if form.is_valid():
        upload = form.cleaned_data["file"]
        if upload.size > _AT_ONCE:
            title, stored = f"Import tours from {upload.name}", store_upload(upload)
            return watch_job(
                request, title, import_uploaded_tours, upload=stored, author_id=request.user.pk
            )
        try:
            with as_file(upload) as file:
                outcome = import_tour_file(file, upload.name, request.user)
        except InputError as error:
            form.add_error("file", forms.ValidationError(str(error).splitlines()))
        else:
            messages.success(request, " ".join(outcome.lines()))
            return redirect("admin:tour_history")
    intro = (
        "A row with an id corrects that tour where it differs, and hides it if “hidden” is true. "
        "A row with a site and a name, and no id, adds a tour. If the file has an error, nothing "
        "is imported. An import can be undone."
    )
    return show(request, "form", "Import tours", form=form, intro=intro, submit="Import")


@page("tours/export/", VIEW)
def export_tours(request: HttpRequest) -> FileResponse:
    form = ExportForm(request.GET)
    site = form.cleaned_data["site"] if form.is_valid() else None
    kind = "csv" if request.GET.get("format") == "csv" else "jsonl"
    text = TextIOWrapper(TemporaryFile(), "utf-8", newline="")  # noqa: SIM115  # the reply closes it
    tours = rows.tour_rows(Tour.objects.filter(listing=site) if site else None)
    exports.write(tours, kind, exports.TOUR_COLUMNS, text)
    text.seek(0)
    return FileResponse(text.detach(), as_attachment=True, filename=f"tours.{kind}")
