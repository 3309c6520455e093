"""Find the place in what a traveller typed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations

import numpy as np

from catalog.search.areas import AROUND_KM, Area, Spot
from catalog.search.snapshot import Snapshot
from catalog.search.typed_text import Span, Token, TypedText
from catalog.search.vocabulary import ARTICLES, FILLER, FROM, LANDFORMS, NEAR, WITHIN
from catalog.search.wide_areas import wide_area
from classifier.places import TOWN, contains, distances_km, name_keys
from classifier.taggers import gazetteer
from travelsite.core.text import UNSPACED, fold_words

_LONGEST_NAME = 5  # words
_LONGEST_UNSPACED_NAME = 10  # characters
_MOST_UNITS = 40
_MOST_NAMES = 5
_NAMESAKES = 6
_WELL_KNOWN = 3.0  # fame
_NAME_LEEWAY = 0.8  # a word that is commoner than its fame by more mostly means something else
# What a namesake gains in fame by having tours around it, in it, and of the wanted type.
_TOURS_AROUND, _TOURS_IN, _TOURS_OF_TYPE = 2.0, 1.5, 1.5
_IN_KM = 10
_SAME_TRIP_KM = 80  # a sight and a town that are this close name one place


@dataclass
class Meaning:
    area: Area
    merit: float
    has_tours: bool


@dataclass(eq=False)
class Mention:
    name: Span
    text: str
    preposition: Token | None
    follows_word: bool  # that may be the beginning of its name, as in "Prison Island"
    is_plain: bool  # the word mostly means a place, unlike Nice
    fames: dict[int, float]  # by the gazetteer's row
    wide: Area | None
    snapshot: Snapshot
    types: Sequence[str]
    qualifiers: list["Mention"] = field(default_factory=list)
    rivals: list[Span] = field(default_factory=list)  # the other places that the text names

    @property
    def spans(self) -> list[Span]:
        start = self.preposition.span.start if self.preposition else self.name.start
        return [Span(start, self.name.stop), *(x for y in self.qualifiers for x in y.spans)]

    @property
    def is_well_known(self) -> bool:
        return bool(self.wide) or max(self.fames.values()) >= _WELL_KNOWN

    def follows(self, prepositions: frozenset[str]) -> bool:
        return self.preposition is not None and self.preposition.text in prepositions

    @cached_property
    def meaning(self) -> Meaning:
        """The best known namesake, unless another has tours."""
        if self.wide:
            return self._weighed(self.wide, _WELL_KNOWN)
        best = None
        for row, fame in list(self.fames.items())[:_NAMESAKES]:
            if best and fame + _TOURS_AROUND + _TOURS_IN + _TOURS_OF_TYPE <= best.merit:
                break
            x = gazetteer().place(row)
            spot = Spot("", x.name, x.country or "", x.level, x.lat, x.lon)
            meaning = self._weighed(Area(spot, gazetteer().places[[row]]), fame)
            best = meaning if best is None or meaning.merit > best.merit else best
        assert best
        return best

    def _weighed(self, area: Area, fame: float) -> Meaning:
        atlas, counts = self.snapshot.atlas, self.snapshot.place_counts
        around = atlas.inside(area, AROUND_KM if area.is_point else 0)
        if not counts()[around].any():
            return Meaning(area, fame, has_tours=False)
        is_in = not area.is_point or counts()[atlas.inside(area, _IN_KM)].any()
        is_of_type = not self.types or counts(self.types)[around].any()
        merit = fame + _TOURS_AROUND + _TOURS_IN * is_in + _TOURS_OF_TYPE * is_of_type
        return Meaning(area, float(merit), has_tours=True)


def find_place(
    typed: TypedText,
    others: Sequence[Span],
    types: Sequence[str],
    snapshot: Snapshot,
    is_where: bool,
) -> Mention | None:
    """`others` are the words for activities, `types` what they are of."""
    named = [x for x in _names(typed, types, snapshot) if _outranks(x, others)]
    named = [x for x in named if not _is_padded(x, named, others)]
    credible = [x for x in named if is_where or _is_credible(x)]
    # The longest of overlapping names counts: South Africa, not Africa.
    mentions: list[Mention] = []
    for mention in sorted(credible, key=lambda x: x.name.start - x.name.stop):
        if not any(mention.name.overlaps(other.name) for other in mentions):
            mentions.append(mention)
    mentions = sorted(mentions, key=lambda x: x.name)[:_MOST_NAMES]
    for mention in named:  # "Flam, Norway": a name that alone would not count, with its region
        is_apart = not any(mention.name.overlaps(other.name) for other in mentions)
        following = (x for x in mentions if 0 < x.name.start - mention.name.stop <= 2)
        if is_apart and mention.is_plain and any(_rows_in(mention, x) for x in following):
            mentions.insert(0, mention)
    for inner, outer in permutations(list(mentions), 2):
        if inner in mentions and outer in mentions and (rows := _rows_in(inner, outer)):
            inner.fames = {row: inner.fames[row] for row in rows}
            vars(inner).pop("meaning", None)
            inner.qualifiers.append(outer)
            mentions.remove(outer)
    if chosen := max(mentions, key=_precedence, default=None):
        chosen.rivals = [x.name for x in mentions if x is not chosen and x.is_well_known]
    return chosen


def _precedence(mention: Mention) -> tuple[float, ...]:
    """Of "Pompeii from Naples", Pompeii."""
    is_marked = mention.follows(NEAR | WITHIN) and mention.is_well_known
    is_likely = mention.is_well_known or mention.meaning.has_tours
    goal = not mention.follows(FROM)
    return (
        is_likely,
        is_marked,
        mention.is_plain,
        mention.meaning.has_tours,
        goal,
        mention.meaning.merit,
    )


def _outranks(mention: Mention, others: Sequence[Span]) -> bool:
    """A name must be more than a word for an activity, unless as in "kayaking in Tigre"."""
    for other in others:
        if mention.name.overlaps(other):
            holds = mention.name.start <= other.start and other.stop <= mention.name.stop
            if not holds:
                return False
            if mention.name == other:
                is_placed = mention.follows(NEAR | {"in"}) and mention.text[0].isupper()
                return is_placed and mention.meaning.has_tours
    return True


def _is_padded(mention: Mention, named: Sequence[Mention], others: Sequence[Span]) -> bool:
    """The gazetteer has "Nile cruise" as a name of the Nile, but it also names an activity."""
    best, words = list(mention.fames)[:1], fold_words(mention.text).split()
    if not LANDFORMS.isdisjoint(words) or not any(map(mention.name.overlaps, others)):
        return False
    inner = (x for x in named if x.name.overlaps(mention.name) and x.is_plain)
    return any(list(x.fames)[:1] == best and not any(map(x.name.overlaps, others)) for x in inner)


def _is_credible(mention: Mention) -> bool:
    if mention.is_plain:
        if mention.is_well_known or mention.follows(NEAR) or mention.meaning.has_tours:
            return True
        unknown = [x for x in fold_words(mention.text).split() if x not in mention.snapshot.lexicon]
        return mention.follows(FROM | {"in"}) and bool(unknown)
    is_own_name = fold_words(mention.text) == fold_words(mention.meaning.area.spot.name)
    if (preposition := mention.preposition) and mention.name.start - preposition.span.stop <= 1:
        is_marked = preposition.text not in ("a", "an", "of", "to") or mention.text[0].isupper()
        if is_marked and (mention.is_well_known or (is_own_name and mention.meaning.has_tours)):
            return True
    if UNSPACED.match(mention.text):
        return mention.is_well_known
    is_alone = not mention.follows_word and (mention.text[0].isupper() or mention.name.start > 0)
    is_known = max(mention.fames.values()) >= _WELL_KNOWN - 0.5
    return is_alone and is_own_name and is_known and mention.meaning.has_tours


def _rows_in(inner: Mention, outer: Mention) -> list[int]:
    """The meanings of one name that the other holds: "Portland, Maine", "Louvre in Paris"."""
    if inner.wide or not (rows := list(inner.fames)):
        return []
    places = gazetteer().places[rows]
    if outer.wide:
        held = np.isin(places["country"], outer.wide.records["country"])
    else:
        areas = gazetteer().places[list(outer.fames)[:_NAMESAKES]]
        apart = distances_km(areas, places)
        is_sight_of = (places["level"] < TOWN) & (areas["level"] == TOWN)[:, None]
        held = (contains(areas, places, apart) | (is_sight_of & (apart < _SAME_TRIP_KM))).any(0)
    return [row for row, is_held in zip(rows, held, strict=True) if is_held]


def _names(typed: TypedText, types: Sequence[str], snapshot: Snapshot) -> Iterator[Mention]:
    """Every run of words that is a name."""
    units = typed.units()[:_MOST_UNITS]
    if not (runs := list(_runs(typed, units))):
        return
    texts = [typed.at(span) for _, span in runs]
    keys = name_keys(texts)
    owners, rows, fames = gazetteer().names.meanings(keys)
    wides = [wide_area(key) for key in keys.tolist()]
    found = sorted({*owners.tolist(), *(n for n, wide in enumerate(wides) if wide)})
    zipfs = gazetteer().frequencies.highest_abroad(keys[found]) if found else ()
    for number, zipf in zip(found, zipfs, strict=True):
        (first, span), own = runs[number], owners == number
        known = dict(zip(rows[own].tolist(), fames[own].tolist(), strict=True))
        before = [x for x in units[:first] if typed.is_free(Span(x.span.start, span.start))]
        yield Mention(
            name=span,
            text=texts[number],
            preposition=_preposition(before),
            follows_word=bool(before) and before[-1].text not in FILLER,
            is_plain=bool(wides[number]) or max(known.values()) + _NAME_LEEWAY > zipf,
            fames=known,
            wide=wides[number],
            snapshot=snapshot,
            types=types,
        )


def _runs(typed: TypedText, units: Sequence[Token]) -> Iterator[tuple[int, Span]]:
    for first, unit in enumerate(units):
        is_unspaced = bool(UNSPACED.match(unit.text))
        most = _LONGEST_UNSPACED_NAME if is_unspaced else _LONGEST_NAME
        for last in range(first + is_unspaced, min(first + most, len(units))):
            span = Span(unit.span.start, units[last].span.stop)
            words = typed.plain[span.start : span.stop].split()
            is_small = all(x in FILLER or x in LANDFORMS or x.isdigit() for x in words)
            if typed.is_free(span) and not (is_small and words != ["island"]):  # Iceland, in German
                yield first, span


def _preposition(before: list[Token]) -> Token | None:
    words = [x for x in before[-3:] if x.text not in ARTICLES]
    if len(words) > 1 and words[-2].text in NEAR and words[-1].text in WITHIN:  # "close to"
        return words[-2]
    return words[-1] if words and words[-1].text in NEAR | FROM | WITHIN else None
