"""Turn what is known of a site's tours into right answers for the rows of each step of a search."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from classifier.fitting.labelled_sites import TrueTour
from classifier.fitting.matches import MOST_WEIGHT, name_likeness
from classifier.tours.likeness import overlap, page_key, words_of
from classifier.tours.mention import Mention
from classifier.tours.names import shortened
from classifier.tours.page_features import PageReading
from classifier.tours.search import Search
from classifier.trees import Table

_OPTIONAL_WEIGHT = 0.4
_FALSE_PER_SITE = 400  # the sieve is fitted on a sample of the texts that name no tour
_MOST_PER_SITE = 800


class Examples(NamedTuple):
    rows: Table
    answers: Sequence[bool]
    weights: Sequence[float]

    @classmethod
    def joined(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(
            Table.joined([x.rows for x in parts]),
            [answer for x in parts for answer in x.answers],
            [weight for x in parts for weight in x.weights],
        )


class _Verdict(NamedTuple):
    tour: TrueTour | None  # that the text stands for
    is_name: bool
    weight: float


@dataclass
class Truth:
    tours: Sequence[TrueTour]
    # None if `tours` are all that the site has. Otherwise only these names are known to be false.
    false_names: Sequence[str] | None = None
    trust: float = 1

    @cached_property
    def weight(self) -> float:
        size = sum(_OPTIONAL_WEIGHT if tour.is_optional else 1 for tour in self.tours)
        return self.trust * min(1, MOST_WEIGHT / max(1, size))

    def verdict(self, mention: Mention) -> _Verdict:
        name = mention.candidate.name
        spellings = {words_of(name), words_of(shortened(name))}
        ranked = []
        for words in {x for word in mention.words for x in self._names_with.get(word, ())}:
            likeness = max(overlap(words, x) for x in spellings)
            for n in self._tours_named[words]:
                is_there = self._pages[n] == mention.subject
                fit = likeness + 0.3 * is_there + 0.01 * overlap(words, mention.words)
                ranked.append((fit, -n, likeness, is_there))
        _, n, likeness, is_there = max(ranked, default=(0, 0, 0, False))
        tour = self.tours[-n] if likeness else None
        weight = self.weight * (_OPTIONAL_WEIGHT if tour and tour.is_optional else 1)
        if likeness >= 0.8 or (is_there and likeness > (0.3 if mention.names_page else 0.5)):
            return _Verdict(tour, True, weight)
        is_known = self.false_names is None or not self._false.isdisjoint(spellings)
        # What nobody has decided counts as far as the finder doubts it. Or only tours would be
        # examples, and everything would become one.
        sureness = 1 if is_known else 1 - mention.score
        if likeness > 0.5 or (is_there and likeness > 0.2):  # too like a name to call false
            is_other = mention.subject and not is_there and self._pages[-n]
            return _Verdict(None if is_other else tour, False, 0.3 * self.weight * sureness)
        owner = self._owners.get(mention.subject)
        return _Verdict(owner, False, self.weight * sureness)

    @cached_property
    def _tours_named(self) -> dict[frozenset[str], list[int]]:
        found: dict[frozenset[str], list[int]] = {}
        for n, tour in enumerate(self.tours):
            for name in (tour.name, *tour.other_names):
                found.setdefault(words_of(name), []).append(n)
        return found

    @cached_property
    def _names_with(self) -> dict[str, list[frozenset[str]]]:
        found: dict[str, list[frozenset[str]]] = {}
        for words in self._tours_named:
            for word in words:
                found.setdefault(word, []).append(words)
        return found

    @cached_property
    def _pages(self) -> list[str]:
        return [page_key(tour.url) if tour.url else "" for tour in self.tours]

    @cached_property
    def _owners(self) -> dict[str | None, TrueTour]:
        return {page: tour for page, tour in zip(self._pages, self.tours, strict=True) if page}

    @cached_property
    def _false(self) -> set[frozenset[str]]:
        return set(map(words_of, self.false_names or ()))


def sieve_examples(readings: Sequence[PageReading], truth: Truth) -> Examples:
    mentions = [
        Mention(candidate, reading, row, 0)
        for reading in readings
        for candidate, row in zip(reading.candidates, reading.table.values, strict=True)
    ]
    rows = Table.joined([x.table for x in readings])
    return _sample(_by_name(rows, mentions, truth), _FALSE_PER_SITE)


def mention_examples(search: Search, truth: Truth) -> Examples:
    return _sample(_by_name(search.mention_rows, search.mentions, truth), _MOST_PER_SITE)


def _by_name(rows: Table, mentions: Sequence[Mention], truth: Truth) -> Examples:
    """A tour that is named just once must not be drowned by one that is named on every page."""
    verdicts = [*map(truth.verdict, mentions)]
    things = [id(v.tour) if v.is_name else x.words for x, v in zip(mentions, verdicts, strict=True)]
    uses = Counter(things)
    weights = [v.weight / uses[thing] ** 0.7 for v, thing in zip(verdicts, things, strict=True)]
    return Examples(rows, [x.is_name for x in verdicts], weights)


def name_examples(search: Search, truth: Truth) -> Examples:
    """Of the mentions of true tours, those that give the tour's first name are right."""
    numbers, answers = [], []
    for n, mention in enumerate(search.mentions):
        if tour := truth.verdict(mention).tour:
            numbers.append(n)
            answers.append(
                words_of(shortened(tour.name)) == words_of(shortened(mention.candidate.name))
            )
    every = Examples(search.mention_rows.take(numbers), answers, [truth.weight] * len(numbers))
    return _sample(every, _MOST_PER_SITE // 4)


def pair_examples(search: Search, truth: Truth) -> Examples:
    entries = search.pairs.entries
    tours = [
        truth.verdict(entry.named).tour or truth.verdict(entry.mentions[0]).tour
        for entry in entries
    ]
    answers, weights = [], []
    for i, j in search.pairs.pairs:
        a, b = tours[i], tours[j]
        is_one_name = entries[i].words == entries[j].words
        answers.append(a is b if a and b else is_one_name)
        # Where only one is a tour, to merge them does little harm.
        says = 1 if a and b else 0.2 if a or b else 0
        weights.append(
            says * truth.weight * (0.5 if any(x and x.is_optional for x in (a, b)) else 1)
        )
    return _sample(Examples(search.pairs.rows, answers, weights), _MOST_PER_SITE)


def group_examples(search: Search, truth: Truth) -> Examples:
    """A true tour goes to the likeliest group that matches it, so the others are repeats."""
    taken: set[int] = set()
    answers, weights = [], []
    for group in search.groups:
        tour, is_name, weight = truth.verdict(group.named_by)
        is_near = tour and (is_name or name_likeness(tour, group.named_by.candidate.name) > 0.5)
        answers.append(bool(is_near) and id(tour) not in taken)
        weights.append(weight if not is_near or is_name else truth.weight)
        taken.add(id(tour) if is_near else 0)
    return _sample(Examples(search.group_rows, answers, weights), _MOST_PER_SITE)


def _sample(examples: Examples, most: int) -> Examples:
    """At most this many of each answer, with the weight of them all."""
    answers, weights = np.array(examples.answers, bool), np.array(examples.weights, float)
    kept = []
    for answer in (False, True):
        numbers = np.flatnonzero((answers == answer) & (weights > 0))
        weights[numbers] *= max(1, len(numbers) / most)
        kept += np.random.default_rng(0).permutation(numbers)[:most].tolist()
    return Examples(examples.rows.take(kept), answers[kept].tolist(), weights[kept].tolist())
