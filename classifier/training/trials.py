"""Train on one side of a split, tag the other, and score and compare the answers."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from classifier.methods.corpus import FIELDS, Corpus, Labelled, Split
from classifier.methods.model import Model
from classifier.methods.registry import Background, Method
from classifier.tags import Tags
from classifier.training.metrics import Pairs, accuracy, field_scores, is_right
from classifier.training.scores import (
    Change,
    FieldScores,
    Point,
)

FEWEST_TRUSTED = 10
# The learning curve's earlier points are kept small, so that it costs little beside the training.
CURVE_TRAINING, CURVE_HELD_OUT = 300, 200


@dataclass
class TaggedLabel:
    label: Labelled
    tags: Tags
    fields: frozenset[str]  # those that are both labelled and answered

    def only(self, fields: Collection[str]) -> "TaggedLabel":
        return TaggedLabel(self.label, self.tags, self.fields.intersection(fields))


def answers_of(model: Model, corpus: Corpus, fields: Collection[str] = FIELDS) -> list[TaggedLabel]:
    answers = []
    for label, document in corpus.about(fields):
        asked = label.fields.intersection(fields)
        answers.append(TaggedLabel(label, model.tag([document], asked)[0], asked))
    return answers


def trial(method: Method, background: Background, split: Split) -> list[TaggedLabel]:
    """The method's own answers for the held-out labels."""
    learned = method.train(background, split.training)
    return answers_of(Model(background, learned), split.held_out, method.fields(learned))


def judged(answers: Iterable[TaggedLabel], field: str) -> Pairs:
    """Less trusted labels judge a model only where trusted ones are too few."""
    pairs = [(x.label, x.tags) for x in answers if field in x.fields]
    trusted = [pair for pair in pairs if field not in pair[0].less_trusted]
    return trusted if len(trusted) >= FEWEST_TRUSTED else pairs


def scores_of(answers: Sequence[TaggedLabel]) -> dict[str, FieldScores]:
    return {name: field_scores(name, pairs) for name in FIELDS if (pairs := judged(answers, name))}


def learning_curve(
    method: Method, background: Background, split: Split, answers: Sequence[TaggedLabel]
) -> list[Point]:
    """Accuracy by the number of labels trained on. `answers` are from training on them all."""
    held_out = split.held_out.sample(CURVE_HELD_OUT)
    most = min(CURVE_TRAINING, len(split.training) // 2)
    sizes = sorted({0, most // 4, most}) if method.learners else []
    points = {
        size: trial(method, background, Split(split.training.sample(size), held_out))
        for size in sizes
    }
    keys = {label.key for label in held_out.labels}
    points[len(split.training)] = [answer for answer in answers if answer.label.key in keys]
    return [
        {"labels": size, **{name: accuracy(name, judged(found, name)) for name in FIELDS}}
        for size, found in points.items()
        if found
    ]


def changes(before: Sequence[TaggedLabel], after: Sequence[TaggedLabel]) -> dict[str, Change]:
    earlier = {answer.label.key: answer.tags for answer in before}
    found = {}
    for name in FIELDS:
        steps = Counter(
            is_right(name, label, tags) - is_right(name, label, earlier[label.key])
            for label, tags in judged(after, name)
            if label.key in earlier
        )
        if steps:
            found[name] = Change(gained=steps[1], lost=steps[-1])
    return found


def is_worse(changed: dict[str, Change]) -> bool:
    """It loses more than it gains in all, or on one field by more than chance (a sign test)."""
    steps = [(field["gained"], field["lost"]) for field in changed.values()]
    return sum(lost - gained for gained, lost in steps) > 0 or any(
        lost - gained > 2 * math.sqrt(lost + gained) for gained, lost in steps
    )
