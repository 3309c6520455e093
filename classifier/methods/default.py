"""The default taggers' training, in the form that every method has."""

from collections.abc import Iterable

from classifier.methods.examples import Example, Learned
from classifier.methods.registry import Background
from classifier.places import tagger as places
from classifier.topics import default as topics


def train_topics(background: Background, examples: Iterable[Example]) -> Learned:
    return topics.train(background.types, examples)


def train_places(background: Background, examples: Iterable[Example]) -> Learned:
    return places.train(background.gazetteer, examples)
