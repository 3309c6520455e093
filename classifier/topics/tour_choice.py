"""Choose each tour's type from its own words, its list, its operator and the other tours."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.line_models import LONGEST_LINE, TYPES
from classifier.linear import Linear
from classifier.tags import Evidence, TypeTag
from classifier.topics.curated import CATCH_ALL
from classifier.topics.findings import REPEATS, TopicScorer, TopicScores
from classifier.topics.knowledge import HINT, load_knowledge
from classifier.topics.prior import SIGHTSEEING
from classifier.topics.types import TypeDefinition
from classifier.topics.weights import Weighted
from classifier.tour_wording import PARTS, TourWording, mean_of_others
from classifier.trees import Table, chances

MODEL, CONFIDENCE_MODEL = "tour_type", "tour_type_confidence"
FIRST_TYPE, FURTHER_TYPE = 0.5, 0.45  # the least confidence at which each is given
# A first guess, from which the model learns what the other tours are.
_PART_WEIGHTS = np.array([1.0, 0.6, 0.4, 0.5, 0.5])
_ANY_TOUR = 0.15  # a factor on phrases such as "private tour", which only lean to sightseeing
_MOST_LINES = 20  # of a part, whose letters are read
_DOUBT = 0.45  # added to a sum of scores, so that a faint hint has no large share of it

Floats = NDArray[np.floating]


@dataclass
class TypeChoice:
    """Every type is a candidate for every tour. No feature names a type that a curator may add."""

    slugs: list[str]
    read: list[list[TopicScores]]  # by tour and part
    operators: Sequence[TypeTag]
    table: Table  # a row for each tour and type

    def log_shares(self, scores: Floats) -> Table:
        """`scores` has one for each row. A tour's types compete: each gets its share's log-odds."""
        shares = shares_of(scores.reshape(len(self.read), -1)).clip(1e-4, 1 - 1e-4).reshape(-1, 1)
        return Table(["share"], np.log(shares / (1 - shares)).astype(np.float32))

    def chosen(self, scores: Floats, confidence: Linear) -> list[list[TypeTag]]:
        sureness = chances(confidence.log_odds(self.log_shares(scores)))
        return [*map(self._types, self.read, sureness.reshape(len(self.read), -1).tolist())]

    def _types(self, parts: list[TopicScores], sureness: list[float]) -> list[TypeTag]:
        operators = {tag.slug: tag.evidence for tag in self.operators}
        tags: list[TypeTag] = []
        for chance, slug in sorted(zip(sureness, self.slugs, strict=True), reverse=True):
            if chance < (FURTHER_TYPE if tags else FIRST_TYPE):
                break
            quote, is_clear = _quote(parts, slug)
            if is_clear:
                tags.append(TypeTag(slug, round(chance, 3), quote))
            elif not tags and (quote or operators):
                tags.append(TypeTag(slug, round(chance, 3), operators.get(slug, quote)))
        return tags


def shares_of(scores: Floats) -> Floats:
    """Each row's scores as chances that add up to one."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _quote(parts: list[TopicScores], slug: str) -> tuple[Evidence | None, bool]:
    """The tour's best sentence for a type, and whether it is more than a hint."""
    strengths = np.array([min(part.types.scores.get(slug, 0), 1) for part in parts])
    best = (strengths * _PART_WEIGHTS).argmax()
    return parts[best].type_evidence(slug), bool(strengths[best] > 2 * HINT)


