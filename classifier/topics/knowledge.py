"""Load the knowledge files: for each topic, its phrases and example texts in every language."""

import tomllib
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Any

from classifier.topics.types import KNOWLEDGE
from travelsite.core.text import UNSPACED, fold

DECISIVE, SURE, LIKELY, HINT = 4.0, 1.0, 0.35, 0.1
_STRENGTHS = {"decisive": DECISIVE, "sure": SURE, "likely": LIKELY, "hints": HINT}
_TOPIC_KEYS = {*_STRENGTHS, "name", "description", "examples"}
_STAR = "ǂ"  # a letter that no phrase has, so it survives folding

# The roles that are not kinds of non-operator.
OPERATOR, TOUR_TALK, OFFER = OWN_ROLES = ("operator", "tour_talk", "offer")


@dataclass
class Topic:
    # A spelling is folded, and has a space at each end that must be the edge of a word.
    spellings: dict[str, float] = field(default_factory=dict)  # -> strength
    examples: list[str] = field(default_factory=list)


@dataclass
class Knowledge:
    types: dict[str, Topic] = field(default_factory=lambda: defaultdict(Topic))
    # What a site is: an operator or a kind of non-operator. The words of selling are here too.
    roles: dict[str, Topic] = field(default_factory=lambda: defaultdict(Topic))
    neutral: list[str] = field(default_factory=list)
    any_tour: set[str] = field(default_factory=set)  # phrases that fit a tour of any type
    phrase_of: dict[str, str] = field(default_factory=dict)  # spelling -> its phrase's first one
    common_words: set[str] = field(default_factory=set)
    generic_words: set[str] = field(default_factory=set)

    @cached_property
    def empty_words(self) -> set[str]:
        return self.common_words | self.generic_words


@cache
def load_knowledge(folder: Path = KNOWLEDGE / "topics") -> Knowledge:
    knowledge = Knowledge()
    for path in sorted(folder.glob("*.toml")):
        try:
            _add_language(knowledge, tomllib.loads(path.read_text("utf-8")))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error
    return knowledge


def _add_language(knowledge: Knowledge, language: dict[str, Any]) -> None:
    plurals = fold(language.get("plurals", "")).split()
    endings = ["", *fold(language.get("endings", "")).split()]

    def spell(phrases: str) -> list[str]:
        found = []
        for spellings in _spellings_by_phrase(phrases, plurals, endings):
            for spelling in spellings:
                knowledge.phrase_of.setdefault(spelling, spellings[0])
            found += spellings
        return found

    def add(topic: Topic, entry: dict[str, str]) -> None:
        if unknown := entry.keys() - _TOPIC_KEYS:
            raise ValueError(f"unknown key {min(unknown)!r}; use one of {sorted(_TOPIC_KEYS)}")
        for key, strength in _STRENGTHS.items():
            for spelling in spell(entry.get(key, "")):
                topic.spellings[spelling] = max(strength, topic.spellings.get(spelling, 0))
        topic.examples += entry.get("examples", "").splitlines()

    for slug, entry in language.get("types", {}).items():
        add(knowledge.types[slug], entry)
        knowledge.types[slug].examples += [entry.get("name", ""), entry.get("description", "")]
    for role in OWN_ROLES:
        add(knowledge.roles[role], language.get(role, {}))
    for kind, entry in language.get("non_operators", {}).items():
        add(knowledge.roles[kind], entry)
    knowledge.neutral += spell(language.get("neutral", ""))
    knowledge.any_tour.update(x.strip() for x in spell(language.get("any_tour", "")))
    knowledge.common_words.update(fold(language.get("common_words", "")).split())
    knowledge.generic_words.update(fold(language.get("generic_words", "")).split())


def spellings_of(phrases: str, plurals: list[str], endings: list[str]) -> list[str]:
    """Every spelling of the phrases in a list."""
    return [x for spellings in _spellings_by_phrase(phrases, plurals, endings) for x in spellings]


def _spellings_by_phrase(phrases: str, plurals: list[str], endings: list[str]) -> list[list[str]]:
    lines = fold(phrases.replace("*", _STAR).replace(",", "\n")).split("\n")
    return [_spellings(words, plurals, endings) for line in lines if (words := line.split())]


def _spellings(words: list[str], plurals: list[str], endings: list[str]) -> list[str]:
    """A star at either end leaves that end open; one further in stands for any of `endings`."""
    phrase = " ".join(words)
    start = "" if phrase[0] == _STAR or UNSPACED.match(phrase[0]) else " "
    if phrase[-1] == _STAR or UNSPACED.match(phrase[-1]):
        ends = [""]
    else:
        ends = [" ", *(f"{plural} " for plural in plurals if len(words[-1]) > 2)]
    *heads, last = phrase.strip(_STAR).split(_STAR)
    if not heads:
        return [start + last + end for end in ends]
    inflected = ([head + ending for ending in endings] for head in heads)
    return ["".join(parts) for parts in product([start], *inflected, [last], ends)]
