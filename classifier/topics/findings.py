"""Read a document: how strongly it speaks for each type and role, and in which passages."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from classifier.documents import Document
from classifier.passages import SENTENCE_END
from classifier.tags import Evidence
from classifier.topics.cues import Cue, CueFinder, Hit
from classifier.topics.curated import type_topics
from classifier.topics.knowledge import DECISIVE, load_knowledge
from classifier.topics.resemblance import Resemblance
from classifier.topics.signals import Signal, signals_of
from classifier.topics.stems import count_stems
from classifier.topics.structure import Structure, structure_of
from classifier.topics.types import TypeDefinition
from classifier.topics.weights import Weighted, weighted_passages, weighted_sentences
from travelsite.core.text import fold, unfolded_offset

OFFERED = 1.6  # how much more a type counts beside a price or an operator's words
MENTIONED = 0.6  # and how much less in a site's prose that has neither
REPEATS = 0.65  # a phrase counts as its weighted number of uses to this power
RESEMBLANCE = 0.5
STEMMED_CHARACTERS = 3000
SHORTEST_FULL_SENTENCE = 30  # a bare menu label is poor evidence
LONGEST_EVIDENCE = 240
_SEPARATOR = " \n "


@dataclass
class Findings:
    """For types, or for roles."""

    hits: list[tuple[int, int, Cue]] = field(default_factory=list)  # passage, offset in it, cue
    uses: dict[Cue, float] = field(default_factory=lambda: defaultdict(float))
    scores: dict[str, float] = field(default_factory=lambda: defaultdict(float))


@dataclass
class TopicScores:
    passages: list[Weighted]
    types: Findings
    roles: Findings
    folded: str  # all the passages
    is_site: bool = False
    signals: list[Signal] = field(default_factory=list)
    structure: Structure = field(default_factory=Structure)

    @cached_property
    def stems(self) -> Counter[str]:
        return count_stems(self.folded[:STEMMED_CHARACTERS])

    def type_evidence(self, slug: str) -> Evidence | None:
        return self._phrase_evidence(self.types, slug)

    def role_evidence(self, role: str) -> Evidence | None:
        """A sentence if there is one; failing that, a widget, link or schema.org type."""
        signals = (signal.evidence for signal in self.signals if signal.role == role)
        return self._phrase_evidence(self.roles, role) or next(signals, None)

    def word_evidence(self, weights: Mapping[str, float]) -> Evidence | None:
        """The passage with the weightiest word; the opening one if no word has weight."""
        if not self.passages:
            return None
        stem = max(weights, key=weights.__getitem__, default="")
        found = (one for one in self.passages if stem and stem in count_stems(fold(one.text)))
        passage = next(found, self.passages[0])
        offset = max(0, fold(passage.text).find(stem))
        return Evidence(sentence_at(passage.text, offset), passage.page)

    def _phrase_evidence(self, findings: Findings, topic: str) -> Evidence | None:
        """The sentence with the surest phrase, in the weightiest passage, the most often."""
        totals: defaultdict[int, float] = defaultdict(float)
        surest: dict[int, tuple[float, int]] = {}
        for number, offset, cue in findings.hits:
            if strength := cue.topics.get(topic):
                totals[number] += strength
                surest[number] = max(surest.get(number, (0, 0)), (strength, -offset))
        if not totals:
            return None

        def merit(number: int) -> float:
            passage = self.passages[number]
            fullness = min(1, len(passage.text) / SHORTEST_FULL_SENTENCE)
            return surest[number][0] * min(totals[number], 2) * passage.weight * fullness

        best = max(totals, key=merit)
        passage = self.passages[best]
        return Evidence(sentence_at(passage.text, -surest[best][1]), passage.page)


class TopicScorer:
    def __init__(self, types: Sequence[TypeDefinition]) -> None:
        knowledge = load_knowledge()
        topics = type_topics(types, knowledge)
        self._finder = CueFinder(topics, knowledge)
        self.like_types = Resemblance(topics, knowledge.common_words)
        self._like_roles = Resemblance(knowledge.roles, knowledge.common_words)

    def read(self, document: Document) -> TopicScores:
        scored = self.read_passages(weighted_passages(document))
        scored.is_site = document.is_site
        if scored.is_site:
            scored.signals, scored.structure = signals_of(document), structure_of(document)
            for signal in scored.signals:
                scored.roles.scores[signal.role] += signal.weight
            return scored  # a site has phrases enough, and resembles every topic a little
        for findings, like in (scored.types, self.like_types), (scored.roles, self._like_roles):
            for topic, score in like.scores(scored.stems).items():
                findings.scores[topic] += RESEMBLANCE * score
        return scored

    def read_text(self, text: str) -> TopicScores:
        return self.read(Document.from_text(text))

    def skim(self, text: str) -> TopicScores:
        """Phrases only."""
        return self.read_passages(weighted_sentences(text))

    def read_passages(self, passages: list[Weighted]) -> TopicScores:
        texts = [fold(passage.text) for passage in passages]
        folded = f" {_SEPARATOR.join(texts)} "
        starts = list(accumulate((len(text) + len(_SEPARATOR) for text in texts), initial=1))
        type_hits, role_hits = self._finder.find(folded)
        weights = [passage.weight for passage in passages]
        roles = _findings(role_hits, starts, weights)
        weights = [one.weight * (MENTIONED if one.is_prose else 1) for one in passages]
        for number, _, cue in roles.hits:
            if cue.is_offer:
                weights[number] = passages[number].weight * OFFERED
        return TopicScores(passages, _findings(type_hits, starts, weights), roles, folded)


def _findings(hits: list[Hit], starts: list[int], weights: list[float]) -> Findings:
    findings = Findings()
    number = 0
    for start, _, cue in hits:
        if starts[number + 1] <= start:
            number = bisect_right(starts, start) - 1
        findings.hits.append((number, start - starts[number], cue))
        findings.uses[cue] += weights[number]
    for cue, uses in findings.uses.items():
        damped = min(uses, uses**REPEATS)
        for topic, strength in cue.topics.items():
            # A disclosure says the same in the footer as in the title.
            findings.scores[topic] += strength * (1 if strength == DECISIVE else damped)
    return findings


def sentence_at(text: str, offset: int) -> str:
    """The sentence around a position in the folded text, cut to a readable length."""
    offset = unfolded_offset(text, offset)
    breaks = [0, *(match.end() for match in SENTENCE_END.finditer(text)), len(text)]
    after = min(bisect_right(breaks, offset), len(breaks) - 1)
    start, end = breaks[after - 1], breaks[after]
    if end - start > LONGEST_EVIDENCE:
        start = max(start, min(offset - LONGEST_EVIDENCE // 2, end - LONGEST_EVIDENCE))
        end = start + LONGEST_EVIDENCE
    return text[start:end].strip()
