"""Learn corrections from labels: for sites and for loose texts, of the verdict and of the types."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from classifier.methods.examples import Example, Learned
from classifier.topics.correction import (
    TOPIC,
    Correction,
    Floats,
    Numbers,
    Vocabulary,
    correction_name,
    features_of,
)
from classifier.topics.findings import TopicScorer
from classifier.topics.knowledge import OPERATOR
from classifier.topics.prior import type_odds
from classifier.topics.regression import Problem, choose_freedom, fit
from classifier.topics.types import TypeDefinition
from classifier.topics.verdict import operator_odds

FEWEST_TO_CORRECT = 20
FEWEST_OF_A_VERDICT = 8
FEWEST_OF_A_TYPE = 3
MOST_FEATURES = 15_000


class Row(NamedTuple):
    """All that is kept of an example, so that its pages can leave memory."""

    features: Numbers
    values: Floats
    built_in: list[float]
    truth: list[bool]
    weight: float
    group: int


def learn(types: Sequence[TypeDefinition], examples: Iterable[Example]) -> Learned:
    scorer = TopicScorer(types)
    slugs = [definition.slug for definition in types]
    heirs = {old: definition.slug for definition in types for old in definition.formerly}
    heirs |= {slug: slug for slug in slugs}
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    groups: defaultdict[str | int, int] = defaultdict(count().__next__)
    rows: defaultdict[tuple[bool, str], list[Row]] = defaultdict(list)
    for position, example in enumerate(examples):
        labelled = {heirs[slug] for slug in example.types if slug in heirs}
        if example.weight <= 0 or (example.is_operator is None and not labelled):
            continue
        scored = scorer.read(example.document)
        features = features_of(scored)
        vector = (
            np.fromiter(map(numbers.__getitem__, features), np.int32),
            np.fromiter(features.values(), float),
        )
        answers = {}
        if example.is_operator is not None:
            answers[OPERATOR] = [operator_odds(scored)], [example.is_operator]
        if labelled:
            answers["types"] = type_odds(scored, types), [slug in labelled for slug in slugs]
        for question, answer in answers.items():
            row = Row(*vector, *answer, example.weight, groups[example.group or position])
            rows[scored.is_site, question].append(row)

    learned: Learned = {}
    for (is_site, question), labels in rows.items():
        columns = [OPERATOR] if question == OPERATOR else slugs
        if correction := _correction(labels, columns, list(numbers)):
            learned |= correction.to_arrays(correction_name(is_site, question))
    return learned


def _correction(rows: list[Row], columns: list[str], names: list[str]) -> Correction | None:
    truth = np.array([row.truth for row in rows], float)
    weights = np.array([row.weight for row in rows])
    # Labels that all say the same would only teach it to say that of everything.
    minority = np.minimum(truth.sum(axis=0), (1 - truth).sum(axis=0))
    fewest = FEWEST_OF_A_VERDICT if columns == [OPERATOR] else FEWEST_OF_A_TYPE
    if len(rows) < FEWEST_TO_CORRECT or minority.max() < fewest:
        return None
    if columns == [OPERATOR]:  # which verdict people chose to label more says nothing of a site
        weights *= np.where(truth[:, 0], 0.5 / truth.mean(), 0.5 / (1 - truth.mean()))
    vocabulary, features = _feature_matrix(rows, names)
    built_in = np.array([row.built_in for row in rows])
    problem = Problem(features, built_in, truth, weights, np.array([row.group for row in rows]))
    freedom = choose_freedom(problem)
    if freedom is None:
        return None
    feature_weights, trust = fit(problem, freedom)
    taught = minority >= fewest  # a type without labels has only been told that it never occurs
    kept = [column for column, is_taught in zip(columns, taught, strict=True) if is_taught]
    return Correction(vocabulary, kept, feature_weights[:, taught], trust)


def _feature_matrix(rows: list[Row], names: list[str]) -> tuple[Vocabulary, csr_array]:
    documents = np.bincount(np.concatenate([row.features for row in rows]), minlength=len(names))
    common = np.argsort(-documents, kind="stable")[:MOST_FEATURES]
    common = common[documents[common] > 1]
    kept_names = [names[number] for number in common]
    rarity = 1 + np.log(len(rows) / documents[common])
    rarity[[name.startswith(TOPIC) for name in kept_names]] = 1
    vocabulary = Vocabulary(kept_names, rarity)

    renumbered = np.full(len(names), -1, np.int32)
    renumbered[common] = np.arange(len(common))
    numbers, values = [], []
    for row in rows:
        new = renumbered[row.features]
        numbers.append(new[new >= 0])
        values.append(vocabulary.scaled(numbers[-1], row.values[new >= 0]))
    starts = np.cumsum([0, *map(len, numbers)])
    parts = (np.concatenate(values), np.concatenate(numbers), starts)
    return vocabulary, csr_array(parts, shape=(len(rows), len(common)))
