"""Tag documents with what any method has learned. Built-in knowledge fills the gaps."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache

from classifier.documents import Document
from classifier.methods.corpus import FIELDS, PLACES, TYPES, VERDICT
from classifier.methods.examples import Learned
from classifier.methods.registry import Background, part_of
from classifier.places.tagger import PlaceTagger
from classifier.tags import Tags, Verdict
from classifier.topics.default import TopicTagger
from classifier.tours.finder import Finder

_UNDECIDED = Verdict(False, 0.5)
_built_in_topics = lru_cache(maxsize=2)(TopicTagger)  # slow to build, and many models use it


class Model:
    def __init__(self, background: Background, learned: Learned) -> None:
        self._background, self._learned = background, learned
        slots = {VERDICT: "paper_verdict", TYPES: "paper_types", PLACES: "paper_places"}
        self._paper = {name: x for name, slot in slots.items() if (x := part_of(slot, learned))}

    @cached_property
    def topics(self) -> TopicTagger:
        types, learned = tuple(self._background.types), part_of("topics", self._learned)
        return TopicTagger(types, learned) if learned else _built_in_topics(types)

    @cached_property
    def places(self) -> PlaceTagger:
        return PlaceTagger(self._background.gazetteer, part_of("places", self._learned) or None)

    @cached_property
    def finder(self) -> Finder:
        return Finder.from_arrays(part_of("tours", self._learned))

    def tag(self, documents: Sequence[Document], fields: Collection[str] = FIELDS) -> list[Tags]:
        """Only the `fields` asked for are sure to be filled."""
        answers = [Tags(_UNDECIDED) for _ in documents]
        left = set(fields) - self._paper.keys()
        if left & {VERDICT, TYPES}:
            answers = [Tags(*topics) for topics in self.topics.tag(documents)]
        if PLACES in left:
            for tags, places in zip(answers, self.places.tag(documents), strict=True):
                tags.places = places
        if asked := {name: self._paper[name] for name in fields if name in self._paper}:
            from classifier.paper.answers import answer  # only these need scikit-learn

            for tags, document in zip(answers, documents, strict=True):
                answer(self._background, asked, document, tags)
        return answers
