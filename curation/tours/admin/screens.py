"""The screens that list tours beside the page that they came from."""

import re
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from catalog.curated import operator_corrections
from catalog.models import Act, ExtractedTour, Listing, OperatorCorrection
from catalog.publishing import min_confidence, reason_unlisted
from classifier.labels import decide
from classifier.tour_types import TourTypes
from crawler.models import Page, Site
from curation.admin.pages import page, show
from curation.tours import lines
from curation.tours.admin.replies import DECIDE, VIEW
from travelsite.core.text import fold_words

_UNDOABLE = 50
_MOST_PARAGRAPHS = 1500
_QUOTED = {"price": "Price", "duration_minutes": "Duration"}


class ReaderForm(forms.Form):
    url = forms.CharField(required=False)
    name = forms.CharField(required=False, max_length=200)
    tour = forms.IntegerField(required=False, min_value=1, max_value=10**15)


def show_screen(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    return show(
        request, f"tours/{template}", title, may_decide=request.user.has_perm(DECIDE), **context
    )


@page("tours/operator/<int:site_id>/", VIEW)
def operator_tours(request: HttpRequest, site_id: int) -> HttpResponse:
    site = get_object_or_404(Site.objects.select_related("label", "prediction"), pk=site_id)
    guess, listing = getattr(site, "prediction", None), Listing.objects.filter(site=site).first()
    is_corrected = OperatorCorrection.objects.filter(site=site).exists()
    holds = operator_corrections({site.pk: guess.portrait if guess else {}})
    own = Act.objects.filter(
        author=request.user.pk, undone_by=None, origin="", revisions__number__site=site
    )
    undoable = own.exclude(pk__in=Act.objects.filter(undone_by__isnull=False).values("undone_by"))
    return show_screen(
        request,
        "operator",
        (listing and listing.name) or (guess and guess.name) or site.url,
        site=site,
        listing=listing,
        guess=guess,
        unlisted=reason_unlisted(site, decide(site, TourTypes()), min_confidence()),
        is_correction_lapsed=is_corrected and not holds,
        lines=lines.operator_lines(site.pk),
        acts=list(undoable.order_by("-pk").values_list("pk", flat=True).distinct()[:_UNDOABLE]),
    )


@page("tours/doubtful/", VIEW)
def doubtful_tours(request: HttpRequest) -> HttpResponse:
    about = "Published or held back, the tours that the model is least sure of."
    return _queue(request, "Doubtful tours", about, lines.doubtful_tours())


@page("tours/orphaned/", VIEW)
def orphaned_tours(request: HttpRequest) -> HttpResponse:
    about = (
        "Decisions whose tour is no longer found. Accept one to publish it all the same, or reset "
        "it. If the tour is there under another name, merge the two on the operator's screen."
    )
    return _queue(request, "Orphaned decisions", about, lines.orphaned_tours())


@page("tours/operator/<int:site_id>/page/", VIEW)
def tour_page_text(request: HttpRequest, site_id: int) -> HttpResponse:
    """A part of the screen: a stored page's text, with a tour's name marked in it."""
    form = ReaderForm(request.GET)
    asked = form.cleaned_data if form.is_valid() else dict.fromkeys(form.fields, "")
    pages = Page.objects.filter(site=site_id).defer("html", "links")
    url = asked["url"]
    shown = pages.filter(url__in=[url, url.partition("#")[0]]).first() if url else pages.first()
    found = ExtractedTour.objects.filter(pk=int(asked["tour"] or 0), site=site_id).first()
    support = found.clues.get("support", {}) if found else {}
    name = fold_words(asked["name"])
    paragraphs = re.split("\n+", shown.text, maxsplit=_MOST_PARAGRAPHS) if shown else []
    context = {
        "url": shown.url if shown else url,
        "is_link": (shown.url if shown else url).startswith(("http://", "https://")),
        "shown": shown,
        "pages": pages.values("url", "title"),
        "paragraphs": [(x, bool(name) and name in fold_words(x[:400])) for x in paragraphs],
        "quotes": {title: support[x] for x, title in _QUOTED.items() if x in support},
    }
    return render(request, "curation/tours/page_text.html", context)


def _queue(request: HttpRequest, title: str, about: str, waiting: QuerySet[Any]) -> HttpResponse:
    numbers = list(waiting.values_list("pk", flat=True)[: lines.A_SCREEN])
    shown = lines.with_operators(lines.lines_of(numbers))
    return show_screen(request, "queue", title, about=about, lines=shown, total=waiting.count())
