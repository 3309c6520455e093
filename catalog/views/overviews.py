"""The home page, and the pages for types and places."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from catalog.addresses import query_string
from catalog.models import Place
from catalog.search.criteria import Criteria
from catalog.search.overview import countries, styles, top_places
from catalog.search.related import varied_keys
from catalog.search.results import Search
from catalog.search.themes import FEWEST_RESULTS, themes
from catalog.views.cards import Card
from catalog.views.results import result_cards
from catalog.views.stays import stays_near
from classifier.tour_types import TourTypes


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    search = Search(Criteria(), TourTypes())
    context = _overview(search) | {"countries": countries(search)}
    return render(request, "catalog/home.html", context)


@require_safe
def places(request: HttpRequest) -> HttpResponse:
    search = Search(Criteria(), TourTypes())
    context = {"search": search, "countries": countries(search), "places": top_places(search, 16)}
    return render(request, "catalog/places.html", context)


@require_safe
def place(request: HttpRequest, path: str) -> HttpResponse:
    found = get_object_or_404(Place, pk=path)
    search = Search(Criteria(place=path), TourTypes())
    if not search.everything.any():
        raise Http404
    context = _overview(search, request) | {"place": found, "stay": stays_near(found)}
    return render(request, "catalog/place.html", context)


@require_safe
def tour_type(request: HttpRequest, slug: str) -> HttpResponse:
    types = TourTypes()
    if not (kind := types.find(slug)):
        raise Http404
    if kind.slug != slug:
        return redirect("catalog:type", kind.slug, permanent=True)
    context = _overview(Search(Criteria(type=[slug]), types), request) | {"kind": kind}
    return render(request, "catalog/type.html", context)


def _overview(search: Search, request: HttpRequest | None = None) -> dict[str, Any]:
    def some(are_tours: bool, count: int) -> list[Card]:
        rows = search.everything & (search.columns.is_tour == are_tours)
        return result_cards(search, varied_keys(search.columns, rows, count))

    context = {
        "search": search,
        "criteria": search.criteria,
        "route": "search",
        "query": query_string(search.criteria),
        "cards": some(True, 8),
        "operators": some(False, 4),
        "styles": styles(search),
        "places": top_places(search, 8),
        "has_themes": search.total >= FEWEST_RESULTS,
    }
    return context | {"themes": themes(search)} if request and "themes" in request.GET else context
