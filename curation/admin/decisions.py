"""The two queues that need a yes or a no, not a label: suggested sites and duplicates."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.models import SuggestedSite
from crawler.models import Site
from crawler.sites import add_sites
from curation.admin.pages import LABEL, page, show
from curation.models import CopyVerdict
from curation.review.copies import decide_copy, undecided_copies

_A_PAGE = 25
_RECENT = 10


class SuggestionForm(forms.Form):
    suggestion = forms.ModelChoiceField(SuggestedSite.objects.all())
    status = forms.ChoiceField(choices=SuggestedSite.Status.choices)


class CopyForm(forms.Form):
    site = forms.ModelChoiceField(Site.objects.all())
    is_copy = forms.NullBooleanField()


@page("suggested/", "catalog.change_suggestedsite")
def suggested(request: HttpRequest) -> HttpResponse:
    status = SuggestedSite.Status
    if (form := SuggestionForm(request.POST)).is_valid():
        suggestion, wanted = form.cleaned_data["suggestion"], form.cleaned_data["status"]
        expected = status.REJECTED if wanted == status.WAITING else status.WAITING
        with transaction.atomic():
            rows = SuggestedSite.objects.filter(pk=suggestion.pk, status=expected)
            if not rows.update(status=wanted):
                messages.warning(request, f"Someone has already decided on {suggestion}.")
            elif wanted == status.ACCEPTED:
                add_sites([suggestion.url])
                messages.success(request, f"{suggestion} is added and queued for crawling.")
        return redirect(request.get_full_path())
    waiting = SuggestedSite.objects.filter(status=status.WAITING).order_by("pk")
    return show(
        request,
        "suggested",
        "Suggested sites",
        rows=Paginator(waiting, _A_PAGE).get_page(request.GET.get("page")),
        rejected=SuggestedSite.objects.filter(status=status.REJECTED).order_by("-pk")[:_RECENT],
    )


@page("duplicates/", LABEL)
def duplicates(request: HttpRequest) -> HttpResponse:
    if (form := CopyForm(request.POST)).is_valid():
        site = form.cleaned_data["site"]
        if earlier := decide_copy(site.pk, form.cleaned_data["is_copy"], request.user):
            messages.warning(request, f"{earlier.author} has already decided on {site}: {earlier}.")
        return redirect(request.get_full_path())
    waiting = undecided_copies().prefetch_related("duplicate_of").order_by("duplicate_of", "pk")
    return show(
        request,
        "duplicates",
        "Duplicates",
        rows=Paginator(waiting, _A_PAGE).get_page(request.GET.get("page")),
        decided=CopyVerdict.objects.select_related("site", "author").order_by("-made_at")[:_RECENT],
    )
