"""The pages that start a job: a plain form, or an upload and then a look at its columns."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from unfold.admin import ModelAdmin

from recommender.admin.forms import ColumnsForm, FileForm
from recommender.ingest.uploads import Preview, preview_upload, start_import
from travelsite.core.errors import InputError
from travelsite.core.models import Job


class JobStarter(ModelAdmin):
    def job_page(
        self,
        request: HttpRequest,
        title: str,
        text: str,
        start: Callable[..., Job],
        form_class: type[forms.Form] = forms.Form,
    ) -> HttpResponse:
        """A form whose values are handed to `start`. Only a POST starts anything."""
        form = form_class(request.POST) if request.method == "POST" else form_class()
        if not form.is_valid():
            return self.page(request, "job_form", title=title, text=text, form=form)
        return redirect("admin:core_job_change", start(**form.cleaned_data).pk)

    def upload_page(self, request: HttpRequest, kind: str, text: str) -> HttpResponse:
        title, salt = f"Import {kind}", f"{kind} uploaded by {request.user.pk}"
        form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
        try:
            if signed := request.POST.get("preview"):
                preview: Preview = signing.loads(signed, salt=salt)
                columns = ColumnsForm(kind, preview, request.POST)
            elif form.is_valid():
                preview = preview_upload(kind, form.cleaned_data["file"])
                columns = ColumnsForm(kind, preview)
                signed = signing.dumps(preview, salt=salt, compress=True)
        except InputError as error:
            form.add_error("file", str(error))
        except signing.BadSignature:
            signed = ""  # the form asks for the file again
        if not signed:
            return self.page(request, "job_form", title=title, text=text, form=form, button="Next")
        if columns.is_valid():
            job = start_import(kind, preview["upload"], request.user, columns.options())
            return redirect("admin:core_job_change", job.pk)
        return self.page(
            request, "columns", title=title, form=columns, preview=preview, signed=signed
        )

    def page(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        context |= self.admin_site.each_context(request) | {"opts": self.opts}
        return TemplateResponse(request, f"recommender/{template}.html", context)
