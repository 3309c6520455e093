"""Every tagging method by name. Each turns a corpus into arrays from which `Model` tags."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import NamedTuple

from classifier.methods.corpus import FIELDS, PLACES, TYPES, VERDICT, Corpus
from classifier.methods.examples import Example, Learned
from classifier.places.gazetteer import Gazetteer
from classifier.topics.types import TypeDefinition


class Background(NamedTuple):
    """What a method may know besides the labels."""

    types: Sequence[TypeDefinition]
    gazetteer: Gazetteer


@dataclass(frozen=True)
class Learner:
    slot: str  # the part of a model that it fills
    fields: tuple[str, ...]
    function: str  # imported on use, since scikit-learn is slow to load

    def train(self, background: Background, corpus: Corpus) -> Learned:
        learn: Callable[[Background, Iterable[Example]], Learned]
        learn = resolve_name(f"classifier.{self.function}")
        return prefixed(self.slot, learn(background, corpus.examples(self.fields)))


@dataclass(frozen=True)
class Method:
    description: str
    learners: tuple[Learner, ...]
    needs_labels: bool = True

    def train(self, background: Background, corpus: Corpus) -> Learned:
        parts = (learner.train(background, corpus) for learner in self.learners)
        return {name: array for part in parts for name, array in part.items()}

    def fields(self, learned: Learned) -> tuple[str, ...]:
        """What it answers by itself. Built-in knowledge answers the rest."""
        if not self.needs_labels:
            return FIELDS
        return tuple(name for x in self.learners if part_of(x.slot, learned) for name in x.fields)


def prefixed(prefix: str, learned: Learned) -> Learned:
    return {f"{prefix}.{name}": array for name, array in learned.items()}


def part_of(prefix: str, learned: Learned) -> Learned:
    start = f"{prefix}."
    return {name.removeprefix(start): x for name, x in learned.items() if name.startswith(start)}


_TOPICS = Learner("topics", (VERDICT, TYPES), "methods.default:train_topics")
_NAMES = Learner("places", (PLACES,), "methods.default:train_places")
_BAYES = Learner("paper_verdict", (VERDICT,), "paper.classifiers:train_bayes_verdict")
_SVM = Learner("paper_verdict", (VERDICT,), "paper.classifiers:train_svm_verdict")
_ONE_AGAINST_ALL = Learner("paper_types", (TYPES,), "paper.classifiers:train_bayes_types")
_TREE = Learner("paper_types", (TYPES,), "paper.classifiers:train_tree_types")
_GRID = Learner("paper_places", (PLACES,), "paper.grid:train")

METHODS = {
    "default": Method("built-in knowledge, refined by labels", (_TOPICS, _NAMES), False),
    "built-in": Method("built-in knowledge alone", (), False),
    "naive-bayes": Method(
        "multinomial Naive Bayes for the verdict; one against all for the type",
        (_BAYES, _ONE_AGAINST_ALL),
    ),
    "svm": Method("a linear support vector machine for the verdict", (_SVM,)),
    "decision-tree": Method("a decision tree for the type", (_TREE,)),
    "kl-grid": Method("the one-degree cell of least KL divergence for the place", (_GRID,)),
    "paper": Method(
        "the paper's whole system: SVM, one-against-all Naive Bayes and the grid",
        (_SVM, _ONE_AGAINST_ALL, _GRID),
    ),
}
