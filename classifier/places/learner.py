"""What labels teach: new names, which namesake a name means, and which names mislead."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.methods.examples import Example, Learned
from classifier.places import names
from classifier.places.excerpt import read
from classifier.places.gazetteer import Gazetteer
from classifier.places.meanings import WORD_FAME
from classifier.places.mentions import Scan
from classifier.places.rows import PLACE, contains, distances_km
from classifier.places.words import (
    CAPITAL,
    Indexes,
    Keys,
    look_up,
    name_keys,
    name_keys_and_beginnings,
)
from classifier.tags import PlaceTag
from classifier.topics.knowledge import load_knowledge
from travelsite.core.geo import EARTH_RADIUS_KM, to_points

AGREE_KM = 150
LEAST_AGREEMENT = 0.6  # of the labelled sites that use a word, the share that must be in one place
EVERYDAY_ZIPF = 2.3  # a word this common may owe its capital to a heading
EVERYDAY_WITNESSES = 1.5  # the weight of agreeing labels that such a word must exceed
LABEL_NAME_FAME = 3.4
LONG_TEXT = 300  # words; one long site has too many chance words to teach any alone
MOST_WORDS = 400  # that are kept of one example
MOST_DOUBT = 2.5
LEAST_MISSES = 3

_USE = np.dtype([("key", "u8"), ("group", "i4"), ("label", "i4"), ("weight", "f4")])


def train(gazetteer: Gazetteer, examples: Iterable[Example]) -> Learned:
    labels = _Labels(gazetteer)
    groups: dict[str | int, int] = {}
    uses, checks = [np.zeros(0, _USE)], [np.zeros(0, _USE)]
    everyday = [np.zeros(0, np.uint64)]
    for number, example in enumerate(examples):
        numbers = [labels.number(tag) for tag in example.places]
        if not numbers or example.weight <= 0:
            continue
        group = groups.setdefault(example.group or number, len(groups))
        scan = Scan(read(example.document), gazetteer)
        mentions = scan.mentions()
        keys = np.unique(mentions.keys[mentions.cues > -1])
        fitting = _fitting(gazetteer, keys, np.array([labels.places[n] for n in numbers], PLACE))
        checks.append(_uses(keys, group, fitting, example.weight))
        weight = example.weight / len(numbers) / (1 + (len(scan.words.keys) > LONG_TEXT))
        capitalised = _capitalised_words(scan)
        is_common = gazetteer.frequencies.zipf(capitalised, scan.language) >= EVERYDAY_ZIPF
        is_common |= look_up(_trade_words(), capitalised)[1]
        everyday.append(np.setdiff1d(capitalised[is_common], keys[fitting]))
        words = np.union1d(capitalised, keys[fitting])
        uses.append(_uses(words, group, numbers[0], weight))
    taught = _taught_names(labels, _once_a_group(uses), np.concatenate(everyday))
    return taught | _doubts(_once_a_group(checks))


class _Labels:
    """The distinct places that labels give, as the gazetteer's own where it has them."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self.gazetteer = gazetteer
        self.titles: list[str] = []
        self.places: list[Any] = []
        self.named: list[int] = []
        self._numbers: dict[tuple[str, float, float], int] = {}

    def number(self, tag: PlaceTag) -> int:
        identity = (tag.name, round(tag.lat, 2), round(tag.lon, 2))
        if identity not in self._numbers:
            self._numbers[identity] = len(self.titles)
            if tag.name:
                self.named.append(len(self.titles))
            self.titles.append(tag.name or self.gazetteer.nearest(tag.lat, tag.lon).name)
            self.places.append(self.gazetteer.describe(tag))
        return self._numbers[identity]


