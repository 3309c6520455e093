"""Read what a traveller typed into wishes: a place, activities, a length, a budget and words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import ClassVar

from catalog.formats import place_text
from catalog.models import Place
from catalog.search.areas import AROUND_KM, Area, Spot, area_of, position
from catalog.search.budgets import Budget, take_budget
from catalog.search.criteria import Criteria
from catalog.search.lengths import Length, take_length
from catalog.search.place_mentions import Mention, find_place
from catalog.search.snapshot import Snapshot
from catalog.search.spelling import corrections
from catalog.search.terms import words_of
from catalog.search.typed_text import Span, Token, TypedText
from catalog.search.vocabulary import FROM, KNOWN, NEAR, WITHOUT, WORD_END, WORD_START, pattern_of
from classifier.activities import Activity, find_activities, find_types
from classifier.places import name_keys
from classifier.taggers import gazetteer
from classifier.tour_types import TourTypes

NEAR_KM = 100
MOST_WORDS = 10
_MOST_ACTIVITIES = 6
_MOST_REPAIRS = 3
_COMMON_WORD = 5.0  # on the Zipf scale
_CHATTER = re.compile(WORD_START + pattern_of(KNOWN["phrases"]["chatter"]) + WORD_END)


@dataclass(eq=False, kw_only=True)
class Wish:
    kind: ClassVar[str]
    label: str
    box: str = "q"  # the parameter that it was read from
    spans: list[Span] = field(default_factory=list)
    typed: str = ""


@dataclass(eq=False, kw_only=True)
class PlaceWish(Wish):
    kind = "place"
    area: Area | None  # none for a path that has no page
    km: float = 0  # how far from the area a result may be, unless the search says
    path: str = ""
    qualifiers: str = ""  # "Maine", of "Portland, Maine"


@dataclass(eq=False, kw_only=True)
class ActivityWish(Wish):
    kind = "activity"
    activity: Activity
    types: list[str]
    is_excluded: bool = False


@dataclass(eq=False, kw_only=True)
class LengthWish(Wish):
    kind = "length"
    length: Length


@dataclass(eq=False, kw_only=True)
class BudgetWish(Wish):
    kind = "budget"
    budget: Budget


@dataclass(eq=False, kw_only=True)
class WordWish(Wish):
    kind = "word"
    word: str  # folded
    zipf: float
    types: list[str]  # that the tagger takes it for a sign of
    joined: list[str]  # with the words beside it: "zipline" for "zip" in "zip line"
    is_second_place: bool = False

    @property
    def is_common(self) -> bool:
        return self.zipf >= _COMMON_WORD or self.word.isdigit() or len(self.word) == 1


@dataclass
class Query:
    boxes: dict[str, TypedText]  # as corrected
    wishes: list[Wish] = field(default_factory=list)
    place: PlaceWish | None = None
    corrected: dict[str, str] = field(default_factory=dict)

    def without(self, wish: Wish) -> dict[str, str | None]:
        """The changes to the parameters that take a wish back."""
        is_alone = all(other is wish or other.box != wish.box for other in self.wishes)
        rest = None if is_alone else self.boxes[wish.box].without(wish.spans)
        return {wish.box: rest} | ({"km": None, "place": None} if wish is self.place else {})


def read(criteria: Criteria, types: TourTypes, snapshot: Snapshot) -> Query:
    query, doubtful = _read(criteria, types, snapshot)
    if corrected := corrections(doubtful[:_MOST_REPAIRS], snapshot):
        texts = {box: _respelled(getattr(criteria, box), corrected) for box in ("q", "near")}
        query, _ = _read(criteria.model_copy(update=texts), types, snapshot)
        query.corrected = corrected
    return query


def _read(criteria: Criteria, types: TourTypes, snapshot: Snapshot) -> tuple[Query, list[str]]:
    """Also gives the words that may be misspelt."""
    what, where = TypedText(criteria.q), TypedText(criteria.near)
    query = Query({"q": what, "near": where})
    amounts = list(_amounts(what))
    named = list(_activities(what, types))

    mention, box = None, "near" if where.text else "q"
    if area := position(criteria.near, gazetteer()):
        query.place = PlaceWish(label=area.spot.name, box="near", area=area, km=AROUND_KM)
        where.take(Span(0, len(where.text)))
    elif criteria.place and not where.text:
        query.place = _place_at(criteria.place, snapshot)
    else:
        others = [span for wish in named for span in wish.spans] if box == "q" else []
        wanted = [slug for wish in named for slug in wish.types]
        if mention := find_place(query.boxes[box], others, wanted, snapshot, box == "near"):
            query.place = _place_named(mention, box)
            for span in mention.spans:
                query.boxes[box].take(span)

    named = [wish for wish in named if all(map(what.is_free, wish.spans))]
    for span in (span for wish in named for span in wish.spans):
        what.take(span)
    words = [x for name, typed in query.boxes.items() for x in _words(typed, name, types)]
    for word in words:
        rivals = mention.rivals if mention and word.box == box else []
        word.is_second_place = any(map(word.spans[0].overlaps, rivals))
    query.wishes = [*filter(None, [query.place]), *_merged(named)[:_MOST_ACTIVITIES], *amounts]
    query.wishes += _merged(words)[:MOST_WORDS]

    doubtful = [wish.word for wish in words if not wish.types]
    if mention and not mention.is_well_known:
        doubtful = words_of(mention.text) + doubtful
    return query, doubtful


def _amounts(typed: TypedText) -> Iterator[Wish]:
    for found in _CHATTER.finditer(typed.plain):
        typed.take(Span(*found.span()))
    if lasting := take_length(typed):
        length, spans = lasting
        yield LengthWish(label=length.label, spans=spans, typed=typed.at(spans[0]), length=length)
    if costing := take_budget(typed):
        budget, spans = costing
        yield BudgetWish(label=budget.label, spans=spans, typed=typed.at(spans[0]), budget=budget)


def _activities(typed: TypedText, types: TourTypes) -> Iterator[ActivityWish]:
    for start, stop, activity in find_activities(typed.plain):
        span = typed.whole_words(Span(start, stop))
        denial = _denial(typed, span)
        yield ActivityWish(
            label=f"No {activity.name.lower()}" if denial else activity.name,
            spans=[Span(denial.span.start, span.stop) if denial else span],
            typed=typed.at(span),
            activity=activity,
            types=types.current(activity.types),
            is_excluded=bool(denial),
        )


def _denial(typed: TypedText, span: Span) -> Token | None:
    """The "without" of "without a boat"."""
    before = [x for x in typed.units() if x.span.stop <= span.start and x.text not in ("a", "any")]
    return before[-1] if before and before[-1].text in WITHOUT else None


def _words(typed: TypedText, box: str, types: TourTypes) -> Iterator[WordWish]:
    tokens = [x for x in typed.telling_words() if not _denial(typed, x.span)][:MOST_WORDS]
    if not tokens:
        return
    zipfs = gazetteer().frequencies.highest_abroad(name_keys([x.text for x in tokens]))
    signs = find_types(typed.plain, types.definitions)
    pairs = [(a, b) for a, b in pairwise(tokens) if b.span.start - a.span.stop == 1]
    for token, zipf in zip(tokens, zipfs.tolist(), strict=True):
        yield WordWish(
            label=f"“{typed.at(token.span)}”",
            box=box,
            spans=[token.span],
            typed=typed.at(token.span),
            word=token.text,
            zipf=zipf,
            types=[slug for *span, slug in signs if token.span.overlaps(Span(*span))],
            joined=[a.text + b.text for a, b in pairs if token in (a, b)],
        )


def _merged(wishes: list[ActivityWish] | list[WordWish]) -> list[Wish]:
    """What is said twice is one wish."""
    first: dict[tuple[str, str], Wish] = {}
    for wish in wishes:
        if (same := first.setdefault((wish.box, wish.label.casefold()), wish)) is not wish:
            same.spans += wish.spans
    return list(first.values())


def _place_named(mention: Mention, box: str) -> PlaceWish:
    area = mention.meaning.area
    km = area.usual_km
    if area.has_centre and box == "q" and mention.follows(NEAR | FROM):
        km = NEAR_KM if area.is_point else AROUND_KM
    label = place_text(area.spot.name, area.spot.country)
    return PlaceWish(
        label=label,
        box=box,
        spans=mention.spans,
        typed=mention.text,
        qualifiers=" ".join(x.text for x in mention.qualifiers),
        area=area,
        km=km,
    )


def _place_at(path: str, snapshot: Snapshot) -> PlaceWish:
    if code := snapshot.atlas.codes.get(path):
        area = snapshot.atlas.area(code)
    elif row := Place.objects.filter(pk=path.replace("\0", "")).values_list(*Spot._fields).first():
        area = area_of(Spot(*row), gazetteer())
    else:
        return PlaceWish(label=path, box="place", area=None)
    label = place_text(area.spot.name, area.spot.country)
    return PlaceWish(label=label, box="place", area=area, km=area.usual_km, path=path)


def _respelled(text: str, corrected: dict[str, str]) -> str:
    typed = TypedText(text)
    respelled = typed.text
    for token in reversed(typed.telling_words()):
        if meant := corrected.get(token.text):
            respelled = respelled[: token.span.start] + meant + respelled[token.span.stop :]
    return respelled
