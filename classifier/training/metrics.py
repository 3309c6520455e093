"""Scores with their 95% intervals."""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from classifier.methods.corpus import PLACES, TYPES, VERDICT, Labelled
from classifier.tags import Tags
from classifier.training.scores import (
    ClassScores,
    Confusion,
    FieldScores,
    Figure,
)
from travelsite.core.geo import km

Pairs = Sequence[tuple[Labelled, Tags]]

NEAR_KM = 161  # 100 miles, the usual threshold in geolocation
NO_PLACE_KM = 20_000
NO_TYPE = "(none)"
_VERDICTS = {True: "operator", False: "not operator"}
_Z = 1.96
_RESAMPLES = 1000


def proportion(hits: int, total: int) -> Figure | None:
    """With Wilson's interval, which stays sound for few labels and near 0 or 1."""
    if not total:
        return None
    centre = (hits + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(hits * (total - hits) / total + _Z**2 / 4) / (total + _Z**2)
    return _figure(hits / total, max(0, centre - reach), min(1, centre + reach))


def is_right(field: str, label: Labelled, tags: Tags) -> bool:
    """The verdict is the label's, the first type one of its own, the first place near one."""
    if field == VERDICT:
        return tags.verdict.is_operator == label.is_operator
    if field == TYPES:
        return bool(tags.types) and tags.types[0].slug in label.types
    return _miss_km(label, tags) <= NEAR_KM


def accuracy(field: str, pairs: Pairs) -> Figure | None:
    return proportion(sum(is_right(field, *pair) for pair in pairs), len(pairs))


def field_scores(field: str, pairs: Pairs) -> FieldScores:
    return FieldScores(labels=len(pairs), accuracy=accuracy(field, pairs)) | _DETAILS[field](pairs)


def _verdict_details(pairs: Pairs) -> FieldScores:
    said = [(_VERDICTS[bool(x.is_operator)], _VERDICTS[y.verdict.is_operator]) for x, y in pairs]
    sets = [({true}, {given}) for true, given in said]
    operator = {_VERDICTS[True]}
    return {
        "f1": _f1([(true & operator, given & operator) for true, given in sets]),
        "mean_confidence": round(statistics.fmean(tags.verdict.confidence for _, tags in pairs), 4),
        "classes": _class_scores(sets),
        "confusion": _confusion(said),
    }


def _type_details(pairs: Pairs) -> FieldScores:
    sets = [(set(label.types), {tag.slug for tag in tags.types}) for label, tags in pairs]
    firsts = [(label.types, tags.types[0].slug if tags.types else NO_TYPE) for label, tags in pairs]
    # A first type that is any of the label's stands on the diagonal.
    said = [(given if given in true else true[0], given) for true, given in firsts]
    return {"f1": _f1(sets), "classes": _class_scores(sets), "confusion": _confusion(said)}


def _place_details(pairs: Pairs) -> FieldScores:
    in_country = sum(
        any(given.country == true.country for given in tags.places[:1] for true in label.places)
        for label, tags in pairs
    )
    return {
        "country_right": proportion(in_country, len(pairs)),
        "median_km": round(statistics.median(_miss_km(*pair) for pair in pairs), 1),
    }


_DETAILS: dict[str, Callable[[Pairs], FieldScores]] = {
    VERDICT: _verdict_details,
    TYPES: _type_details,
    PLACES: _place_details,
}


def _miss_km(label: Labelled, tags: Tags) -> float:
    misses = (km(a.lat, a.lon, b.lat, b.lon) for a in tags.places[:1] for b in label.places)
    return min(misses, default=NO_PLACE_KM)


def _class_scores(sets: Sequence[tuple[set[str], set[str]]]) -> list[ClassScores]:
    """A list, the largest class first: PostgreSQL does not keep the order of JSON keys."""
    labelled = Counter(name for true, _ in sets for name in true)
    given = Counter(name for _, names in sets for name in names)
    both = Counter(name for true, names in sets for name in true & names)
    return [
        {
            "name": name,
            "labels": labelled[name],
            "precision": proportion(both[name], given[name]),
            "recall": proportion(both[name], labelled[name]),
            "f1": round(2 * both[name] / (labelled[name] + given[name]), 4),
        }
        for name in sorted(labelled | given, key=lambda name: (-labelled[name], name))
    ]


def _confusion(said: Sequence[tuple[str, str]]) -> Confusion:
    cells = Counter(said)
    names = sorted({name for pair in cells for name in pair}, key=lambda x: (x == NO_TYPE, x))
    return {"classes": names, "rows": [[cells[true, given] for given in names] for true in names]}


def _f1(sets: Sequence[tuple[set[str], set[str]]]) -> Figure:
    """Over all tags together, with a bootstrap interval over the labels."""
    kinds = Counter((2 * len(true & given), len(true) + len(given)) for true, given in sets)
    parts, counts = np.array([*kinds]), np.array([*kinds.values()])
    drawn = np.random.default_rng(0).multinomial(len(sets), counts / len(sets), _RESAMPLES)
    shared, total = (np.vstack([counts, drawn]) @ parts).T
    scores = shared / np.maximum(total, 1)
    return _figure(scores[0], *np.quantile(scores[1:], [0.025, 0.975]))


def _figure(value: float, low: float, high: float) -> Figure:
    value, low, high = (round(float(number), 4) for number in (value, low, high))
    return Figure(value=value, low=low, high=high)
