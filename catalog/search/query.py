"""Understand a query: its place, its words, and what was meant by those that match nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from catalog.models import Place
from catalog.search.areas import Area, Spot, area_of
from catalog.search.columns import Mask
from catalog.search.criteria import Criteria
from catalog.search.index import search_index
from catalog.search.lengths import find_length
from catalog.search.place_mentions import AROUND_KM, NEAR_KM, find_place, position
from catalog.search.snapshot import Snapshot
from catalog.search.spelling import near_words
from catalog.search.terms import asked_terms, in_name, place_term, words_of
from catalog.search.vocabulary import FILLER, OUTINGS
from classifier.taggers import active_tagger, gazetteer

MOST_TOKENS = 16
MOST_WORDS = 10
_MOST_REPAIRS = 3
_COMMON_WORD = 1000  # entries; the index is slow only for such words, so they are remembered
_MOST_REMEMBERED = 300
_EVERYDAY_WORD = 3.5  # on the Zipf scale
_TOKEN = re.compile(r"[^\s,;]+")


@dataclass
class Query:
    words: dict[str, Mask] = field(default_factory=dict)  # the rows that hold each
    phrase: str = ""  # the same words as they were typed
    is_only_a_length: bool = False  # with its noun, as in "day trips"
    in_names: list[Mask] = field(default_factory=list)
    area: Area | None = None
    place_tokens: list[str] = field(default_factory=list)  # by which the query named it
    km: float = 0  # how far from the area a result may be, unless the search says
    mentions: Mask | None = None  # the rows that name the place, wherever they are
    corrected: dict[str, str] = field(default_factory=dict)
    broadened: dict[str, str] = field(default_factory=dict)  # from a word to a type's slug


def rows_holding(
    snapshot: Snapshot, groups: Sequence[Sequence[str]], names: bool = False
) -> list[Mask]:
    """For each group of words, the rows whose text, or only whose name, has any of them."""
    asked = [(names, tuple(words)) for words in groups]
    rows = {question: snapshot.recent.get(question) for question in asked}
    missing = [question for question, mask in rows.items() if mask is None]
    terms = [_terms(snapshot, words) for _, words in missing]
    found = search_index().find([in_name(x) for x in terms] if names else terms)
    if len(snapshot.recent) > _MOST_REMEMBERED:
        snapshot.recent.clear()
    for question, keys in zip(missing, found, strict=True):
        rows[question] = mask = snapshot.columns.holding(keys)
        if len(keys) >= _COMMON_WORD:
            snapshot.recent[question] = mask
    return [held for question in asked if (held := rows[question]) is not None]


def read(criteria: Criteria, snapshot: Snapshot) -> Query:
    query = _read(criteria, snapshot)
    is_tour = snapshot.columns.is_tour
    unknown = [x for x, rows in query.words.items() if not rows[is_tour].any()][:_MOST_REPAIRS]
    if not (unknown and snapshot.words):
        return query
    types = active_tagger().topics.tag_types(unknown)
    broadened = {word: tags[0].slug for word, tags in zip(unknown, types, strict=True) if tags}
    # "rafting" is no slip for "casting", nor "nice" for "nine".
    zipfs = gazetteer().commonness(unknown, "en")
    misspelt = [
        word
        for word, zipf in zip(unknown, zipfs, strict=True)
        if zipf < _EVERYDAY_WORD and word not in broadened and not query.words[word].any()
    ]
    if corrected := _corrections(misspelt, snapshot):
        texts = {name: _respelled(getattr(criteria, name), corrected) for name in ("q", "near")}
        query = _read(criteria.model_copy(update=texts), snapshot)
        query.corrected = corrected
    for word, slug in broadened.items():
        rows = snapshot.columns.where("types", [slug])
        if word in query.words and rows.any():
            query.words[word], query.broadened[word] = rows | query.words[word], slug
    return query


def _read(criteria: Criteria, snapshot: Snapshot) -> Query:
    query, tokens = Query(), _tokens(criteria.q)
    place_words: list[str] = []
    if criteria.place:
        _read_path(criteria.place, query, snapshot)
    elif area := position(criteria.near, gazetteer()):
        query.area, query.km = area, AROUND_KM
    else:
        where = _tokens(criteria.near)
        searched = ["near", *where] if where else tokens
        if found := find_place(searched, snapshot.atlas, gazetteer()):
            query.area, query.km = found.area, AROUND_KM if found.area.is_point else 0
            if found.says_near and found.area.has_centre and not where:
                query.km = NEAR_KM if found.area.is_point else AROUND_KM
            place_words = _telling_words(searched[found.start : found.stop])
            if not where:
                preposition = "near" if found.says_near else "in"
                query.place_tokens = [preposition, *searched[found.start : found.stop]]
            del searched[found.start : found.stop]
        tokens = tokens + searched if where else searched

    words = _telling_words(tokens)
    query.phrase = _phrase(tokens)
    rows = rows_holding(snapshot, [[word] for word in words + place_words])
    query.words = dict(zip(words, rows, strict=False))
    if length := find_length(words):
        lasting = snapshot.columns.between(snapshot.columns["minutes"], length.above, length.up_to)
        query.words |= {word: query.words[word] | lasting for word in length.words}
        has_noun = not OUTINGS.isdisjoint(words_of(query.phrase))
        query.is_only_a_length = has_noun and length.words == words
    query.in_names = rows_holding(snapshot, [[word] for word in words], names=True)
    if place_words:
        query.mentions = np.logical_and.reduce(rows[len(words) :])
    return query


def _read_path(path: str, query: Query, snapshot: Snapshot) -> None:
    row = Place.objects.filter(pk=path.replace("\0", "")).values_list(*Spot._fields).first()
    if row is None:
        query.mentions = np.zeros_like(snapshot.columns.is_tour)
        return
    query.area = area_of(Spot(*row), gazetteer())
    query.km = AROUND_KM if query.area.is_point else 0
    [tagged] = search_index().find([[place_term(path)]])
    query.mentions = snapshot.columns.holding(tagged)


def _corrections(words: list[str], snapshot: Snapshot) -> dict[str, str]:
    """The nearest spelling that something published uses; among equals, the most used."""
    guesses = [(word, *near) for word in words for near in near_words(word, snapshot.words)]
    rows = rows_holding(snapshot, [[other] for _, other, _ in guesses])
    ranked = sorted(
        (slips, -int(used.sum()), abs(len(other) - len(word)), other, word)
        for (word, other, slips), used in zip(guesses, rows, strict=True)
        if used.any()
    )
    return {word: other for *_, other, word in reversed(ranked)}


def _respelled(text: str, corrected: dict[str, str]) -> str:
    def respell(token: str) -> str:
        words = words_of(token)
        is_wrong = corrected.keys() & set(words)
        return " ".join(corrected.get(word, word) for word in words) if is_wrong else token

    return _TOKEN.sub(lambda token: respell(token[0]), text)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)[:MOST_TOKENS]


def _telling_words(tokens: list[str]) -> list[str]:
    words = dict.fromkeys(words_of(" ".join(tokens)))
    return [word for word in words if word not in FILLER][:MOST_WORDS]


def _phrase(tokens: list[str]) -> str:
    """The telling tokens. A length keeps its noun, as "day" alone reads badly."""
    return " ".join(
        token
        for before, token in pairwise(["", *tokens])
        if _telling_words([token]) or (token.lower() in OUTINGS and find_length(words_of(before)))
    )


def _terms(snapshot: Snapshot, words: Sequence[str]) -> list[str]:
    languages = snapshot.columns.labels["language"]
    return [term for word in words for term in asked_terms(word, languages)]
