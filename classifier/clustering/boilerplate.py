"""Recognise the words of menus, buttons and booking forms, which say nothing of a site's kind."""

import tomllib
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from classifier.terms import stemmed
from classifier.topics.types import KNOWLEDGE
from classifier.tours.words import word_lists
from travelsite.core.text import UNSPACED, fold_words


def are_boilerplate(words: Sequence[str]) -> NDArray[np.bool_]:
    known = _known_stems()
    return np.array([stem in known for stem in stemmed([fold_words(word) for word in words])], bool)


@cache
def _known_stems() -> frozenset[str]:
    known = tomllib.loads((KNOWLEDGE / "boilerplate.toml").read_text("utf-8"))
    lists = [words.get(kind, "") for kind in known["kinds"].split() for words in word_lists()]
    words = fold_words(" ".join([*lists, *known["words"].values()])).split()
    # Clustering reads Chinese characters in pairs.
    pairs = [word[n : n + 2] for word in words if UNSPACED.match(word) for n in range(len(word))]
    return frozenset(stemmed(words + pairs))
