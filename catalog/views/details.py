"""The pages for one tour and for one operator."""

from typing import Any
from urllib.parse import unquote

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from catalog import entries
from catalog.addresses import origin
from catalog.feeds.records import place_tags, source_of, type_tags
from catalog.models import Listing, Tour, Withdrawal
from catalog.search.related import related
from catalog.views.cards import card, cards
from catalog.views.markup import operator_markup, tour_markup
from catalog.views.results import PAGE_SIZE, page_of
from catalog.views.stays import stays_near
from classifier.tour_types import TourTypes
from crawler.urls.normalize import host_of


@require_safe
def tour(request: HttpRequest, number: str, slug: str = "") -> HttpResponse:
    found = entries.tours().filter(pk=int(number)).first()
    if found is None or request.path != _path(found):
        return _elsewhere(request, found, int(number))
    types = TourTypes()
    siblings = entries.tours().filter(listing=found.listing_id).exclude(pk=found.pk).order_by("pk")
    context = _details(found, types) | {
        "markup": tour_markup(found, origin(request)),
        "siblings": cards(siblings[:4], types),
        "stay": stays_near(found.place),
    }
    return render(request, "catalog/tour.html", context)


@require_safe
def operator(request: HttpRequest, number: str, slug: str = "") -> HttpResponse:
    found = entries.operators().filter(pk=int(number)).first()
    if found is None or request.path != _path(found):
        return _elsewhere(request, found, -int(number))
    types, page = TourTypes(), page_of(found.tour_count, request)
    skipped = (page.number - 1) * PAGE_SIZE
    own = entries.tours().filter(listing=found).order_by("pk")[skipped : skipped + PAGE_SIZE]
    context = _details(found, types) | {
        "markup": operator_markup(found, origin(request)),
        "cards": cards(own, types),
        "page": page,
        "verdict": source_of(found.tags["verdict"]),
    }
    return render(request, "catalog/operator.html", context)


def _details(entry: Listing | Tour, types: TourTypes) -> dict[str, Any]:
    others = related(entry)
    return {
        "entry": entry,
        "own": card(entry, types),
        "host": host_of(entry.url).removeprefix("www."),
        "type_tags": type_tags(entry, types),
        "place_tags": place_tags(entry),
        "similar": cards(others.similar, types),
        "nearby": cards(others.nearby, types, others.distances),
    }


def _path(entry: Listing | Tour) -> str:
    return unquote(entry.get_absolute_url())


def _elsewhere(request: HttpRequest, entry: Listing | Tour | None, key: int) -> HttpResponse:
    """The number alone decides, so a link outlives a change of name."""
    if entry:
        return redirect(entry)  # not permanent: a browser would loop if the name changed back
    if Withdrawal.objects.filter(pk=key).exists():
        return render(request, "410.html", status=410)
    raise Http404
