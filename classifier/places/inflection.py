"""Recognise a name with a case ending or in a compound: Krakowie, Helsingissä, Bodenseetörns."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from classifier.places import knowledge
from classifier.places.gazetteer import Gazetteer
from classifier.places.words import CAPITAL, Words, look_up, name_keys
from travelsite.core.text import fold

LEAST_FAME = 1.8  # among small places, some name fits almost any word
LEAST_LETTERS = 3  # that stay as they are
BETTER_KNOWN = 1.0  # the fame by which it must beat a place that is spelt just like the word
COMMONER = 1.5  # Zipf; a word that is commoner than the name's fame by more is another word

Rules = dict[str, list[tuple[str, list[str]]]]  # by the outermost letter


def restore_names(words: Words, text: str, language: str, gazetteer: Gazetteer) -> None:
    """Give each word that is a form of a well-known name the key of that name."""
    endings, beginnings = _rules("endings", language), _rules("beginnings", language)
    if not endings and not beginnings:
        return
    possible = np.flatnonzero((words.kind >= CAPITAL) & (words.length > LEAST_LETTERS))
    keys, firsts = np.unique(words.keys[possible], return_index=True)
    starts, lengths = words.start[possible[firsts]], words.length[possible[firsts]]
    spans = map(slice, starts.tolist(), (starts + lengths).tolist())
    spelt = fold("\n".join(text[span] for span in spans)).split("\n")
    forms = [*_other_endings(spelt, endings), *_other_beginnings(spelt, beginnings)]
    if not forms:
        return
    owners, names = np.array([n for n, _ in forms]), name_keys([form for _, form in forms])
    needed = np.maximum(
        gazetteer.names.best_fames(keys) + BETTER_KNOWN,
        np.maximum(gazetteer.frequencies.zipf(keys, language) - COMMONER, LEAST_FAME),
    )
    fames = gazetteer.names.best_fames(names)
    fitting = np.flatnonzero(fames >= needed[owners])
    restored = keys.copy()
    for form in fitting[np.argsort(fames[fitting])]:  # the best known is written last
        restored[owners[form]] = names[form]
    words.keys[possible] = restored[look_up(keys, words.keys[possible])[0]]


def _other_endings(spelt: list[str], rules: Rules) -> Iterator[tuple[int, str]]:
    for number, word in enumerate(spelt):
        for ending, originals in rules.get(word[-1:], ()):
            if word.endswith(ending, LEAST_LETTERS):
                for original in originals:
                    yield number, word.removesuffix(ending) + original


def _other_beginnings(spelt: list[str], rules: Rules) -> Iterator[tuple[int, str]]:
    for number, word in enumerate(spelt if rules else ()):
        for beginning, originals in rules.get(word[:1], ()):
            if word.startswith(beginning, 0, -LEAST_LETTERS):
                for original in originals:
                    yield number, original + word.removeprefix(beginning)


@cache
def _rules(side: str, language: str) -> Rules:
    rules: Rules = {}
    for group in knowledge.settings("endings")["group"]:
        if language in group["languages"].split():
            for rule in group.get(side, "").split():
                found, _, originals = rule.partition(">")
                outermost = fold(found[-1 if side == "endings" else 0])
                spellings = [fold(original) for original in originals.split("/")]
                rules.setdefault(outermost, []).append((fold(found), spellings))
    return rules
