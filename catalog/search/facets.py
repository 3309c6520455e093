"""The filters' choices. Each is counted as if its own filter were not set."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from catalog.formats import language_name, price_range_text
from catalog.money import price_steps, rates
from catalog.search.columns import Mask, count
from catalog.search.criteria import ANYWHERE_KM, DURATIONS
from catalog.search.results import Search
from catalog.search.snapshot import Snapshot
from classifier.tour_types import TourTypes
from travelsite.core.geo import country_name

_DISTANCES = (10, 25, 50, 100, 250, 500)


@dataclass
class Choice:
    value: str
    label: str
    count: int
    is_chosen: bool = False


def facets(search: Search) -> dict[str, list[Choice]]:
    """By the name of the parameter that takes the choice's value."""
    asked, snapshot = search.criteria, search.snapshot

    def rows(name: str) -> Mask:
        return (
            search.passing(but=name) & search.of_kind if name in search.conditions else search.found
        )

    languages = _counts(snapshot, "language", rows("language"))
    countries = country_counts(search, rows("country"))
    return {
        "type": type_choices(type_counts(search, rows("type")), search.types, asked.type),
        "km": _distances(search, rows("km")),
        "price": _prices(search, rows("price")),
        "duration": _durations(search, rows("duration")),
        "country": _by_count(countries, country_name, [code.upper() for code in asked.country]),
        "language": _by_count(languages, language_name, asked.language),
    }


def type_counts(search: Search, rows: Mask) -> dict[str, int]:
    snapshot = search.snapshot
    counts = {
        slug: search.count_with(rows, snapshot.labelled("types", [slug]))
        for slug in snapshot.type_slugs
    }
    return {slug: number for slug, number in counts.items() if number}


def country_counts(search: Search, rows: Mask) -> dict[str, int]:
    atlas = search.atlas
    counts = np.bincount(atlas.country_codes, search.columns.tally("place", rows)).tolist()
    pairs = zip(atlas.countries.tolist(), counts, strict=True)
    return {code.decode(): int(number) for code, number in pairs if code and number}


def _counts(snapshot: Snapshot, column: str, rows: Mask) -> dict[str, int]:
    pairs = zip(snapshot.columns.labels[column], snapshot.columns.tally(column, rows), strict=True)
    return {label: int(number) for label, number in pairs if label and number}


def type_choices(counts: Mapping[str, int], types: TourTypes, chosen: list[str]) -> list[Choice]:
    return _by_count(counts, types.name, [(types.current([slug]) or [slug])[0] for slug in chosen])


def _by_count(
    counts: Mapping[str, int], label: Callable[[str], str], chosen: list[str]
) -> list[Choice]:
    counts = dict.fromkeys(chosen, 0) | dict(counts)
    choices = [Choice(x, label(x), number, x in chosen) for x, number in counts.items()]
    return sorted(choices, key=lambda choice: (-choice.count, choice.label))


def _distances(search: Search, rows: Mask) -> list[Choice]:
    if not (search.area and search.query.place and search.has_centre):
        return []
    chosen = search.criteria.km
    usual = "In and around" if search.query.place.km else "In"
    label = f"{usual} {search.area.spot.name}"
    choices = [Choice("", label, count(rows & search.around(None)), chosen is None)]
    for km in sorted({*_DISTANCES, *([] if chosen is None else [chosen])}):
        label = f"Within {km:,g} km" if km < ANYWHERE_KM else "Any distance"
        is_tours = search.kind == "tours"
        within = search.selection.tours_within(km) if is_tours else search.around(km)
        choices.append(Choice(f"{km:g}", label, count(rows & within), km == chosen))
    return _offered(choices)


def _prices(search: Search, rows: Mask) -> list[Choice]:
    asked = search.criteria
    currency = asked.currency or asked.price[-3:] or _usual_currency(search, rows)
    steps = ["", *(f"{step:.2f}".removesuffix(".00") for step in price_steps(currency)), ""]
    bands = [f"{low}-{high}-{currency}" for low, high in pairwise(steps)]
    return _offered(
        [
            Choice(
                x,
                price_range_text(x),
                search.count_with(rows, search.snapshot.costing(x)),
                x == asked.price,
            )
            for x in dict.fromkeys(filter(None, [*bands, asked.price]))
        ]
    )


def _usual_currency(search: Search, rows: Mask) -> str:
    """The one that most of the results are priced in, if there is one."""
    counts = _counts(search.snapshot, "currency", rows)
    usual = [x for x, n in counts.items() if n * 2 > sum(counts.values()) and x in rates()]
    return usual[0] if usual else "EUR"


def _durations(search: Search, rows: Mask) -> list[Choice]:
    return _offered(
        [
            Choice(
                x,
                label,
                search.count_with(rows, search.snapshot.lasting(x)),
                x in search.criteria.duration,
            )
            for x, (label, _) in DURATIONS.items()
        ]
    )


def _offered(choices: list[Choice]) -> list[Choice]:
    return [choice for choice in choices if choice.count or choice.is_chosen]
