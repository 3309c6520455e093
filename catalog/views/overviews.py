"""The home page, and the pages for types and places."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from catalog.addresses import query_string, route, search_url
from catalog.models import Place
from catalog.search.criteria import Criteria
from catalog.search.overview import countries, styles, top_places
from catalog.search.related import varied_keys
from catalog.search.results import Search
from catalog.search.themes import FEWEST_RESULTS, themes
from catalog.views.results import Outcome, Tile, result_cards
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
    context = {
        "search": Outcome.of(search),
        "countries": countries(search),
        "places": _tiles(search, 16),
    }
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
    def picks() -> list[int]:
        tours, operators = (search.everything & x for x in (columns.is_tour, ~columns.is_tour))
        return varied_keys(columns, tours, 8) + varied_keys(columns, operators, 4)

    columns, query = search.columns, query_string(search.criteria)
    shown = result_cards(search, search.snapshot.remembered(("picks", query), picks))
    context = {
        "search": Outcome.of(search),
        "criteria": search.criteria,
        "route": "search",
        "query": query,
        "cards": [card for card in shown if card.key > 0],
        "operators": [card for card in shown if card.key < 0],
        "styles": styles(search),
        "places": _tiles(search, 8),
        "has_themes": search.total >= FEWEST_RESULTS,
    }
    return context | {"themes": themes(search)} if request and "themes" in request.GET else context


def _tiles(search: Search, number: int) -> list[Tile]:
    """A type's tile leads to that type at the place, and any other to the place's page."""
    kind = "operators" if search.kind == "operators" else None

    def href(path: str) -> str:
        if search.criteria.type:
            return search_url(search.criteria, place=path, kind=kind)
        return route("place", path)

    question = ("tiles", query_string(search.criteria), number)
    top = search.snapshot.remembered(question, lambda: top_places(search, number))
    return [Tile(spot, href(spot.path), count) for spot, count in top]
