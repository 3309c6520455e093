"""Group a search's results into themes that a traveller understands.

The names come first: activities and phrases that several of the tours' names share. A theme then
holds every result that has it in its name, so it reaches past the sample, and a link to it lasts.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from catalog.models import Tour
from catalog.search.columns import Mask, count, lowest
from catalog.search.facets import Choice
from catalog.search.lengths import take_length
from catalog.search.query import ActivityWish
from catalog.search.results import Search
from catalog.search.theme_values import theme_label, theme_rows
from catalog.search.typed_text import Span, Token, TypedText
from catalog.search.vocabulary import LANDFORMS
from classifier.activities import activities, activities_in, find_activities
from classifier.taggers import gazetteer

FEWEST_RESULTS = 6
_SAMPLE = 200
_FEWEST_FOR_ACTIVITY, _FEWEST_FOR_PHRASE = 2, 3  # tours
_MOST_CANDIDATES = 14
_MOST_THEMES = 7
_NARROWEST, _WIDEST = 0.015, 0.85  # of the results; a wider theme would not narrow them
_MOST_OVERLAP = 0.8  # of two themes' results together; with more they say the same
_EVERYDAY_WORD = 4.6  # on the Zipf scale; a phrase of only such words is seldom a name


class Theme(NamedTuple):
    value: str
    rows: Mask
    size: int


def themes(search: Search) -> list[Choice]:
    results = search.passing(but="theme") & search.of_kind
    if (total := count(results)) - len(search.close_matches) < FEWEST_RESULTS:
        return []
    asked = {wish.activity.slug for wish in _asked(search)}
    found: list[Theme] = []
    for value in [x for x in _candidates(search, results) if x not in asked][:_MOST_CANDIDATES]:
        rows = theme_rows(value, search.snapshot) & results
        theme = Theme(value, rows, count(rows))
        is_useful = max(2, total * _NARROWEST) <= theme.size <= total * _WIDEST
        if is_useful and not any(_is_like(theme, x) for x in found):
            found.append(theme)
    chosen = search.criteria.theme
    return [
        Choice(x.value, theme_label(x.value), x.size, x.value == chosen)
        for x in sorted(found[:_MOST_THEMES], key=lambda theme: -theme.size)
    ]


def _is_like(a: Theme, b: Theme) -> bool:
    both = count(a.rows & b.rows)
    return both > _MOST_OVERLAP * (a.size + b.size - both)


def _candidates(search: Search, results: Mask) -> list[str]:
    """The most promising first. A subject goes before a quality such as being private."""
    columns = search.columns
    tours = results if search.kind == "tours" else columns.of_operators(results) & columns.is_tour
    rows = np.flatnonzero(tours)
    keys = columns.keys[rows[lowest(rows * 0.6180339887498949 % 1, _SAMPLE)]].tolist()
    sample = set(Tour.objects.filter(pk__in=keys).values_list("name", "language", "types"))

    named = Counter(x for name, _, types in sample for x in _subjects(name, types, search))
    own_types = set(search.types.current(search.criteria.type))
    own_types.update(x.types[0] for x in _asked(search) if x.types)
    merits = {}
    for slug, uses in named.items():
        activity = activities()[slug]
        is_asked = activity.is_whole_type and activity.types[0] in own_types
        if uses >= _FEWEST_FOR_ACTIVITY and not is_asked:
            merits[slug] = uses * (0.4 if activity.is_extra else 1)
    # The pages are in English, and a row of themes does not mix languages.
    phrases = _phrases([name for name, language, _ in sample if language == "en"], search)
    merits |= {phrase: uses * 0.6 for phrase, uses in phrases.items()}
    return sorted(merits, key=lambda value: (-merits[value], value))


def _asked(search: Search) -> list[ActivityWish]:
    return [wish for wish in search.query.wishes if isinstance(wish, ActivityWish)]


def _subjects(name: str, types: str, search: Search) -> Iterator[str]:
    """The activities in a name that the tour's types bear out: a dive safari is no safari."""
    for slug in activities_in(name):
        fitting = search.types.current(activities()[slug].types)
        if not fitting or not set(fitting).isdisjoint(types.split()):
            yield slug


def _phrases(names: list[str], search: Search) -> dict[str, int]:
    """Runs of two or three words that stand whole, between small words, in several names."""
    uses = Counter(phrase for name in names for phrase in set(_whole_runs(name)))
    shared = [phrase for phrase, number in uses.items() if number >= _FEWEST_FOR_PHRASE]
    if not shared:
        return {}
    asked = set(TypedText(f"{search.criteria.q} {search.criteria.near}").plain.split())
    are_places = gazetteer().are_place_names([" ".join(x) for x in shared])
    return {
        "-".join(word.capitalize() for word in words): uses[words]
        for words, is_place in zip(shared, are_places, strict=True)
        if not (is_place or asked.issuperset(words) or gazetteer().are_place_names(words).any())
        and gazetteer().commonness(words, "en").min() < _EVERYDAY_WORD
    }


def _whole_runs(name: str) -> Iterator[tuple[str, ...]]:
    typed = TypedText(name)
    take_length(typed)
    for start, stop, _ in find_activities(typed.plain):
        typed.take(Span(start, stop))
    runs: list[list[Token]] = []
    for token in (x for x in typed.telling_words() if not x.text.isdigit()):
        if runs and typed.text[runs[-1][-1].span.stop : token.span.start] == " ":
            runs[-1].append(token)
        else:
            runs.append([token])
    for run in runs:
        words = tuple(token.text for token in run)
        is_plain = all(x.isascii() and x.isalpha() and x not in LANDFORMS for x in words)
        if 2 <= len(words) <= 3 and is_plain:
            yield words
