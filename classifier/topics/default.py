"""The default tagger: built-in knowledge, corrected by what labels have taught."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from classifier.documents import Document
from classifier.linear import shipped_linear
from classifier.methods.examples import Example, Learned
from classifier.tags import Evidence, TypeTag, Verdict
from classifier.topics.correction import Correction, correction_name, features_of
from classifier.topics.findings import TopicScorer, TopicScores
from classifier.topics.knowledge import OPERATOR, OWN_ROLES
from classifier.topics.prior import rival_scores, type_odds
from classifier.topics.tour_choice import CONFIDENCE_MODEL, MODEL, TypeChoice, type_choice
from classifier.topics.types import TypeDefinition, built_in_types
from classifier.topics.verdict import operator_odds, structure_evidence
from classifier.tour_wording import TourWording

__all__ = ["Learned", "TopicTagger", "TypeDefinition", "built_in_types", "train"]

MOST_TYPES = 5
FIRST_TYPE, FURTHER_TYPE = 0.05, 0.4  # the least confidence at which each is given
TAUGHT_SHARE = 0.5  # of a shift that labelled texts teach, since a tour has more than its text


class TopicTagger:
    """Says whether a document is a tour operator's, and which of `types` it offers."""

    def __init__(self, types: Sequence[TypeDefinition], learned: "Learned | None" = None) -> None:
        self.slugs = [definition.slug for definition in types]
        self._definitions = list(types)
        self._scorer = TopicScorer(types)
        self._corrections = {
            (is_site, question): Correction.from_arrays(
                learned or {}, correction_name(is_site, question)
            )
            for is_site in (True, False)
            for question in (OPERATOR, "types")
        }

    def tag(self, documents: Sequence[Document]) -> list[tuple[Verdict, list[TypeTag]]]:
        """Types come main one first, whatever the verdict."""
        documents_scored = map(self._scorer.read, documents)
        return [(self._verdict(scored), self._types(scored)) for scored in documents_scored]

    def tag_types(self, texts: Sequence[str]) -> list[list[TypeTag]]:
        """For a single tour's name and summary. No types where no phrase names one."""
        read = self._scorer.read_text if self._corrections[False, "types"] else self._scorer.skim
        return [
            self._types(scored) if any(cue.topics for cue in scored.types.uses) else []
            for scored in map(read, texts)
        ]

    def tag_tours(
        self, tours: Sequence[TourWording], operators: Sequence[TypeTag]
    ) -> list[list[TypeTag]]:
        """The types of each of a site's tours, given the site's; none where all are doubtful."""
        if not (tours and self.slugs):
            return [[] for _ in tours]
        choice = self.tour_choice(tours, operators)
        odds = shipped_linear(MODEL).log_odds(choice.table)
        if self._corrections[False, "types"]:
            odds += TAUGHT_SHARE * np.concatenate([*map(self._taught_shifts, tours)])
        return choice.chosen(odds, shipped_linear(CONFIDENCE_MODEL))

    def tour_choice(self, tours: Sequence[TourWording], operators: Sequence[TypeTag]) -> TypeChoice:
        return type_choice(self._scorer, self._definitions, tours, operators)

    def _taught_shifts(self, tour: TourWording) -> list[float]:
        """How labelled texts move the log-odds of each type for a text like this tour's."""
        scored = self._scorer.read_text(tour.description)
        built_in, taught = type_odds(scored, self._definitions), self._type_odds(scored)
        return [taught[slug] - odds for slug, odds in zip(self.slugs, built_in, strict=True)]

    def type_scores(self, documents: Sequence[Document]) -> list[dict[str, float]]:
        """For each document, the chance of every type."""
        return [self._type_chances(self._scorer.read(document)) for document in documents]

    def _verdict(self, scored: TopicScores) -> Verdict:
        odds = operator_odds(scored)
        if correction := self._corrections[scored.is_site, OPERATOR]:
            odds = correction.trust * odds + correction.shifts(features_of(scored))[OPERATOR]
        return Verdict(odds > 0, _chance(abs(odds)), self._verdict_evidence(scored, odds > 0))

    def _verdict_evidence(self, scored: TopicScores, is_operator: bool) -> Evidence | None:
        if not is_operator and (evidence := structure_evidence(scored)):
            return evidence
        rivals = rival_scores(scored)
        roles = OWN_ROLES if is_operator else sorted(rivals, key=rivals.__getitem__, reverse=True)
        if evidence := next(filter(None, map(scored.role_evidence, roles)), None):
            return evidence
        correction = self._corrections[scored.is_site, OPERATOR]
        weights = correction.word_weights(scored, OPERATOR) if correction else {}
        sign = 1 if is_operator else -1
        return scored.word_evidence({stem: sign * weight for stem, weight in weights.items()})

    def _type_chances(self, scored: TopicScores) -> dict[str, float]:
        return {slug: _chance(odds) for slug, odds in self._type_odds(scored).items()}

    def _type_odds(self, scored: TopicScores) -> dict[str, float]:
        odds = dict(zip(self.slugs, type_odds(scored, self._definitions), strict=True))
        if correction := self._corrections[scored.is_site, "types"]:
            shifts = correction.shifts(features_of(scored))
            for kind in self._definitions:
                if own := [shifts[slug] for slug in (kind.slug, *kind.formerly) if slug in shifts]:
                    odds[kind.slug] = correction.trust * odds[kind.slug] + max(own)
        return odds

    def _types(self, scored: TopicScores) -> list[TypeTag]:
        chance = self._type_chances(scored)
        ranked = sorted(chance, key=chance.__getitem__, reverse=True)[:MOST_TYPES]
        chosen = [slug for slug in ranked[:1] if chance[slug] >= FIRST_TYPE]
        chosen += [slug for slug in ranked[1:] if chance[slug] >= FURTHER_TYPE]
        return [TypeTag(slug, chance[slug], self._type_evidence(scored, slug)) for slug in chosen]

    def _type_evidence(self, scored: TopicScores, slug: str) -> Evidence | None:
        if evidence := scored.type_evidence(slug):
            return evidence
        correction = self._corrections[scored.is_site, "types"]
        if correction and slug in correction.columns:
            return scored.word_evidence(correction.word_weights(scored, slug))
        return scored.word_evidence(self._scorer.like_types.word_weights(scored.stems, slug))


def train(types: Sequence[TypeDefinition], examples: Iterable[Example]) -> Learned:
    """What the labels teach. Empty when they are too few to beat the built-in knowledge."""
    from classifier.topics.learner import learn  # scipy is slow to import

    return learn(types, examples)


def _chance(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2
