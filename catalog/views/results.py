"""The results page, as a list or as a map."""

from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from pydantic import ValidationError

from catalog.addresses import query_string, search_url
from catalog.search.areas import Area, Spot
from catalog.search.criteria import SORTS, Criteria
from catalog.search.facets import Choice, facets
from catalog.search.overview import top_points
from catalog.search.query import read
from catalog.search.results import Search
from catalog.search.snapshot import current_snapshot
from catalog.search.themes import FEWEST_RESULTS, themes
from catalog.views.cards import Card, cards
from catalog.views.filter_links import applied_filters, ways_out, wish_links
from catalog.views.notices import heading, notices
from classifier.tour_types import TourTypes

PAGE_SIZE = 24
_OPERATORS_SHOWN = 3
_CHOICES_SHOWN = 7
_FILTERS = {
    "type": ("Type of tour", "checkbox"),
    "km": ("Distance", "radio"),
    "price": ("Price per person", "radio"),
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


@dataclass
class Outcome:
    """What templates know of a search.

    Their contexts live until a garbage collection, and a `Search` would keep an outdated snapshot.
    """

    kind: str
    noun: str
    total: int
    totals: dict[str, int]
    area: Area | None
    has_several_conditions: bool

    @classmethod
    def of(cls, search: Search) -> "Outcome":
        several = len(search.conditions) > 1 or len(search.query.wishes) > 1
        return cls(search.kind, search.noun, search.total, search.totals, search.area, several)


@dataclass
class Tile:
    spot: Spot
    href: str
    count: int


@require_safe
def results(request: HttpRequest, route: str = "search") -> HttpResponse:
    criteria, ignored = read_criteria(request.GET)
    types = TourTypes()
    if shown := request.GET.get("shown"):
        before, _ = read_criteria(QueryDict(shown.removeprefix("?")))
        return redirect(search_url(_after_typing(criteria, before, types), route))
    search = Search(criteria, types)
    choices = facets(search)
    # Links and filters keep to operators, even if the search chose them only for want of tours.
    kind = "operators" if search.kind == "operators" else criteria.kind
    context: dict[str, Any] = {
        "search": Outcome.of(search),
        "criteria": criteria.model_copy(update={"kind": kind}),
        "shown": _shown(criteria) if kind or criteria.place or criteria.box or criteria.km else "",
        "ignored": ignored,
        "route": route,
        "heading": heading(search),
        "notices": list(notices(search)),
        "wishes": wish_links(search, route),
        "filters": _filters(choices),
        "currency": choices["price"][0].value[-3:] if choices["price"] else "",
        "currencies": sorted({"EUR", "USD", *filter(None, search.columns.labels["currency"])}),
        "applied": applied_filters(search, choices, route),
        "sorts": _sorts(search),
        "query": query_string(criteria, kind=search.kind),
        "has_themes": search.total - len(search.close_matches) >= FEWEST_RESULTS or criteria.theme,
    }
    if "themes" in request.GET:
        context["themes"] = themes(search)
    if search.relaxed or not search.total:
        context["ways_out"], closest = ways_out(search, route)
    if not search.total:
        context["cards"] = result_cards(closest, closest.keys(6)) if closest else []
    elif route == "map":
        context["places"] = [
            Tile(spot, search_url(criteria, box=box, kind=kind), number)
            for spot, box, number in top_points(search, PAGE_SIZE)
        ]
    else:
        context |= _list(search, page_of(search.total, request))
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
    return cards(keys, search.types, search.kilometres(keys), search.close_matches)


def _list(search: Search, page: Page[int]) -> dict[str, Any]:
    keys = search.keys(PAGE_SIZE, page.start_index() - 1)
    if page.number == 1 and search.kind == "tours" and search.query.wishes:
        keys += search.best_keys(search.everything & ~search.of_kind, _OPERATORS_SHOWN)
    shown = result_cards(search, keys)
    listed = [x for x in shown if (x.key > 0) == (search.kind == "tours")]
    return {
        "page": page,
        "cards": [x for x in listed if not x.is_close_match],
        "close_matches": [x for x in listed if x.is_close_match],
        "operators": shown[len(listed) :],
    }


def _shown(criteria: Criteria) -> str:
    """The form sends this back, which tells what has been typed since."""
    return "?" + query_string(Criteria(q=criteria.q, near=criteria.near, kind=criteria.kind))


def _after_typing(criteria: Criteria, before: Criteria, types: TourTypes) -> Criteria:
    """A newly typed place takes the place of the area that was being looked at."""
    if (criteria.q, criteria.near) == (before.q, before.near):
        return criteria
    changes: dict[str, Any] = {"kind": before.kind}
    snapshot = current_snapshot()
    old, new = (
        read(Criteria(q=x.q, near=x.near), types, snapshot).place for x in (before, criteria)
    )
    if criteria.near != before.near or (new and new.label != (old and old.label)):
        changes |= {"place": "", "box": "", "km": None}
    return criteria.model_copy(update=changes)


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
    unusable = set() if search.has_centre else {"distance"}
    if search.kind == "operators":
        unusable |= {"duration", "-duration"}
    return {value: label for value, label in SORTS.items() if value not in unusable}
