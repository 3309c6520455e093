"""Name each cluster after the activities or the type that its texts are about, or not at all."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from classifier.activities import activities, find_activities
from classifier.topics.types import built_in_types
from travelsite.core.text import fold_words

_CHARACTERS = 3000  # read of each text
_MAIN = 0.5  # a text is about what it names at least half as often as what it names most
_ALONE = 0.55  # the share of a cluster's texts that must be about what names it
_IN_A_PAIR = 0.25  # or about each of two things, if together they reach `_TOGETHER`
_TOGETHER = 0.65
_FEWEST = 3  # texts about the second of a pair
_LIFT = 1.5  # times their share among the other texts

Table = NDArray[np.bool_]  # a row for each text, and a column for each thing that it may be about


def titles(texts: Sequence[str], assignments: Sequence[int]) -> list[str]:
    """In English, whatever the texts' languages. Empty for a cluster that has no one subject."""
    known = [x for x in activities().values() if not x.is_extra]
    types = [x for x in built_in_types() if x.slug != "other"]
    counts = np.zeros((len(texts), len(known)))
    for row, text in zip(counts, texts, strict=True):
        named = Counter(x.activity.slug for x in find_activities(fold_words(text[:_CHARACTERS])))
        row[:] = [named[x.slug] for x in known]
    of_type = np.array([[x.slug in own.types[:1] for x in types] for own in known])
    tables = [
        (_about(counts), [x.name for x in known]),
        (_about(counts @ of_type), [x.name for x in types]),
    ]
    clusters = np.array(assignments)
    return [_title(clusters == number, tables) for number in range(clusters.max() + 1)]


def _about(counts: NDArray[np.float64]) -> Table:
    return np.asarray((counts > 0) & (counts >= _MAIN * counts.max(axis=1, keepdims=True)))


def _title(members: NDArray[np.bool_], tables: list[tuple[Table, list[str]]]) -> str:
    """One activity is better than one type, and that than two of either."""
    pairs = []
    for about, names in tables:
        inside = about[members].mean(axis=0)
        outside = about[~members].sum(axis=0) / max(1, (~members).sum())
        shares = inside * (inside >= _LIFT * outside)
        first, second = np.argsort(-shares, kind="stable")[:2].tolist()
        if shares[first] >= _ALONE:
            return str(names[first])
        covered = about[members][:, [first, second]].any(axis=1).mean()
        if shares[second] >= max(_IN_A_PAIR, _FEWEST / members.sum()) and covered >= _TOGETHER:
            pairs.append(f"{names[first]}, {names[second].lower()}")
    return next(iter(pairs), "")
