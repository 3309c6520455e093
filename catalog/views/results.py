"""The results page, as a list or as a map."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe
from pydantic import ValidationError

from catalog.addresses import query_string
from catalog.entries import entries
from catalog.formats import place_text
from catalog.search.criteria import SORTS, Criteria
from catalog.search.facets import Choice, facets
from catalog.search.overview import top_places
from catalog.search.results import Search
from catalog.search.themes import FEWEST_RESULTS, themes
from catalog.views.cards import Card, cards
from catalog.views.filter_links import applied_filters, ways_out
from classifier.tour_types import TourTypes

PAGE_SIZE = 24
_CHOICES_SHOWN = 7
_FILTERS = {
    "type": ("Type of tour", "checkbox"),
    "km": ("Distance", "radio"),
    "price": ("Price", "radio"),
    "duration": ("Duration", "checkbox"),
    "country": ("Country", "checkbox"),
    "language": ("Website language", "checkbox"),
}


@dataclass
class Filter:
    name: str
    title: str
    control: str
    choices: list[Choice]
    more: list[Choice]  # folded away


@require_safe
def results(request: HttpRequest, route: str = "search") -> HttpResponse:
    criteria, ignored = read_criteria(request.GET)
    search = Search(criteria, TourTypes())
    choices, query = facets(search), search.query
    context: dict[str, Any] = {
        "search": search,
        "criteria": criteria,
        "ignored": ignored,
        "route": route,
        "heading": _heading(search),
        "broadened": {x: search.types.find(slug) for x, slug in query.broadened.items()},
        "filters": _filters(choices),
        "currency": choices["price"][0].value[-3:] if choices["price"] else "",
        "currencies": sorted({"EUR", "USD", *filter(None, search.columns.labels["currency"])}),
        "applied": applied_filters(search, choices, route),
        "sorts": _sorts(search),
        "query": query_string(criteria, kind=search.kind),
        "has_themes": search.total >= FEWEST_RESULTS or criteria.theme,
    }
    if "themes" in request.GET:
        context["themes"] = themes(search)
    if not search.total:
        context["ways_out"], closest = ways_out(search, route)
        context["cards"] = result_cards(closest, closest.keys(6)) if closest else []
    elif route == "map":
        context["places"] = top_places(search, 24)
    else:
        page = page_of(search.total, request)
        context["page"] = page
        context["cards"] = result_cards(search, search.keys(PAGE_SIZE, page.start_index() - 1))
        if page.number == 1 and search.kind == "tours" and (query.words or search.area):
            keys = search.keys(3, among=search.everything & ~search.of_kind)
            context["operators"] = result_cards(search, keys)
    return render(request, "catalog/search.html", context)


@require_safe
def theme_links(request: HttpRequest) -> HttpResponse:
    """Clustering takes longer than searching, so the page asks for its themes afterwards."""
    criteria, _ = read_criteria(request.GET)
    route = "map" if request.GET.get("route") == "map" else "search"
    found = themes(Search(criteria, TourTypes()))
    context = {"criteria": criteria, "route": route, "themes": found}
    return render(request, "catalog/parts/themes.html", context)


def read_criteria(parameters: QueryDict) -> tuple[Criteria, list[str]]:
    """A damaged link still gives results. Also returns the parameters that had to be ignored."""
    values: dict[str, Any] = {}
    for name, field in Criteria.model_fields.items():
        if given := [text.strip() for text in parameters.getlist(name) if text.strip()]:
            values[name] = list(dict.fromkeys(given)) if field.default == [] else given[-1]
    try:
        return Criteria(**values), []
    except ValidationError as error:
        ignored = sorted({str(problem["loc"][0]) for problem in error.errors()})
    return Criteria(**{name: x for name, x in values.items() if name not in ignored}), ignored


def page_of(total: int, request: HttpRequest) -> Page[int]:
    return Paginator(range(total), PAGE_SIZE).get_page(request.GET.get("page"))


def result_cards(search: Search, keys: list[int]) -> list[Card]:
    return cards(entries(keys), search.types, search.kilometres(keys))


def _heading(search: Search) -> str:
    words, area, slugs = search.query.phrase, search.area, search.criteria.type
    heading = search.kind.capitalize()
    if len(slugs) == 1 and (kind := search.types.find(slugs[0])):
        heading = kind.name
    if heading == "Tours" and search.query.is_only_a_length:
        heading = words.capitalize()
    elif words:
        heading += f" for “{words}”"
    if area:
        where = "near" if area.is_point or search.query.km else "in"
        heading += f" {where} {place_text(area.spot.name, area.spot.country)}"
    return heading if search.conditions else f"All {search.kind}"


def _filters(choices: dict[str, list[Choice]]) -> list[Filter]:
    filters = []
    for name, (title, control) in _FILTERS.items():
        cut = _CHOICES_SHOWN if len(choices[name]) > _CHOICES_SHOWN + 2 else None
        shown, more = choices[name][:cut], choices[name][cut:] if cut else []
        shown += [choice for choice in more if choice.is_chosen]
        if shown:
            more = [choice for choice in more if not choice.is_chosen]
            filters.append(Filter(name, title, control, shown, more))
    return filters


def _sorts(search: Search) -> dict[str, str]:
    unusable = {"distance"} if search.distances is None else set()
    if search.kind == "operators":
        unusable |= {"duration", "-duration"}
    return {value: label for value, label in SORTS.items() if value not in unusable}
