"""Named activities, such as diving or wine, and where a text speaks of them in any language.

They are finer than the tour types. Searches, themes and the names of clusters are made of them.
"""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from classifier.topics.cues import CueFinder
from classifier.topics.curated import type_topics
from classifier.topics.knowledge import SURE, Knowledge, Topic, load_knowledge, spellings_of
from classifier.topics.types import KNOWLEDGE, TypeDefinition
from travelsite.core.text import UNSPACED, fold

_UNSPACED_LETTER = UNSPACED.pattern.removesuffix("+")
_SCRIPTS_MEET = re.compile(
    f"(?<={_UNSPACED_LETTER})(?=[a-zA-Z])|(?<=[a-zA-Z])(?={_UNSPACED_LETTER})"
)
_PLURALS = ["s"]
_ENDINGS = ["ая", "ое", "ые", "ыи", "ои", "ую", "ом", "ого", "ие", "их", "ых"]  # for a star within


@dataclass(frozen=True)
class Activity:
    slug: str
    name: str  # in English
    phrases: str
    types: Sequence[str] = ()  # that tours of it have
    is_whole_type: bool = False  # any tour of its first type will do
    is_extra: bool = False  # a quality of a tour, such as being private, rather than its subject


class Named(NamedTuple):
    start: int
    stop: int
    activity: Activity


@cache
def activities() -> dict[str, Activity]:
    known = tomllib.loads((KNOWLEDGE / "activities.toml").read_text("utf-8"))
    return {slug: Activity(slug, **entry) for slug, entry in known.items()}


def find_activities(folded: str) -> list[Named]:
    """In order. A phrase hides those inside it: "jet ski" is not skiing."""
    hits, _ = _finder().find(f" {folded} ")
    known = activities()
    return [Named(start - 1, stop - 1, known[x]) for start, stop, cue in hits for x in cue.topics]


def activities_in(text: str) -> set[str]:
    """Their slugs."""
    lines = (" ".join(line.split()) for line in scripts_apart(fold(text)).split("\n"))
    return {found.activity.slug for found in find_activities(" \n ".join(lines))}


def scripts_apart(text: str) -> str:
    """With a space where a Latin word meets unspaced text, as in "バリ島のATV"."""
    return text if text.isascii() else _SCRIPTS_MEET.sub(" ", text)


def find_types(folded: str, types: Sequence[TypeDefinition]) -> list[tuple[int, int, str]]:
    """The start, stop and slug of each phrase that the tagger takes as a sure sign of a type."""
    hits, _ = _type_finder(tuple(types)).find(f" {folded} ")
    return [
        (start - 1, stop - 1, slug)
        for start, stop, cue in hits
        for slug, strength in cue.topics.items()
        if strength >= SURE
    ]


@cache
def _finder() -> CueFinder:
    topics = {
        slug: Topic(dict.fromkeys(spellings_of(activity.phrases, _PLURALS, _ENDINGS), SURE))
        for slug, activity in activities().items()
    }
    return CueFinder(topics, Knowledge(neutral=load_knowledge().neutral))


@lru_cache(maxsize=2)
def _type_finder(types: tuple[TypeDefinition, ...]) -> CueFinder:
    knowledge = load_knowledge()
    return CueFinder(type_topics(types, knowledge), Knowledge(neutral=knowledge.neutral))
