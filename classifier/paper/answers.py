"""Turn the scores of the paper's methods into tags, each with the sentence that scores highest."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from classifier.documents import Document
from classifier.methods.corpus import PLACES, TYPES, VERDICT
from classifier.methods.examples import Learned
from classifier.methods.registry import Background
from classifier.paper.bag_of_words import hashed_counts, page_texts, text_of
from classifier.paper.classifiers import OPERATOR, log_odds
from classifier.paper.grid import log_likelihoods
from classifier.passages import SENTENCE_END
from classifier.tags import Evidence, Tags, TypeTag, Verdict
from classifier.topics.findings import LONGEST_EVIDENCE

MOST_SENTENCES = 30


def answer(
    background: Background, parts: Mapping[str, Learned], document: Document, tags: Tags
) -> None:
    """Replace the fields of `tags` that have a part. The paper gives one type and one place."""
    sentences = _sentences(document)
    texts = [text_of(document), *(evidence.sentence for evidence in sentences)]

    def evidence(scores: NDArray[np.float64]) -> Evidence | None:
        return sentences[scores[1:].argmax()] if sentences else None

    counts = hashed_counts(texts) if parts.keys() - {PLACES} else None
    if learned := parts.get(VERDICT):
        odds = log_odds(learned, counts)[:, learned["classes"].tolist().index(OPERATOR)]
        side = odds if odds[0] > 0 else -odds
        tags.verdict = Verdict(bool(odds[0] > 0), float(expit(side[0])), evidence(side))
    if learned := parts.get(TYPES):
        odds = log_odds(learned, counts)
        heirs = {old: kind.slug for kind in background.types for old in (*kind.formerly, kind.slug)}
        slugs = [heirs.get(slug) for slug in learned["classes"].tolist()]
        tags.types = [
            TypeTag(slug, float(expit(odds[0, n])), evidence(odds[:, n]))
            for n in np.argsort(-odds[0], kind="stable")
            if (slug := slugs[n])
        ][:1]
    if learned := parts.get(PLACES):
        scores = log_likelihoods(learned, texts)
        chances = softmax(scores, axis=1)
        best = int(scores[0].argmax())
        lat, lon = learned["centres"][best].tolist()
        cell = replace(
            background.gazetteer.nearest(lat, lon),
            lat=lat,
            lon=lon,
            level="region",
            confidence=float(chances[0, best]),
            evidence=evidence(chances[:, best]),
        )
        tags.places = [cell] if scores[0].any() else []


def _sentences(document: Document) -> list[Evidence]:
    found = (
        Evidence(sentence.strip()[:LONGEST_EVIDENCE], url)
        for url, text in page_texts(document)
        for line in text.split("\n")
        for sentence in SENTENCE_END.split(line)
        if sentence.strip()
    )
    return list(islice(found, MOST_SENTENCES))
