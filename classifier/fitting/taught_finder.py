"""Teach the tour finder with curators' decisions, by adding trees to the ones that it has."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from classifier.fitting.boosting import Settings, grow
from classifier.fitting.labelled_sites import TrueTour
from classifier.fitting.matches import match_tours
from classifier.fitting.tour_examples import (
    Examples,
    Truth,
    mention_examples,
    pair_examples,
    sieve_examples,
)
from classifier.tags import FoundTour
from classifier.tours.decisions import Lesson
from classifier.tours.extract import as_tours, find_tours
from classifier.tours.fields.values import SiteValues
from classifier.tours.finder import Finder
from classifier.tours.likeness import words_of
from classifier.tours.search import Search

# Few and small, so that some sites' habits do not undo what many sites taught.
_SETTINGS = Settings(rounds=40, depth=4, rate=0.08, least_weight=0.3, column_share=0.3)


def teach(finder: Finder, lessons: Iterable[Lesson]) -> Finder:
    """The last scorer stays: it follows the mentions' scores, and would correct them twice."""
    examples = defaultdict(list)
    for lesson in lessons:
        search = Search(SiteValues(lesson.document, lesson.country))
        readings = list(search.read())
        truth = _truth(lesson, [x for x, _ in as_tours(search.run(finder, readings))])
        examples["sieve"].append(sieve_examples(readings, truth))
        examples["mentions"].append(mention_examples(search, truth))
        examples["pairs"].append(pair_examples(search, truth))
    for step, parts in examples.items():
        rows, answers, weights = Examples.joined(parts)
        if answers:
            trees = grow(
                rows, np.array(answers), np.array(weights, "f"), _SETTINGS, getattr(finder, step)
            )
            finder = replace(finder, **{step: trees})
    return finder


def gained_and_lost(
    before: Finder, after: Finder, base: Finder, lessons: Iterable[Lesson]
) -> tuple[int, int]:
    """How many tours only `after` treats as the curators would, and how many only `before`."""
    steps = Counter[int]()
    for lesson in lessons:
        values = SiteValues(lesson.document, lesson.country)
        found = {x: [y for y, _ in find_tours(values, x)] for x in {before, after, base}}
        truth = _truth(lesson, found[base])
        old, new = (_faults(truth, found[finder]) for finder in (before, after))
        steps[1] += (old - new).total()
        steps[-1] += (new - old).total()
    return steps[1], steps[-1]


def _truth(lesson: Lesson, found: Sequence[FoundTour]) -> Truth:
    """A curator who hides one tour and leaves the others standing has said something of those.

    Without them, a finder that finds nothing would agree with every hidden tour.
    """
    decided = [TrueTour(x.name, x.other_names, x.url) for x in lesson.decisions]
    tours = [x for x, y in zip(decided, lesson.decisions, strict=True) if y.is_tour]
    matches = match_tours(decided, [x for x in found if not x.is_doubtful])
    standing = [
        TrueTour(x.name, (), x.url, is_optional=True) for true, x in matches if x and not true
    ]
    false = [name for x in lesson.decisions if not x.is_tour for name in (x.name, *x.other_names)]
    return Truth([*tours, *standing], false)


def _faults(truth: Truth, found: Sequence[FoundTour]) -> Counter[object]:
    """The tours that are missed, and those shown that nobody has accepted or left standing."""
    wanted = [replace(tour, is_optional=False) for tour in truth.tours]
    faults = Counter[object]()
    for true, shown in match_tours(wanted, [x for x in found if not x.is_doubtful]):
        if not (true and shown):
            faults[true or (shown and words_of(shown.name))] += 1
    return faults
