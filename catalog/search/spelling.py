"""What a word that matches nothing may have been meant for."""

from functools import cache

from catalog.search.lexicon import Lexicon
from catalog.search.snapshot import Snapshot
from catalog.search.terms import words_of
from catalog.search.wide_areas import wide_area_words
from classifier.activities import activities
from classifier.places import name_keys
from classifier.taggers import gazetteer

EVERYDAY_WORD = 3.5  # on the Zipf scale
_TOWN, _BETTER_KNOWN = 1.0, 1.0  # fame


def corrections(words: list[str], snapshot: Snapshot) -> dict[str, str]:
    """The nearest spelling that means something here; among equals, the most used."""
    if not words:
        return {}
    # "rafting" is no slip for "casting", nor "nice" for "nine".
    zipfs = gazetteer().frequencies.highest_abroad(name_keys(words))
    rare = [word for word, zipf in zip(words, zipfs, strict=True) if zipf < EVERYDAY_WORD]
    unknown = [word for word in rare if not _is_used(word, snapshot)]
    return {word: meant for word in unknown if (meant := _likeliest(word, snapshot))}


def _is_used(word: str, snapshot: Snapshot) -> bool:
    return bool(snapshot.saying([word]).any() or snapshot.lexicon.compounds(word))


def _likeliest(word: str, snapshot: Snapshot) -> str | None:
    built_in = _built_in().near(word)
    near = built_in | snapshot.lexicon.near(word)
    own_fame, *fames = gazetteer().names.best_fames(name_keys([word, *near]))
    ranked = []
    for (other, slips), fame in zip(near.items(), fames, strict=True):
        uses = int(snapshot.saying([other]).sum())
        # A town's name is a slip only for a place that is better known.
        if (uses or other in built_in) and (own_fame < _TOWN or fame >= own_fame + _BETTER_KNOWN):
            ranked.append((slips, -uses, abs(len(other) - len(word)), other))
    return min(ranked)[-1] if ranked else None


@cache
def _built_in() -> Lexicon:
    """The words that the search understands even if no tour says them."""
    phrases = [x.strip() for activity in activities().values() for x in activity.phrases.split(",")]
    single = [x for x in phrases if x.isalpha()]
    return Lexicon().extended(dict.fromkeys(words_of(" ".join([*single, *wide_area_words()]))))
