"""Links that widen a search: one to drop each filter, and ways out of an empty result."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from catalog.addresses import search_url
from catalog.search.criteria import ANYWHERE_KM
from catalog.search.facets import Choice
from catalog.search.results import Search
from catalog.search.themes import theme_label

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


def applied_filters(search: Search, choices: dict[str, list[Choice]], route: str) -> list[Link]:
    criteria, links = search.criteria, []
    if criteria.theme:
        links.append(Link(theme_label(criteria.theme), search_url(criteria, route, theme=None)))
    if criteria.box:
        links.append(Link("Map area", search_url(criteria, route, box=None)))
    if criteria.place:
        name = search.area.spot.name if search.area else criteria.place
        links.append(Link(name, search_url(criteria, route, place=None, km=None)))
    for name, offered in choices.items():
        chosen = [choice for choice in offered if choice.is_chosen and choice.value]
        for choice in chosen:
            others = [other.value for other in chosen if other is not choice]
            links.append(Link(choice.label, search_url(criteria, route, **{name: others})))
    return links


def ways_out(search: Search, route: str) -> tuple[list[Link], Search | None]:
    """Searches with one condition less that do find something, and the first of them."""
    links, closest = [], None
    for condition, label, changes in _loosenings(search):
        if count := int((search.passing(but=condition) & search.of_kind).sum()):
            links.append(Link(label, search_url(search.criteria, route, **changes), count))
            closest = closest or search.without(condition, changes.get("sort"))
    return links[:_MOST_WAYS], closest


def _loosenings(search: Search) -> Iterator[tuple[str, str, dict[str, Any]]]:
    for name, label in _WITHOUT.items():
        if name in search.conditions:
            yield name, label, {name: None}
    words = list(search.query.words)
    if search.distances is not None:
        yield "km", "Further away", {"km": ANYWHERE_KM, "sort": "distance"}
    elif "km" in search.conditions:
        yield "km", "Anywhere", {"q": " ".join(words), "near": None, "place": None, "km": None}
    for word in words if len(search.conditions) > 1 else []:
        rest = [other for other in words if other != word] + search.query.place_tokens
        yield f"word:{word}", f"Without “{word}”", {"q": " ".join(rest)}
