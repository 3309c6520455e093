"""Which site to label next: one that the tagger is unsure of, and unlike those just labelled."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

SHORTLIST = 200  # the most doubtful sites, among which variety decides
REMEMBERED = 40  # the latest labels, which the next ones should not resemble

_WORD = re.compile(r"[^\W\d_]{4,}")
_MOST_WORDS = 30
_STEM_LETTERS = 6
_PLACE_WEIGHT = 0.25  # a wrong place spoils a listing too, but its label teaches little
_RIVAL_WEIGHT = 0.25  # a likely second type may be the main one
_SAME_GUESS = 0.9  # what is left of a site's worth for each recent one with the same guess

Traits = frozenset[str]


class UnlabelledSite(NamedTuple):
    key: int
    doubt: float
    guess: str  # the main type, or "" for a site that is no operator
    words: Traits


def candidate(
    key: int, doubt: float, is_operator: bool, types: Sequence[str], text: str
) -> UnlabelledSite:
    return UnlabelledSite(key, doubt, types[0] if types and is_operator else "", key_words(text))


def site_doubt(
    is_operator: bool, confidence: float, types: Sequence[float], places: Sequence[float]
) -> float:
    """Roughly the chance that something is wrong, from the confidence of the verdict and tags."""
    first, second, *_ = *types, 0.0, 0.0
    type_right = first * (1 - _RIVAL_WEIGHT * second)
    place_right = 1 - _PLACE_WEIGHT * (1 - max(places, default=0))
    tags_matter = confidence if is_operator else 1 - confidence  # only for an operator
    return 1 - confidence * (1 - tags_matter * (1 - type_right * place_right))


def key_words(text: str) -> Traits:
    """A rough sketch of a text: enough to tell that two sites say much the same."""
    stems = dict.fromkeys(word[:_STEM_LETTERS] for word in _WORD.findall(text[:1000].lower()))
    return frozenset(list(stems)[:_MOST_WORDS])


def most_informative(
    shortlist: Sequence[UnlabelledSite], recent: Iterable[UnlabelledSite], count: int
) -> list[UnlabelledSite]:
    """Pick greedily. Each recent or picked site lowers the worth of those like it."""
    worth = {site: site.doubt for site in shortlist}

    def discount(seen: UnlabelledSite) -> None:
        for site in worth:
            shared = len(site.words & seen.words)
            likeness = shared / (max(len(site.words), len(seen.words)) or 1)
            worth[site] *= (1 - likeness**2) * (_SAME_GUESS if site.guess == seen.guess else 1)

    for seen in recent:
        discount(seen)
    picked: list[UnlabelledSite] = []
    while worth and len(picked) < count:
        picked.append(max(worth, key=worth.__getitem__))
        del worth[picked[-1]]
        discount(picked[-1])
    return picked
