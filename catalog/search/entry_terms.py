"""Put published operators and tours into the index, with all the terms that find them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from catalog.search.index import search_index
from catalog.search.terms import (
    activity_term,
    in_name,
    indexed_terms,
    kind_of_term,
    place_term,
    words_of,
)
from classifier.activities import activities, activities_in
from travelsite.core.batches import batches
from travelsite.core.bulk import insert_values
from travelsite.core.geo import country_name

_WORD_TABLE = "catalog_word"
_SHORTEST_WORD = 3


class Wording(NamedTuple):
    key: int
    name: str
    description: str  # its own prose
    other_text: str  # the names of its types and places, and of an operator's tours
    language: str
    paths: Sequence[str]  # of its places


def index_entries(entries: Sequence[Wording]) -> None:
    terms_by_key, used = {}, set[str]()
    for entry in entries:
        named, others = words_of(entry.name), words_of(f"{entry.description}\n{entry.other_text}")
        name_terms = indexed_terms(named, entry.language) | _activity_terms(entry.name)
        countries = [path.partition("/")[0] for path in entry.paths]
        terms_by_key[entry.key] = indexed_terms(others, entry.language).union(
            name_terms,
            in_name(name_terms),
            map(activity_term, activities_in(entry.description)),
            map(place_term, [*entry.paths, *countries]),
        )
        used.update(named, others)
    search_index().store(terms_by_key)
    words = sorted((word,) for word in used if len(word) >= _SHORTEST_WORD and word.isalpha())
    insert_values(_WORD_TABLE, ["text"], words, "DO NOTHING")


def reindex(apps: Any, editor: Any) -> None:
    """For a migration that follows a change in the terms."""
    for entries in batches(_published(apps)):
        index_entries(entries)


def _activity_terms(name: str) -> set[str]:
    named = [activities()[slug] for slug in activities_in(name)]
    kinds = {kind_of_term(x.types[0]) for x in named if x.types and not x.is_whole_type}
    return kinds.union(activity_term(x.slug) for x in named)


def _published(apps: Any) -> Iterator[Wording]:
    listings, tours = (apps.get_model("catalog", name).objects for name in ("Listing", "Tour"))
    type_names = dict(apps.get_model("classifier", "TourType").objects.values_list("slug", "name"))
    columns = ("name", "summary", "language", "types", "tags")

    def wording(key: int, row: Sequence[Any], more: Sequence[str] = ()) -> Wording:
        name, summary, language, types, tags = row
        text = [*more, *(f"{slug} {type_names.get(slug, '')}" for slug in types.split())]
        text += [f"{x['name']} {country_name(x.get('country'))}" for x in tags["places"]]
        paths = [place["path"] for place in tags["places"]]
        return Wording(key, name, summary, "\n".join(text), language, paths)

    for sites in batches(list(listings.values_list("pk", flat=True))):
        offered = defaultdict(list)
        for pk, site, *row in tours.filter(listing__in=sites).values_list(
            "pk", "listing", *columns
        ):
            offered[site].append(row[0])
            yield wording(pk, row)
        for site, *row in listings.filter(pk__in=sites).values_list("pk", *columns):
            yield wording(-site, row, offered[site])
