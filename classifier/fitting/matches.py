"""Tell which found tours are which labelled ones, and score a finder by that."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from classifier.fitting.labelled_sites import TrueTour
from classifier.tags import FoundTour
from classifier.tours.likeness import overlap, page_key, words_of

MOST_WEIGHT = 20  # a site counts for at most this many tours, so that the largest do not decide all


class Match(NamedTuple):
    """Either is None, for a false tour or a missed one."""

    true: TrueTour | None
    found: FoundTour | None


def name_likeness(true: TrueTour, name: str) -> float:
    return max(overlap(words_of(name), words_of(x)) for x in (true.name, *true.other_names))


def match_tours(true: Sequence[TrueTour], found: Sequence[FoundTour]) -> list[Match]:
    """Names must share most of their words, or some on the tour's own page. A repeat is false."""
    ranked = []
    for i, label in enumerate(true):
        for j, tour in enumerate(found):
            is_there = bool(label.url) and page_key(label.url) == page_key(tour.url)
            if (likeness := name_likeness(label, tour.name)) > (0.2 if is_there else 0.5):
                ranked.append((likeness + is_there / 2, tour.price == label.price, i, j))
    missed, false = dict(enumerate(true)), dict(enumerate(found))
    matches = [
        Match(missed.pop(i), false.pop(j))
        for *_, i, j in sorted(ranked, reverse=True)
        if i in missed and j in false
    ]
    matches += [Match(label, None) for label in missed.values() if not label.is_optional]
    return matches + [Match(None, tour) for tour in false.values()]


def share_by_site(hits: Iterable[Sequence[bool]]) -> float:
    """The share of hits, given a list of them for each site."""
    sites = [(min(len(x), MOST_WEIGHT), sum(x) / len(x)) for x in hits if x]
    return sum(weight * share for weight, share in sites) / max(1, sum(x for x, _ in sites))


def found_and_real(sites: Sequence[Sequence[Match]]) -> tuple[float, float]:
    """The share of the true tours that are found, and of the found ones that are true."""
    found = ([bool(x.found) for x in site if x.true and not x.true.is_optional] for site in sites)
    real = ([bool(x.true) for x in site if x.found] for site in sites)
    return share_by_site(found), share_by_site(real)
