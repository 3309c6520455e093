"""A learned, linear correction to the built-in log-odds, and its form as plain arrays."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from classifier.methods.examples import Learned
from classifier.topics.findings import TopicScores
from classifier.topics.stems import count_stems
from classifier.topics.verdict import site_features
from travelsite.core.text import fold

Floats = NDArray[np.float64]
Numbers = NDArray[np.int32]

# A feature's first character is its family. Each family but the topics is scaled to unit length.
WORD, NAME_WORD, PHRASE, TOPIC = "w", "n", "p", "t"
_FAMILY_LENGTHS = {WORD: 0.8, NAME_WORD: 0.6, PHRASE: 0.5}
_TOPIC_SCALE, _NAME_TOPIC_SCALE, _LENGTH_SCALE = 0.2, 0.5, 0.4


def features_of(scored: TopicScores) -> dict[str, float]:
    """The words, the words of the name or title, the phrases, the topics and the length."""
    name = scored.passages[0].text if scored.passages else ""
    features = {WORD + stem: 1 + math.log(count) for stem, count in scored.stems.items()}
    features |= {NAME_WORD + stem: 1.0 for stem in count_stems(fold(name))}
    for side, findings in ("types", scored.types), ("roles", scored.roles):
        features |= {PHRASE + cue.phrase: math.log1p(uses) for cue, uses in findings.uses.items()}
        for topic, score in findings.scores.items():
            features[f"{TOPIC}{side}.{topic}"] = _TOPIC_SCALE * math.log1p(score)
        for _, _, cue in takewhile(lambda hit: hit[0] == 0, findings.hits):
            for topic, strength in cue.topics.items():
                key = f"{TOPIC}name.{side}.{topic}"
                features[key] = max(features.get(key, 0), _NAME_TOPIC_SCALE * min(strength, 1))
    if scored.is_site:
        built = site_features(scored).items()
        features |= {f"{TOPIC}site.{name}": _TOPIC_SCALE * x for name, x in built if x}
    features[f"{TOPIC}length.{scored.stems.total().bit_length()}"] = _LENGTH_SCALE
    return features


@dataclass
class Vocabulary:
    names: list[str]
    rarity: Floats  # inverse document frequency; 1 for a topic

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def _families(self) -> Numbers:
        order = [*_FAMILY_LENGTHS, TOPIC]
        return np.array([order.index(name[0]) for name in self.names], np.int32)

    def vector(self, features: Mapping[str, float]) -> tuple[Numbers, Floats]:
        known = [name for name in features if name in self._numbers]
        numbers = np.array([self._numbers[name] for name in known], np.int32)
        return numbers, self.scaled(numbers, np.array([features[name] for name in known]))

    def scaled(self, numbers: Numbers, values: Floats) -> Floats:
        values = values * self.rarity[numbers]
        families = self._families[numbers]
        squares = np.bincount(families, values**2, minlength=len(_FAMILY_LENGTHS))
        lengths = np.sqrt(squares[: len(_FAMILY_LENGTHS)]) + 1e-9
        scales: Floats = np.append(np.divide([*_FAMILY_LENGTHS.values()], lengths), 1)
        return values * scales[families]


@dataclass
class Correction:
    """Corrected log-odds are `trust` times the built-in ones, plus the features' weights."""

    vocabulary: Vocabulary
    columns: list[str]  # what it corrects: the operator verdict, or type slugs
    weights: Floats  # a row for each feature
    trust: float

    def shifts(self, features: Mapping[str, float]) -> dict[str, float]:
        numbers, values = self.vocabulary.vector(features)
        return dict(zip(self.columns, (values @ self.weights[numbers]).tolist(), strict=True))

    def word_weights(self, scored: TopicScores, column: str) -> dict[str, float]:
        numbers, values = self.vocabulary.vector({WORD + stem: 1.0 for stem in scored.stems})
        weights = values * self.weights[numbers, self.columns.index(column)]
        stems = (self.vocabulary.names[number].removeprefix(WORD) for number in numbers)
        return dict(zip(stems, weights.tolist(), strict=True))

    def to_arrays(self, name: str) -> Learned:
        header = {"features": self.vocabulary.names, "columns": self.columns, "trust": self.trust}
        return {
            f"{name}_header": np.array(json.dumps(header).encode()),
            f"{name}_rarity": self.vocabulary.rarity.astype(np.float32),
            f"{name}_weights": self.weights.astype(np.float32),
        }

    @classmethod
    def from_arrays(cls, learned: Learned, name: str) -> "Correction | None":
        if f"{name}_header" not in learned:
            return None
        header = json.loads(learned[f"{name}_header"].item())
        vocabulary = Vocabulary(header["features"], learned[f"{name}_rarity"])
        return cls(vocabulary, header["columns"], learned[f"{name}_weights"], header["trust"])


def correction_name(is_site: bool, question: str) -> str:
    """Sites and loose texts read too differently for the labels of one to correct the other."""
    return f"{'site' if is_site else 'text'}_{question}"
