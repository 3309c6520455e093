"""The default clustering: by what the tagger makes of each text, and by its words.

Type scores join texts that say the same in other words or languages. The words find the groups
that no type covers.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.clustering.boilerplate import are_boilerplate
from classifier.clustering.names import named
from classifier.clustering.result import Clustering
from classifier.clustering.spherical import Assignments, Vectors, best_centres, k_means, unit
from classifier.documents import Document
from classifier.places.gazetteer import Gazetteer
from classifier.places.words import Words, name_keys
from classifier.terms import ALPHABETIC, Terms, count_terms, stemmed, unit_tf_idf
from classifier.topics.default import TopicTagger
from classifier.topics.knowledge import load_knowledge
from classifier.topics.stems import STEM_LENGTH
from travelsite.core.text import UNSPACED, fold

CHARACTERS = 3000  # read of each text
_LANGUAGE_CHARACTERS = 600
MOST_TERMS = 5000
MOST_CHOSEN = 30  # clusters, when the number is not given
THEMES = 12  # the fewest directions kept of the word vectors
WORD_WEIGHT = 1.25  # against type scores of length 1
STARTS = 6
EVERYDAY_ZIPF = 5.7  # words as frequent as "only" and "years" name nothing
LEAST_SUPPORT = 0.12  # the share of a cluster's texts that must use a word that names it
# Runs of katakana or Thai are whole words; Chinese characters are read in pairs.
_UNSPACED_WORD = re.compile(r"[\u30a1-\u30fc]{2,}|[\u0e00-\u0e7f\uac00-\ud7af]{2,}")
_CHARACTER_PAIR = re.compile(r"(?=([\u3400-\u9fff]{2}))")


def cluster(
    texts: Sequence[str], count: int | None, topics: TopicTagger, gazetteer: Gazetteer
) -> Clustering:
    texts = [text[:CHARACTERS] for text in texts]
    terms = _telling_terms(texts, gazetteer)
    words = unit_tf_idf(terms.counts.log1p())
    naming = np.flatnonzero(~are_boilerplate(terms.words))
    name_vectors, name_words = words[:, naming], [terms.words[n] for n in naming]
    most = min(count or min(MOST_CHOSEN, max(2, round(len(texts) ** 0.5 * 0.7))), len(texts))
    if most == 1:
        assignments = np.zeros(len(texts), np.intp)
    else:
        assignments = _assignments(texts, words, topics, most, is_exact=bool(count))
    voices = _in_main_language(texts, assignments, gazetteer)
    found = named(assignments, name_vectors, name_words, LEAST_SUPPORT * (most > 1), voices)
    for number, telling in enumerate(found.terms):
        # A stem that languages share is shown by its commonest word, which may be another's.
        own = np.flatnonzero(voices & (np.array(found.assignments) == number))
        said = "\n".join(texts[n] for n in own).lower()
        telling[:] = [word for word in telling if word in said]
    return found


def _assignments(
    texts: Sequence[str], words: csr_array, topics: TopicTagger, most: int, is_exact: bool
) -> Assignments:
    themes = _themes(words, max(THEMES, 2 * min(most, MOST_CHOSEN)))
    vectors = unit(np.hstack([_type_scores(texts, topics), WORD_WEIGHT * themes]))
    centres = best_centres(vectors, range(most if is_exact else 2, most + 1))
    return k_means(vectors, most if is_exact else len(centres), STARTS, centres)


def _in_main_language(
    texts: Sequence[str], assignments: Assignments, gazetteer: Gazetteer
) -> NDArray[np.bool_]:
    """Whether each text is in its cluster's commonest language."""
    beginnings = (text[:_LANGUAGE_CHARACTERS] for text in texts)
    languages = [gazetteer.frequencies.language(Words(x).keys, x.isascii()) for x in beginnings]
    pairs = list(zip(assignments.tolist(), languages, strict=True))
    main = dict(pair for pair, _ in reversed(Counter(pairs).most_common()))
    return np.array([main[number] == language for number, language in pairs])


def _type_scores(texts: Sequence[str], topics: TopicTagger) -> Vectors:
    """A text that shows no type gets a short vector, so that its words decide."""
    scores = topics.type_scores([Document.from_text(text) for text in texts])
    chances = np.array([[row[slug] for slug in topics.slugs if slug != "other"] for row in scores])
    return np.asarray(chances / np.maximum(np.linalg.norm(chances, axis=1, keepdims=True), 1))


def _themes(words: csr_array, size: int) -> Vectors:
    """Latent semantic analysis, by subspace iteration on the centred vectors."""
    mean = words.mean(axis=0)
    directions = np.random.default_rng(0).normal(size=(words.shape[1], size + 8))
    for _ in range(4):
        scores = words @ directions - mean @ directions
        directions = np.linalg.qr(words.T @ scores)[0]
    scores = words @ directions - mean @ directions
    axes = np.linalg.eigh(scores.T @ scores)[1][:, -size:]
    return unit(scores @ axes)


def _telling_terms(texts: Sequence[str], gazetteer: Gazetteer) -> Terms:
    """Without place names, or the clusters would be regions."""
    terms = count_terms(map(_words, texts), _stems)
    users = terms.texts_with()
    shared = np.argsort(-users, kind="stable")[:MOST_TERMS]
    terms = terms.only(shared[users[shared] >= (2 if len(texts) > 10 else 1)])
    is_everyday = gazetteer.frequencies.highest_abroad(name_keys(terms.words)) > EVERYDAY_ZIPF
    return terms.only(np.flatnonzero(~is_everyday & ~gazetteer.are_place_names(terms.words)))


def _words(text: str) -> list[str]:
    text = text.lower()
    if text.isascii() or not UNSPACED.search(text):
        return ALPHABETIC.findall(text)
    spaced = ALPHABETIC.findall(UNSPACED.sub(" ", text))
    return spaced + _UNSPACED_WORD.findall(text) + _CHARACTER_PAIR.findall(text)


def _stems(words: list[str]) -> list[str]:
    plain, empty = fold("\n".join(words)).split("\n")[: len(words)], load_knowledge().empty_words
    return [
        "" if word in empty or (len(word) < 3 and word.isascii()) else stem[:STEM_LENGTH]
        for word, stem in zip(plain, stemmed(plain), strict=True)
    ]
