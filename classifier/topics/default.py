"""The default tagger: built-in knowledge, corrected by what labels have taught."""

import math
from collections.abc import Iterable, Sequence

from classifier.documents import Document
from classifier.examples import Example, Learned
from classifier.tags import TypeTag, Verdict
from classifier.topics.prior import operator_odds, type_odds
from classifier.topics.reading import Reader, Reading
from classifier.topics.types import TypeDefinition, built_in_types

__all__ = ["Learned", "TopicTagger", "TypeDefinition", "built_in_types", "train"]


class TopicTagger:
    def __init__(self, types: Sequence[TypeDefinition], learned: "Learned | None" = None) -> None:
        self.slugs = [definition.slug for definition in types]
        self._reader = Reader(types)

    def tag(self, documents: Sequence[Document]) -> list[tuple[Verdict, list[TypeTag]]]:
        return [(self._verdict(r), self._types(r)) for r in map(self._reader.read, documents)]

    def tag_types(self, texts: Sequence[str]) -> list[list[TypeTag]]:
        return [self._types(self._reader.skim(text)) for text in texts]

    def type_scores(self, documents: Sequence[Document]) -> list[dict[str, float]]:
        return [self._chances(self._reader.read(document)) for document in documents]

    def _chances(self, reading: Reading) -> dict[str, float]:
        odds = type_odds(reading, self.slugs)
        return {s: 1 / (1 + math.exp(-x)) for s, x in zip(self.slugs, odds, strict=True)}

    def _verdict(self, reading: Reading) -> Verdict:
        odds = operator_odds(reading)
        topics = {"operator"} if odds > 0 else reading.roles.scores.keys() - {"operator", "offer"}
        return Verdict(
            odds > 0, 1 / (1 + math.exp(-abs(odds))), reading.evidence(reading.roles, topics)
        )

    def _types(self, reading: Reading) -> list[TypeTag]:
        ranked = sorted(self._chances(reading).items(), key=lambda item: -item[1])
        return [
            TypeTag(slug, chance, reading.evidence(reading.types, {slug}))
            for rank, (slug, chance) in enumerate(ranked[:4])
            if reading.types.scores.get(slug) and (rank == 0 or chance > 0.45)
        ]


def train(types: Sequence[TypeDefinition], examples: Iterable[Example]) -> Learned:
    """Nothing is learned yet: the tagger answers from its built-in knowledge."""
    return {}
