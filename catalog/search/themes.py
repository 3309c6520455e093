"""Group a search's results into named themes.

A sample of the results is clustered. A theme is then its cluster's most telling words, and holds
every result that has one of them. So a theme reaches past the sample, and a link to it lasts.
"""

import numpy as np

from catalog.models import Listing, Tour
from catalog.search.columns import Mask, first_rows
from catalog.search.facets import Choice
from catalog.search.reading import rows_holding
from catalog.search.results import Search
from catalog.search.terms import asked_terms, words_of
from catalog.search.vocabulary import FILLER
from classifier.clustering import cluster_texts

FEWEST_RESULTS = 6
_SAMPLE = 200
_LONGEST_TEXT = 400
_WORDS_A_THEME = 3
_MOST_THEMES = 6
_WIDEST = 0.85  # of the results; a wider theme would not narrow them


def themes(search: Search) -> list[Choice]:
    results = search.passing(but="theme") & search.of_kind
    total = int(results.sum())
    if total < FEWEST_RESULTS:
        return []
    asked = words_of(f"{search.criteria.q} {search.criteria.near}") + list(search.reading.words)
    used = {_stem(word) for word in [*asked, *FILLER]}
    clusters = cluster_texts(_sample(search, results)).terms[:_MOST_THEMES]
    names = [name for terms in clusters if (name := _fresh_words(terms, used))]
    holding = rows_holding(search.snapshot, [words_of(" ".join(name)) for name in names])
    choices = []
    for name, rows in zip(names, holding, strict=True):
        value, count = " ".join(name), int(np.count_nonzero(rows & results))
        if 1 < count <= total * _WIDEST:
            choices.append(Choice(value, theme_label(value), count, value == search.criteria.theme))
    return sorted(choices, key=lambda choice: -choice.count)


def theme_label(value: str) -> str:
    return ", ".join(value.split()).capitalize()


def _sample(search: Search, results: Mask) -> list[str]:
    columns = search.columns
    keys = np.abs(columns.keys[first_rows(-columns.appeal, results, _SAMPLE)]).tolist()
    model = Tour if search.kind == "tours" else Listing
    rows = model.objects.filter(pk__in=keys).order_by("pk").values_list("name", "summary")
    return [f"{name}\n{summary}"[:_LONGEST_TEXT] for name, summary in rows]


def _fresh_words(terms: list[str], used: set[str]) -> list[str]:
    """The first few that neither the query nor an earlier theme has."""
    fresh: list[str] = []
    for term in terms:
        words = words_of(term)
        if len(fresh) < _WORDS_A_THEME and len(words) == 1 and _stem(words[0]) not in used:
            used.add(_stem(words[0]))
            fresh.append(term)
    return fresh


def _stem(word: str) -> str:
    return asked_terms(word, ())[0]
