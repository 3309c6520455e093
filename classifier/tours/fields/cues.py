"""The words that say what an amount, a length or a section is for."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path

from classifier.tours.lexicon import Lexicon

KNOWLEDGE = Path(__file__).parents[2] / "knowledge" / "tours" / "fields"


@cache
def lexicon(name: str) -> Lexicon:
    return Lexicon(tomllib.loads((KNOWLEDGE / f"{name}.toml").read_text("utf-8")).values())


@lru_cache(maxsize=8192)
def cues_in(text: str) -> frozenset[str]:
    """The keys of cues.toml whose words a short text holds."""
    return lexicon("cues").kinds_in(text)
