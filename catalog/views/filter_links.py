"""Links that widen a search: one to drop each wish and filter, and ways out of a poor result."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from catalog.addresses import search_url
from catalog.search.criteria import ANYWHERE_KM, Criteria
from catalog.search.facets import Choice
from catalog.search.results import Search
from catalog.search.theme_values import theme_label

_MOST_WAYS = 4
_WITHOUT = {
    "type": "Any type",
    "price": "Any price",
    "duration": "Any duration",
    "country": "Any country",
    "language": "Any language",
    "theme": "Any theme",
    "box": "The whole map",
}


@dataclass
class Link:
    label: str
    href: str
    count: int = 0
    is_unmet: bool = False


def wish_links(search: Search, route: str) -> list[Link]:
    """What was understood of the query."""
    return [
        Link(
            wish.label,
            search_url(search.criteria, route, **search.query.without(wish)),
            is_unmet=search.relaxed.get(wish) == "dropped" and search.total > 0,
        )
        for wish in search.query.wishes
    ]


def applied_filters(search: Search, choices: dict[str, list[Choice]], route: str) -> list[Link]:
    criteria, links = search.criteria, []
    if criteria.theme:
        links.append(Link(theme_label(criteria.theme), search_url(criteria, route, theme=None)))
    if criteria.box:
        links.append(Link("Map area", search_url(criteria, route, box=None)))
    for name, offered in choices.items():
        chosen = [choice for choice in offered if choice.is_chosen and choice.value]
        for choice in chosen:
            others = [other.value for other in chosen if other is not choice]
            links.append(Link(choice.label, search_url(criteria, route, **{name: others})))
    return links


def ways_out(search: Search, route: str) -> tuple[list[Link], Search | None]:
    """Wider searches that meet all that is left of them, and the first of these."""
    links, closest = [], None
    for label, changes in _widenings(search):
        values = search.criteria.model_dump() | changes
        criteria = Criteria(**{name: x for name, x in values.items() if x is not None})
        wider = Search(criteria, search.types, search.snapshot)
        if wider.total and (not search.total or not wider.relaxed):
            links.append(Link(label, search_url(criteria, route), wider.total))
            closest = closest or wider
        if len(links) == _MOST_WAYS:
            break
    return links, closest


def _widenings(search: Search) -> Iterator[tuple[str, dict[str, Any]]]:
    query = search.query
    for name, label in _WITHOUT.items():
        if name in search.conditions and not search.total:
            yield label, {name: None}
    if search.has_centre:
        yield "Further away", {"km": ANYWHERE_KM, "sort": "distance"}
    elif query.place and len(query.wishes) > 1:
        yield "Anywhere", query.without(query.place)
    for wish in query.wishes[:_MOST_WAYS] if not search.total else []:
        if wish is not query.place and len(query.wishes) + len(search.conditions) > 2:
            yield f"Without “{wish.typed}”", query.without(wish)
