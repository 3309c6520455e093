"""Add sites from a list that is pasted, uploaded or named by its address."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.widgets import UnfoldAdminFileFieldWidget

from crawler.seeds import Seeds, read_seeds
from crawler.sites import add_sites as store_sites
from crawler.urls.typed import read_address
from curation.admin.pages import as_file, bound, page, show, watch_job
from curation.pipeline.progress import counted
from travelsite.core.errors import InputError
from travelsite.core.files.sources import is_url

_PROBLEMS_SHOWN = 500


class AddSitesForm(forms.Form):
    pasted = forms.CharField(
        label="Paste addresses",
        required=False,
        strip=False,  # so that line numbers stay right
        widget=forms.Textarea({"rows": 9, "placeholder": "fjord-paddlers.example"}),
        help_text="One a line, or cells copied from a spreadsheet.",
    )
    file = forms.FileField(
        widget=UnfoldAdminFileFieldWidget,
        label="Or upload a list",
        required=False,
        help_text="Text, CSV, TSV, xlsx, a saved page or a bookmarks file.",
    )
    address = forms.CharField(label="Or give a list's address", required=False)
    again = forms.BooleanField(label="Also crawl again those already read", required=False)

    def clean_pasted(self) -> Seeds | None:
        if not self.cleaned_data["pasted"].strip():
            return None
        with as_file(self.cleaned_data["pasted"]) as file:
            return _read(file, "The pasted list")

    def clean_file(self) -> Seeds | None:
        if not (upload := self.cleaned_data["file"]):
            return None
        with as_file(upload) as file:
            return _read(file, upload.name)

    def clean_address(self) -> Seeds | None:
        address = self.cleaned_data["address"]
        if address and not is_url(address):  # anything else would be opened as a path
            raise forms.ValidationError("The address must start with http:// or https://.")
        return _read(address, address) if address else None

    def clean(self) -> None:
        if not self.errors and not self.lists():
            raise forms.ValidationError("Paste some addresses, or name a list.")

    def lists(self) -> list[Seeds]:
        return [x for x in self.cleaned_data.values() if isinstance(x, Seeds)]


def _read(given: Any, name: str) -> Seeds:
    try:
        return read_seeds(given, name)
    except InputError as error:
        raise forms.ValidationError(str(error).splitlines()) from error


@page("add-sites/", "crawler.add_site")
def add_sites(request: HttpRequest) -> HttpResponse:
    form = AddSitesForm(*bound(request))
    problems = []
    if form.is_valid():
        urls = (url for seeds in form.lists() for url in seeds.urls)
        added = store_sites(urls, again=form.cleaned_data["again"])
        messages.success(request, f"{counted(len(added.ids), 'site')}, {added.new:,} new.")
        problems = [problem for seeds in form.lists() for problem in seeds.problems]
        if not problems:
            return redirect("admin:index")
        form = AddSitesForm()
    return show(
        request,
        "form",
        "Add sites",
        form=form,
        intro="Each site is crawled and tagged, and published if it is a tour operator.",
        submit="Add and crawl",
        problems=problems[:_PROBLEMS_SHOWN],
        problem_count=len(problems),
    )


class DiscoverForm(forms.Form):
    directories = forms.CharField(
        label="Directory pages",
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 4}),
        help_text="One address a line. Leave it empty to follow the known operators' links.",
    )
    budget = forms.IntegerField(
        label="Budget of fetches", min_value=10, max_value=1_000_000, initial=500
    )

    def clean_directories(self) -> list[str]:
        urls, problems = [], []
        for number, line in enumerate(self.cleaned_data["directories"].splitlines(), 1):
            try:
                urls += [read_address(line)] if line.strip() else []
            except ValueError as error:
                problems.append(f"Line {number}: {error}.")
        if problems:
            raise forms.ValidationError(problems)
        return urls


@page("discover/", "crawler.add_site")
def discover_operators(request: HttpRequest) -> HttpResponse:
    from curation.discovery.explorer import discover

    form = DiscoverForm(*bound(request))
    if form.is_valid():
        return watch_job(request, "Discover operators", discover, **form.cleaned_data)
    intro = "The most promising links are followed first, until the budget is spent."
    return show(request, "form", "Discover operators", form=form, intro=intro, submit="Start")
