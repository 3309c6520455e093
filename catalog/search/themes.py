"""Group a search's results into named themes.

A sample of the results is clustered. A theme is then its cluster's most telling words, and holds
every result that has one of them. So a theme reaches past the sample, and a link to it lasts.
"""

from collections import Counter

import numpy as np

from catalog.models import Listing, Tour
from catalog.search.columns import Mask, first_rows
from catalog.search.facets import Choice
from catalog.search.query import rows_holding
from catalog.search.results import MOST_THEME_WORDS, Search
from catalog.search.terms import asked_terms, indexed_terms, words_of
from catalog.search.vocabulary import FILLER
from classifier.clustering import cluster_texts

FEWEST_RESULTS = 6
_SAMPLE = 160
_LONGEST = 300  # characters of a summary
_WORDS_A_LABEL = 3
_RAREST = 0.15  # the least share of a cluster that has one of its words
_EXCLUSIVE = 0.66  # the least share of a word's uses that lies in its cluster
_MOST_CLUSTERS = 14
_MOST_THEMES = 7
_WIDEST = 0.85  # of the results; a wider theme would not narrow them


def themes(search: Search) -> list[Choice]:
    results = search.passing(but="theme") & search.of_kind
    total = int(results.sum())
    if total < FEWEST_RESULTS:
        return []
    asked = words_of(f"{search.criteria.q} {search.criteria.near}") + list(search.query.words)
    used = {_stem(word) for word in [*asked, *FILLER]}
    names = _names(_sample(search, results), used)
    holding = rows_holding(search.snapshot, [words_of(" ".join(name)) for name in names])
    choices = []
    for name, rows in zip(names, holding, strict=True):
        value, count = " ".join(name), int(np.count_nonzero(rows & results))
        if 1 < count <= total * _WIDEST:
            choices.append(Choice(value, theme_label(value), count, value == search.criteria.theme))
    return sorted(choices, key=lambda choice: -choice.count)[:_MOST_THEMES]


def theme_label(value: str) -> str:
    return ", ".join(value.split()[:_WORDS_A_LABEL]).capitalize()


def _sample(search: Search, results: Mask) -> list[tuple[str, str]]:
    """Titles and summaries. A title ends in its type, which texts in any language then share."""
    columns = search.columns
    keys = np.abs(columns.keys[first_rows(-columns.appeal, results, _SAMPLE)]).tolist()
    model = Tour if search.kind == "tours" else Listing
    rows = model.objects.filter(pk__in=keys).order_by("pk").values_list("name", "types", "summary")
    return [(f"{name}\n{types.partition(' ')[0]}", text[:_LONGEST]) for name, types, text in rows]


def _names(sample: list[tuple[str, str]], used: set[str]) -> list[list[str]]:
    """Each cluster's terms that its texts share and others mostly lack, most shared first."""
    texts = ["\n".join(parts) for parts in sample]
    # More clusters than the method would choose: small, pure ones get the better names.
    count = max(2, min(round(1.7 * len(texts) ** 0.5), len(texts) // 3, _MOST_CLUSTERS))
    clustering, names = cluster_texts(texts, count), []
    stems = [indexed_terms(words_of(text), "en") for text in texts]
    everywhere = Counter(stem for own in stems for stem in own)
    for cluster, terms in enumerate(clustering.terms):
        members = [at for at, own in enumerate(clustering.assignments) if own == cluster]
        inside = Counter(stem for at in members for stem in stems[at])
        # A word that no title has is mostly filler, such as "perfect" or "bring".
        titled = indexed_terms(words_of(" ".join(sample[at][0] for at in members)), "en") - used
        fewest, shared = max(2, len(members) * _RAREST), {}
        for term in terms:
            stem = " ".join(map(_stem, words_of(term)))
            if stem in titled and inside[stem] >= max(fewest, everywhere[stem] * _EXCLUSIVE):
                used.add(stem)
                shared[term] = inside[stem]
        names.append(sorted(shared, key=shared.__getitem__, reverse=True)[:MOST_THEME_WORDS])
    return list(filter(None, names))


def _stem(word: str) -> str:
    return asked_terms(word, ())[0]