def type_choice(
    scorer: TopicScorer,
    types: Sequence[TypeDefinition],
    tours: Sequence[TourWording],
    operators: Sequence[TypeTag],
) -> TypeChoice:
    """`operators` are the site's types. A feature that begins with "is_" may count either way."""
    slugs, confidences = [x.slug for x in types], {x.slug: x.confidence for x in operators}
    operator = np.array([confidences.get(slug, 0.0) for slug in slugs])
    operators_share = operator / (operator.sum() or 1)
    is_sightseeing, is_catch_all = (
        np.array([slug in (kind.slug, *kind.formerly) for kind in types])
        for slug in (SIGHTSEEING, CATCH_ALL)
    )
    read = [[_read(scorer, part, tour.page) for part in tour.parts] for tour in tours]
    may_sightsee = not operators or bool(operator @ is_sightseeing)
    scores, distinct = _scores(read, slugs, _ANY_TOUR * may_sightsee)
    shares, guess = _shares(scores)
    is_sure = np.minimum(scores, 1) ** 3
    named = (is_sure[:, :3] * _PART_WEIGHTS[:3, None] ** 0.5).max(axis=1)  # in a name or a list
    silence = (1 - guess.sum(axis=1, keepdims=True)) * (1 - named.max(axis=1, keepdims=True))
    nothing_else = 1 - (named * ~is_sightseeing).max(axis=1, keepdims=True)
    specialism = operators_share @ ~is_sightseeing
    same_list = mean_of_others(guess, [tour.listing for tour in tours])
    sounds = _sounds(tours, types, shares)
    columns = {
        "distinct": _shares(distinct)[1],
        "sure_name": is_sure[:, 0],
        "sure_list": is_sure[:, 2],
        "operator": operator,
        "operators_share": operators_share,
        "same_list": same_list,
        # The less a tour says itself, the more its surroundings count.
        "silent_operator": silence * operators_share,
        "silent_other_tours": silence * mean_of_others(guess, [""] * len(tours)),
        "silent_same_list": silence * same_list,
        # Sightseeing is what a tour is when it is nothing else, and every tour tells of sights.
        "is_silent_sightseeing": is_sightseeing * silence * may_sightsee,
        "is_told_sightseeing": is_sightseeing * guess,
        "is_sightseeing": is_sightseeing * nothing_else,
        "is_specialists_sights": is_sightseeing * guess * specialism * (1 - named),
        "is_catch_all": is_catch_all,
    }
    for n, part in enumerate(PARTS):
        columns[f"{part}_score"] = scores[:, n] / (scores[:, n] + 1)
        columns[f"{part}_share"] = shares[:, n]
        columns[f"{part}_sound"] = sounds[:, n]
    columns["others_sound"] = mean_of_others(sounds.mean(axis=1), [""] * len(tours))
    values = np.stack([np.broadcast_to(x, guess.shape).ravel() for x in columns.values()], axis=1)
    return TypeChoice(slugs, read, operators, Table([*columns], values.astype(np.float32)))


def _read(scorer: TopicScorer, text: str, page: str) -> TopicScores:
    return scorer.read_passages([Weighted(line, page, 1) for line in text.split("\n")])


def _scores(read: list[list[TopicScores]], slugs: list[str], any_tours_weight: float) -> Floats:
    """By tour, part and type; and the same with less for phrases that most of the tours have."""
    any_tour, columns = load_knowledge().any_tour, {slug: n for n, slug in enumerate(slugs)}
    users = Counter(cue for parts in read for cue in {c for x in parts for c in x.types.uses})
    scores = np.zeros((2, len(read), len(PARTS), len(slugs)))
    for tour, parts in enumerate(read):
        for part, scored in enumerate(parts):
            for cue, uses in scored.types.uses.items():
                weight = uses**REPEATS * (any_tours_weight if cue.phrase in any_tour else 1)
                rarity = 1 - (users[cue] - 1) / len(read)
                for slug, strength in cue.topics.items():
                    scores[0, tour, part, columns[slug]] += weight * strength
                    scores[1, tour, part, columns[slug]] += weight * strength * rarity**2
    return scores


def _sounds(
    tours: Sequence[TourWording], types: Sequence[TypeDefinition], shares: Floats
) -> Floats:
    """By tour, part and type: what its letters suggest. A curator's new type has its `shares`."""
    parts = [part.split("\n")[:_MOST_LINES] for tour in tours for part in tour.parts]
    lines = [line for part in parts for line in part]
    weights = np.array([len(line[:LONGEST_LINE]) for line in lines], np.float32)[:, None]
    starts = np.cumsum([0, *map(len, parts[:-1])])
    sums = np.add.reduceat(TYPES.chances(lines) * weights, starts)
    covers = np.array([[x in (kind.slug, *kind.formerly) for kind in types] for x in TYPES.answers])
    sounds = sums @ covers / (np.add.reduceat(weights, starts) + 1)
    return np.where(covers.any(axis=0), sounds.reshape(shares.shape), shares)


def _shares(scores: Floats) -> tuple[Floats, Floats]:
    """Each type's share of each part, and of the whole tour."""
    shares = scores / (scores.sum(axis=2, keepdims=True) + _DOUBT)
    whole = np.einsum("tps,p->ts", shares, _PART_WEIGHTS)
    return shares, whole / (whole.sum(axis=1, keepdims=True) + _DOUBT)
