"""Turn text into the terms that the index holds, and a searched word into the terms to ask for."""

import re
from collections.abc import Iterable, Sequence

import Stemmer

from travelsite.core.text import UNSPACED, fold_words

LONGEST_WORD = 40
# Snowball's stemmers, by ISO 639-1 code. English is applied to every text.
_LANGUAGES = frozenset("ar ca da de el es fi fr hu id it lt nl no pt ro ru sr sv tr".split())
_NO_CACHE = 0  # the stemmer's cache is slower than stemming again


def words_of(text: str) -> list[str]:
    """Lower case and without accents. Scripts without spaces give pairs of characters."""
    text = fold_words(text)
    if not text.isascii():
        text = UNSPACED.sub(_pairs, text)
    return [word for word in text.split() if len(word) <= LONGEST_WORD]


def indexed_terms(words: Iterable[str], language: str) -> set[str]:
    distinct = set(words)
    terms = set(_stems(distinct, "en"))
    if language in _LANGUAGES:
        terms.update(f"{language}_{stem}" for stem in _stems(distinct, language))
    # A single character, such as 寿, can be a whole query.
    terms.update(x for word in distinct if word >= "\u3400" and UNSPACED.match(word) for x in word)
    return terms


def asked_terms(words: Sequence[str], languages: Iterable[str]) -> list[str]:
    """A query's language is unknown, so each text is asked for the stem in its own."""
    own = [f"{x}_{stem}" for x in languages if x in _LANGUAGES for stem in _stems(words, x)]
    return _stems(words, "en") + own


def in_name(terms: Iterable[str]) -> list[str]:
    return [f"name_{term}" for term in terms]


def activity_term(slug: str) -> str:
    return "does_" + slug.replace("-", "_")


def kind_of_term(type_slug: str) -> str:
    """Of a name that says which activity of this type it is."""
    return f"kind_of_{type_slug}"


def place_term(path: str) -> str:
    return "place_" + re.sub(r"\W", "_", path)


def _stems(words: Iterable[str], language: str) -> list[str]:
    return [stem or "_" for stem in Stemmer.Stemmer(language, _NO_CACHE).stemWords(words)]


def _pairs(run: re.Match[str]) -> str:
    text = run[0]
    return f" {' '.join(text[at : at + 2] for at in range(max(len(text) - 1, 1)))} "
