"""Choose each tour's type from its own words, its list, its operator and the other tours."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.tags import Evidence, TypeTag
from classifier.topics.curated import CATCH_ALL
from classifier.topics.findings import REPEATS, TopicScorer, TopicScores
from classifier.topics.knowledge import HINT, load_knowledge
from classifier.topics.prior import SIGHTSEEING
from classifier.topics.types import TypeDefinition
from classifier.topics.weights import Weighted
from classifier.tour_wording import PARTS, TourWording, mean_of_others
from classifier.trees import Floats, Table

MODEL = "tour_type"
FIRST_TYPE, FURTHER_TYPE = 0.35, 0.6  # the least confidence at which each is given
MOST_TYPES = 3
# A first guess, from which the model learns what the other tours are.
_PART_WEIGHTS = np.array([1.0, 0.6, 0.4, 0.5, 0.5])
_ANY_TOUR = 0.15  # a factor on phrases such as "private tour", which only lean to sightseeing
_DOUBT = 0.45  # added to a sum of scores, so that a faint hint has no large share of it


@dataclass
class TypeChoice:
    """Every type is a candidate for every tour. No feature names a type that a curator may add."""

    slugs: list[str]
    read: list[list[TopicScores]]  # by tour and part
    operators: Sequence[TypeTag]
    table: Table  # a row for each tour and type

    def chosen(self, chances: Floats) -> list[list[TypeTag]]:
        found = []
        for parts, row in zip(self.read, chances.reshape(len(self.read), -1), strict=True):
            ranked = np.argsort(-row, kind="stable")[:MOST_TYPES]
            least = [FIRST_TYPE, *[FURTHER_TYPE] * MOST_TYPES]
            kept = [(self.slugs[n], row[n]) for n, x in zip(ranked, least) if row[n] >= x]  # noqa: B905
            found.append(
                [TypeTag(x, round(float(chance), 3), self._quote(parts, x)) for x, chance in kept]
            )
        return found

    def _quote(self, parts: list[TopicScores], slug: str) -> Evidence | None:
        strengths = [min(x.types.scores.get(slug, 0), 1) for x in parts] * _PART_WEIGHTS
        own = parts[strengths.argmax()].type_evidence(slug)
        operators = next((tag.evidence for tag in self.operators if tag.slug == slug), None)
        return own if strengths.max() > HINT else operators or own


def type_choice(
    scorer: TopicScorer,
    types: Sequence[TypeDefinition],
    tours: Sequence[TourWording],
    operators: Sequence[TypeTag],
) -> TypeChoice:
    """`operators` are the site's types, main one first."""
    slugs = [kind.slug for kind in types]
    read = [
        [
            scorer.read_passages([Weighted(x, tour.page, 1) for x in part.split("\n")])
            for part in tour.parts
        ]
        for tour in tours
    ]
    sightseeing = {kind.slug for kind in types if SIGHTSEEING in (kind.slug, *kind.formerly)}
    may_sightsee = not operators or any(tag.slug in sightseeing for tag in operators)
    scores, distinct = _scores(read, slugs, _ANY_TOUR * may_sightsee)
    shares, guess = _shares(scores)
    distinct_guess = _shares(distinct)[1]

    confidences = {tag.slug: tag.confidence for tag in operators}
    columns: dict[str, NDArray[np.floating] | list[float]] = {
        "guess": guess,
        "guess_lead": _lead(guess),
        "distinct": distinct_guess,
        "distinct_lead": _lead(distinct_guess),
        "distinct_name_lead": _lead(distinct[:, 0]),
        "name_lead": _lead(scores[:, 0]),
        "other_tours": (others := mean_of_others(guess, [""] * len(tours))),
        "other_tours_lead": _lead(others),
        "same_list": mean_of_others(guess, [tour.listing for tour in tours]),
        "operator": [confidences.get(slug, 0) for slug in slugs],
        "operators_share": [
            confidences.get(x, 0) / (sum(confidences.values()) or 1) for x in slugs
        ],
        "operators_main": [bool(operators) and slug == operators[0].slug for slug in slugs],
    }
    # Its own words decide, and its operator and the other tours as far as it has none.
    around = (np.array(columns["operators_share"]) + others) / 2
    overall = guess + around * (1.2 - guess.sum(axis=1, keepdims=True))
    columns |= {"overall": overall, "overall_lead": _lead(overall)}
    for general in SIGHTSEEING, CATCH_ALL:
        columns[f"is_{general}"] = [general in (kind.slug, *kind.formerly) for kind in types]
    for n, part in enumerate(PARTS):
        columns[f"{part}_score"] = scores[:, n]
        columns[f"{part}_share"] = shares[:, n]
        columns[f"{part}_rival"] = scores[:, n] - _lead(scores[:, n])
    values = np.stack([np.broadcast_to(x, guess.shape).ravel() for x in columns.values()], axis=1)
    return TypeChoice(slugs, read, operators, Table([*columns], values.astype(np.float32)))


def _scores(
    read: list[list[TopicScores]], slugs: list[str], any_tours_weight: float
) -> NDArray[np.floating]:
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


def _shares(scores: NDArray[np.floating]) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    """Each type's share of each part, and of the whole tour."""
    shares = scores / (scores.sum(axis=2, keepdims=True) + _DOUBT)
    whole = np.einsum("tps,p->ts", shares, _PART_WEIGHTS)
    return shares, whole / (whole.sum(axis=1, keepdims=True) + _DOUBT)


def _lead(values: NDArray[np.floating]) -> NDArray[np.floating]:
    """Each value less the highest of the others in its row."""
    ordered = np.sort(np.pad(values, ((0, 0), (1, 0))), axis=1)
    first, second = ordered[:, -1:], ordered[:, -2:-1]
    return np.asarray(values - np.where(values == first, second, first))
