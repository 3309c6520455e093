"""Which rows meet one wish, which come close to it, and how well each does."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from catalog.search.columns import Mask, Numbers
from catalog.search.criteria import DAY
from catalog.search.lengths import DAY_OUT
from catalog.search.query import ActivityWish, BudgetWish, LengthWish, PlaceWish, Wish, WordWish
from catalog.search.snapshot import Snapshot
from catalog.search.spelling import EVERYDAY_WORD
from catalog.search.terms import activity_term, kind_of_term, place_term, words_of
from catalog.search.vocabulary import FILLER, LANDFORMS
from classifier.places import COUNTRY
from classifier.taggers import gazetteer

_NAMESAKE_KM = 500  # a tour that names a place but lies further from it means another
_HALF_MERIT_KM = 30
_RARE_WORD = 2.0  # on the Zipf scale


@dataclass(eq=False)
class Match:
    wish: Wish
    fits: Mask
    close: Mask  # also holds what fits
    rewards: list[tuple[float, Mask]] = field(default_factory=list)
    nearness: Callable[[Numbers], Numbers] | None = None  # a further merit of the given rows

    def merits(self, rows: Numbers) -> Numbers:
        merits = np.zeros(len(rows)) if self.nearness is None else self.nearness(rows)
        for worth, mask in self.rewards:
            merits = merits + worth * mask.take(rows)
        return merits


def match_of(wish: Wish, snapshot: Snapshot) -> Match:
    match wish:
        case PlaceWish():
            return _place(wish, snapshot)
        case ActivityWish():
            return _activity(wish, snapshot)
        case LengthWish():
            return _length(wish, snapshot)
        case BudgetWish():
            return _budget(wish, snapshot)
    assert isinstance(wish, WordWish)
    return _word(wish, snapshot)


def rows_within(wish: PlaceWish, km: float, snapshot: Snapshot) -> Mask:
    """By their main place. An operator is also where its tours are."""
    columns = snapshot.columns
    if wish.area is None:
        return columns.nothing()
    return columns.with_operators(columns.spread("place", snapshot.atlas.inside(wish.area, km)))


def _place(wish: PlaceWish, snapshot: Snapshot) -> Match:
    columns, atlas, area = snapshot.columns, snapshot.atlas, wish.area
    inside = rows_within(wish, wish.km, snapshot)
    if area is None:
        return Match(wish, inside, inside)
    match, spot = Match(wish, inside, inside, [(1, inside)]), area.spot
    distances = None if spot.level == "wide" else atlas.distances(spot.lat, spot.lon)
    if area.has_centre and distances is not None:
        half = max(_HALF_MERIT_KM, float(area.records["radius"][0]))
        match.nearness = lambda rows: 1 / (1 + distances.take(columns["place"][rows]) / half)
    if wish.path:
        tagged = snapshot.having([place_term(wish.path)]) & ~columns.is_tour
        match.fits = match.close = inside | tagged
    if not wish.typed or distances is None:
        return match

    # A tour may name a place without being put there: one whose place is the whole country, say.
    as_typed, as_known = _core_words(wish.typed), _core_words(spot.name)
    said = snapshot.saying_all(as_typed) | snapshot.saying_all(as_known)
    named = snapshot.saying_all(as_typed, names=True) | snapshot.saying_all(as_known, names=True)
    is_vague = atlas.in_countries([spot.country.encode()]) & (atlas.records["level"] == COUNTRY)
    is_vague[0] = True  # no place at all
    reach = area.records["radius"][0] + _NAMESAKE_KM
    said &= columns.spread("place", is_vague | (distances < reach)) | inside
    # A description often names a place in passing, so alone it counts only for want of better.
    surely = said & (named | columns.spread("place", is_vague) | ~columns.is_tour)
    match.fits = said if spot.level == "sight" else inside | surely
    # Or its operator works there, though the tour itself was put elsewhere.
    by_operator = inside | said | snapshot.saying_all(as_typed + _core_words(wish.qualifiers))
    match.close = inside | said | columns.of_operators(by_operator)
    if not (match.close & columns.is_tour).any():  # the results will be elsewhere: nearest first
        match.nearness = lambda rows: -np.log(distances.take(columns["place"][rows]).clip(1, 2e4))
    worth = {"sight": 2.5, "region": 1.0, "town": 0.6}.get(spot.level, 0)
    match.rewards += [(worth, named), (0.3 * bool(worth), said), (1, named & said & ~inside)]
    if worth and as_typed != as_known:  # the name of a part of it, as a route is of a mountain
        match.rewards += [(1.5 / len(as_typed), snapshot.saying([x], names=True)) for x in as_typed]
    return match


def _core_words(name: str) -> list[str]:
    words = [word for word in words_of(name) if word not in FILLER]
    return [word for word in words if word not in LANDFORMS] or words


def _activity(wish: ActivityWish, snapshot: Snapshot) -> Match:
    activity, term = wish.activity, [activity_term(wish.activity.slug)]
    said, named = snapshot.having(term), snapshot.having(term, names=True)
    of_main_type = snapshot.labelled("types", wish.types[:1])
    if wish.is_excluded:
        others = ~(named | of_main_type) if activity.is_whole_type else ~named
        return Match(wish, others, others, [(0.5, ~said)])

    words = _core_words(wish.typed)
    as_typed = snapshot.saying_all(words, names=True)
    # A "Schneeschuhwanderung" is snowshoeing, yet also a "Wanderung". Skydiving is no diving.
    is_rare = len(words) == 1 and gazetteer().commonness(words, "en")[0] < _RARE_WORD
    if is_rare and (longer := snapshot.lexicon.compounds(words[0])):
        as_typed = as_typed | snapshot.saying(longer, names=True)
        named = named | as_typed
    if not wish.types:
        weight = 0.7 if activity.is_extra else 1
        return Match(wish, said, said, [(2 * weight, named), (0.6 * weight, said), (0.4, as_typed)])

    of_type = snapshot.labelled("types", wish.types)
    by_operator = snapshot.columns.of_operators(said)
    if activity.is_whole_type:
        likely = of_main_type
    else:
        # "The Classic Tour" of a birding guide; but not the kayak trip of a dive centre.
        has_kind = snapshot.having([kind_of_term(activity.types[0])], names=True)
        likely = of_main_type & ~has_kind & by_operator
    fits = named | (said & of_type) | likely | (said & ~snapshot.columns.is_tour)
    rewards = [(1.0 if activity.is_whole_type else 1.5, named), (0.4, said)]
    # A name that has the traveller's own uncommon word is also likely to be in their language.
    rewards += [(1.8 if is_rare else 0.3, as_typed)]
    rewards += [(0.5, likely & ~named), (1.2, of_type), (0.3, of_main_type), (0.3, by_operator)]
    return Match(wish, fits, fits | of_type | said | by_operator, rewards)


def _length(wish: LengthWish, snapshot: Snapshot) -> Match:
    columns, length = snapshot.columns, wish.length
    fits = columns.between(columns["minutes"], length.above, length.up_to)
    unknown = np.isnan(columns["minutes"]) & columns.is_tour

    def nearness(rows: Numbers) -> Numbers:
        minutes = np.where(columns["minutes"][rows] == DAY, DAY_OUT, columns["minutes"][rows])
        ideal = length.ideal or minutes.clip(max(length.above, 1), length.up_to)
        return np.asarray(np.nan_to_num(2 / (1 + 4 * np.abs(np.log(minutes / ideal))), nan=0.8))

    return Match(wish, fits, fits | unknown, [(1, fits)], nearness)


def _budget(wish: BudgetWish, snapshot: Snapshot) -> Match:
    columns, budget = snapshot.columns, wish.budget

    def cheapness(rows: Numbers) -> Numbers:
        euros = snapshot.prices_in("EUR", rows)
        return np.asarray(np.nan_to_num(2 - np.log10(1 + euros) / 2) * ~fits.take(rows))

    if not budget.has_limit:
        fits = columns.nothing()
    else:
        prices = snapshot.prices_in(budget.currency) if budget.currency else columns["price"]
        fits = columns.between(prices, budget.least - 0.001, budget.most)
    return Match(wish, fits, fits, [], None if budget.least else cheapness)


def _word(wish: WordWish, snapshot: Snapshot) -> Match:
    lexicon, pieces = snapshot.lexicon, words_of(wish.word)  # pairs of unspaced characters
    said, named = (snapshot.saying_all(pieces, names) for names in (False, True))
    close, partly = said, []
    if len(pieces) > 1:
        close = snapshot.saying(pieces)
        partly = [(1 / len(pieces), snapshot.saying([x], names=True)) for x in pieces[:8]]
    is_rare = wish.zipf < EVERYDAY_WORD
    longer = [x for x in wish.joined if x in lexicon]
    if longer := longer + (lexicon.compounds(wish.word) if is_rare else []):
        said, named = said | snapshot.saying(longer), named | snapshot.saying(longer, names=True)
    if is_rare and (halves := lexicon.halves(wish.word)):
        apart = snapshot.saying_all(halves, names=True)
        said, named = said | apart, named | apart

    of_type = snapshot.labelled("types", wish.types)
    by_operator = snapshot.columns.of_operators(named)
    weight = 0.5 if wish.is_common else 1.2 if wish.zipf < _RARE_WORD else 1
    rewards = [(1.8 * weight, named), (0.7 * weight, said), (0.2, by_operator), (0.8, of_type)]
    return Match(wish, said, close | said | of_type | by_operator, rewards + partly)