def _fitting(gazetteer: Gazetteer, keys: Keys, labelled: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each name has a meaning at one of the labelled places."""
    owners, rows, _ = gazetteer.names.meanings(keys)
    places = gazetteer.places[rows]
    distances = distances_km(places, labelled)
    fits = contains(places, labelled, distances) | contains(labelled, places, distances.T).T
    return np.bincount(owners, (fits | (distances < AGREE_KM)).any(axis=1), len(keys)) > 0


def _capitalised_words(scan: Scan) -> Keys:
    words = scan.words
    return words.keys.compress((words.kind == CAPITAL) & (words.length > 3))[:MOST_WORDS]


@cache
def _trade_words() -> Keys:
    """Everyday words on tour sites, though some are rare elsewhere: "canyoning"."""
    spellings = map(str.strip, load_knowledge().phrase_of)
    return np.unique(name_keys([word for word in spellings if " " not in word]))


def _uses(keys: Keys, group: int, label: Any, weight: float) -> NDArray[Any]:
    uses = np.empty(len(keys), _USE)
    uses["key"], uses["group"], uses["label"], uses["weight"] = keys, group, label, weight
    return uses


def _once_a_group(parts: list[NDArray[Any]]) -> NDArray[Any]:
    """Sorted by key. An operator's hundred texts are one witness, not a hundred."""
    uses = np.concatenate(parts)
    uses = uses[np.lexsort((uses["group"], uses["key"]))]
    repeated = (uses["key"][1:] == uses["key"][:-1]) & (uses["group"][1:] == uses["group"][:-1])
    return np.delete(uses, np.flatnonzero(repeated) + 1)


def _taught_names(labels: _Labels, uses: NDArray[Any], everyday: Keys) -> Learned:
    places = np.array(labels.places, PLACE)
    keys, anchors, agreeing = _concentrated(uses, to_points(places["lat"], places["lon"]))
    # An everyday word needs several witnesses, and even then it stays a guess.
    is_everyday = np.isin(keys, everyday)
    kept = ~is_everyday | (agreeing > EVERYDAY_WITNESSES)
    agreeing = np.where(is_everyday, 1, agreeing)
    keys, anchors, agreeing = keys[kept], anchors[kept], agreeing[kept]
    fames = WORD_FAME + 2 * np.log10(agreeing)

    # Where the gazetteer has a namesake at that spot, the labels have only picked it out.
    gazetteer, titles = labels.gazetteer, labels.titles.copy()
    owners, rows, known_fames = gazetteer.names.meanings(keys)
    known, anchored = gazetteer.places[rows], places[anchors[owners]]
    apart = _apart_km(*(to_points(side["lat"], side["lon"]) for side in (known, anchored)))
    near = np.flatnonzero(apart < AGREE_KM + known["radius"])
    near = near[np.unique(owners[near], return_index=True)[1]]
    picked = owners[near]
    fames[picked] = np.maximum(fames[picked], known_fames[near] + np.log10(agreeing[picked]))
    anchors[picked] = len(places) + np.arange(len(near))
    titles += [gazetteer.place(row).name for row in rows[near]]

    given, beginnings = name_keys_and_beginnings([titles[number] for number in labels.named])
    table = names.build(
        np.append(keys, given),
        beginnings,
        np.append(anchors, labels.named),
        np.append(fames, np.full(len(given), LABEL_NAME_FAME)),
    )
    return table | {"places": np.append(places, known[near]), "titles": np.array(titles, str)}


def _concentrated(uses: NDArray[Any], points: NDArray[Any]) -> tuple[Keys, Indexes, NDArray[Any]]:
    """Words whose users agree on a place: each with the label at its heart, and their weight."""
    keys, starts, owners = np.unique(uses["key"], return_index=True, return_inverse=True)
    weights, points = uses["weight"], points.astype(np.float32)[uses["label"]]
    centres = np.add.reduceat(points * weights[:, None], starts)
    centrality = np.einsum("ij,ij->i", points, centres[owners])
    hearts = np.lexsort((-centrality, owners))[starts]
    agree = _apart_km(points, points[hearts][owners]) < AGREE_KM
    agreeing, everyone = np.bincount(owners, weights * agree), np.bincount(owners, weights)
    kept = (agreeing >= LEAST_AGREEMENT * everyone) & (agreeing > 0.75)
    strength = agreeing * (agreeing / everyone) ** 2
    return keys[kept], uses["label"][hearts[kept]].astype(np.intp), strength[kept]


def _apart_km(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.linalg.norm(a - b, axis=1) * EARTH_RADIUS_KM)


def _doubts(checks: NDArray[Any]) -> Learned:
    """Names that several labelled sites use without being anywhere near a place so named."""
    keys, owners = np.unique(checks["key"], return_inverse=True)
    hits = np.bincount(owners, checks["weight"] * checks["label"])
    misses = np.bincount(owners, checks["weight"]) - hits
    kept = (misses >= LEAST_MISSES) & (misses > 2 * hits)
    doubts = np.minimum(1.5 * np.log10(misses[kept] / (1 + 2 * hits[kept])), MOST_DOUBT)
    # The table begins with a key that no name has, so that it is never empty.
    return {"doubted_keys": np.append(np.uint64(0), keys[kept]), "doubts": np.append(0, doubts)}
