"""Give each of the curator's types its knowledge: inherited, or made from its name and description."""

import re
from collections.abc import Sequence

import Stemmer

from classifier.topics.folding import UNSPACED, fold
from classifier.topics.knowledge import LIKELY, SURE, Knowledge, Topic
from classifier.topics.types import TypeDefinition, built_in_types

OWN_NAME = 2 * SURE  # a curator who adds a type wants it to win over the broader built-in one
_SHORTEST_OPEN_STEM = 5  # a shorter stem begins too many other words
_ITEM_BREAK = re.compile(r"[,;:.()/&\n、，。；・]|\b(?:and|or)\b", re.IGNORECASE)
_EXCLUSION = re.compile(r"\b(?:not|except|excluding|without|no)\b[^.;\n]*", re.IGNORECASE)


def type_topics(types: Sequence[TypeDefinition], knowledge: Knowledge) -> dict[str, Topic]:
    stock_texts = {text for old in built_in_types() for text in (old.name, old.description)}
    topics: dict[str, Topic] = {}
    claims: dict[str, list[str]] = {}
    for definition in types:
        topic = topics[definition.slug] = _inherited(definition, knowledge)
        name, description = (
            "" if text in stock_texts and topic.spellings else text
            for text in (definition.name, definition.description)
        )
        description = _EXCLUSION.sub("", description)
        topic.examples += [name, description]
        if topic.spellings:  # new wording adds to inherited phrases, and overrules none
            topic.spellings = _spellings(f"{name},{description}", knowledge) | topic.spellings
        else:
            named = _spellings(name, knowledge)
            claims[definition.slug] = [spelling for spelling in named if named[spelling] == SURE]
            topic.spellings = named | _spellings(description, knowledge)
    for slug, claimed in claims.items():
        _take_over(
            topics[slug], claimed, [topics[other] for other in topics if other not in claims]
        )
    return topics


def _inherited(definition: TypeDefinition, knowledge: Knowledge) -> Topic:
    topic = Topic()
    for slug in {definition.slug, *definition.formerly} & knowledge.types.keys():
        for spelling, strength in knowledge.types[slug].spellings.items():
            topic.spellings[spelling] = max(strength, topic.spellings.get(spelling, 0))
        topic.examples += knowledge.types[slug].examples
    return topic


def _take_over(topic: Topic, claimed: list[str], others: list[Topic]) -> None:
    """An added "Ghost tours" gets "ghost walk" too, which would otherwise hide its "ghost"."""
    topic.spellings |= dict.fromkeys(claimed, OWN_NAME)
    for other in others:
        for mark in claimed:
            for spelling in [spelling for spelling in other.spellings if mark in spelling]:
                del other.spellings[spelling]
                topic.spellings[spelling] = OWN_NAME


def _spellings(text: str, knowledge: Knowledge) -> dict[str, float]:
    """Each item of a list is a sure phrase; the single words of a longer item are likely ones."""
    empty_words = knowledge.common_words | knowledge.generic_words
    found: dict[str, float] = {}
    for item in _ITEM_BREAK.split(text):
        words = fold(item).split()
        telling = [word for word in words if word not in empty_words and len(word) > 1]
        for word in telling:
            for spelling in _inflected(word, knowledge):
                found[spelling] = max(found.get(spelling, 0), SURE if len(telling) == 1 else LIKELY)
        if len(words) > 1 and (telling or words[0] not in empty_words):
            head = " ".join(words[:-1])
            found |= {f" {head} {end.lstrip()}": SURE for end in _inflected(words[-1], knowledge)}
    return found


def _inflected(word: str, knowledge: Knowledge) -> list[str]:
    if UNSPACED.match(word):
        for generic in sorted(knowledge.generic_words, key=len, reverse=True):
            word = word.removesuffix(generic) or word
        return [word]
    stem = Stemmer.Stemmer("english").stemWord(word) if word.isascii() else word[:-2]
    singular = word.removesuffix("s")
    forms = [f" {word} ", f" {singular} ", f" {singular}s "]
    if len(stem) >= _SHORTEST_OPEN_STEM and word.startswith(stem):
        return [*forms, f" {stem}"]
    return [*forms, f" {stem} ", f" {stem}s "] if word.isascii() else forms
