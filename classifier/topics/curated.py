"""Give each of the curator's types its knowledge: inherited, or made from its own wording."""

import re
from collections.abc import Sequence

import Stemmer

from classifier.topics.knowledge import HINT, LIKELY, SURE, Knowledge, Topic
from classifier.topics.types import TypeDefinition, built_in_types
from travelsite.core.text import UNSPACED, fold

CATCH_ALL = "other"
OWN_NAME = 2 * SURE  # a curator who adds a type wants it to win over the broader built-in one
MAX_WORDING = 2000  # characters of a name or a description
_SHORTEST_OPEN_STEM = 5  # a shorter stem begins too many other words
_ITEM_BREAK = re.compile(r"[,;:.()/&\n、，。；・]|\b(?:and|or)\b", re.IGNORECASE)
_EXCLUSION = re.compile(r"\b(?:not|except|excluding|without)\b[^.;\n]*", re.IGNORECASE)


def type_topics(types: Sequence[TypeDefinition], knowledge: Knowledge) -> dict[str, Topic]:
    stock_wording = {text for old in built_in_types() for text in (old.name, old.description)}
    topics = {definition.slug: _inherited(definition, knowledge) for definition in types}
    heirs = {slug: topic for slug, topic in topics.items() if topic.spellings}
    for definition in types:
        topic = topics[definition.slug]
        name = definition.name[:MAX_WORDING]
        description = _EXCLUSION.sub("", definition.description[:MAX_WORDING])
        topic.examples += [name, description]
        if definition.slug in heirs:  # new wording adds to inherited phrases, and overrules none
            for text in {name, description} - stock_wording:
                topic.spellings = _spellings(text, knowledge) | topic.spellings
            continue
        named = _spellings(name, knowledge) or dict.fromkeys(_phrase(name, knowledge), SURE)
        described = _spellings(description, knowledge)
        topic.spellings = named | described
        for slug, heir in heirs.items():
            if slug == CATCH_ALL:
                _take_over(topic, heir, described, SURE)
            _take_over(topic, heir, named, OWN_NAME)
        topic.spellings |= {spelling: OWN_NAME for spelling in named if named[spelling] == SURE}
    return topics


def _inherited(definition: TypeDefinition, knowledge: Knowledge) -> Topic:
    topic = Topic()
    for slug in sorted({definition.slug, *definition.formerly} & knowledge.types.keys()):
        for spelling, strength in knowledge.types[slug].spellings.items():
            topic.spellings[spelling] = max(strength, topic.spellings.get(spelling, 0))
        topic.examples += knowledge.types[slug].examples
    return topic


def _take_over(topic: Topic, other: Topic, claims: dict[str, float], strength: float) -> None:
    """An added "Ghost tours" gets "ghost walk" too, which would otherwise hide its "ghost"."""
    for claim in (claim for claim in claims if claims[claim] == SURE):
        for spelling in [spelling for spelling in other.spellings if claim in spelling]:
            del other.spellings[spelling]
            topic.spellings[spelling] = strength


def _spellings(text: str, knowledge: Knowledge) -> dict[str, float]:
    """Each item of a list is a sure phrase, and the single words of a longer item count less."""
    found: dict[str, float] = {}
    for item in _ITEM_BREAK.split(text):
        words = fold(item).split()
        telling = [word for word in words if len(word) > 1 and word not in knowledge.empty_words]
        for word in telling:
            is_everyday = _is_everyday(word, knowledge)
            if len(telling) == 1:
                strength = LIKELY if is_everyday and len(words) > 1 else SURE
            else:
                strength = HINT if is_everyday else LIKELY
            for spelling in _inflected(word, knowledge):
                found[spelling] = max(strength, found.get(spelling, 0))
        if len(words) > 1 and telling:
            found |= dict.fromkeys(_phrase(item, knowledge), SURE)
    return found


def _is_everyday(word: str, knowledge: Knowledge) -> bool:
    """Words such as "city" and "island", which the built-in types take only as hints."""
    strengths = (topic.spellings.get(f" {word} ", 0) for topic in knowledge.types.values())
    return max(strengths) == HINT


def _phrase(text: str, knowledge: Knowledge) -> list[str]:
    *head, last = fold(text).split() or [""]
    forms = _inflected(last, knowledge) if last else []
    return [f" {' '.join(head)} {form.lstrip()}" for form in forms] if head else forms


def _inflected(word: str, knowledge: Knowledge) -> list[str]:
    if UNSPACED.match(word):
        for ending in sorted(filter(word.endswith, knowledge.empty_words), key=len, reverse=True):
            word = word.removesuffix(ending) or word
        return [word]
    singular = word.removesuffix("s") or word
    forms = [f" {word} ", f" {singular} ", f" {singular}s "]
    stem = Stemmer.Stemmer("english").stemWord(word) if word.isascii() else word[:-2]
    if len(stem) >= _SHORTEST_OPEN_STEM:
        return [*forms, f" {stem.removesuffix('i')}"]  # "cemeteri" would miss "cemetery"
    return [*forms, f" {stem} ", f" {stem}s "] if word.isascii() else forms
