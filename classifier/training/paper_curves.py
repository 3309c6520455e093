"""The paper's Figure 1: type accuracy against the number of classes, and against the threshold."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from classifier.methods.corpus import TYPES, Corpus, Labelled, Split
from classifier.paper.bag_of_words import Thresholds, hashed_counts, text_of
from classifier.paper.classifiers import (
    Counted,
    decision_tree,
    log_odds,
    one_against_all_bayes,
    train,
)
from classifier.training.metrics import proportion
from classifier.training.scores import (
    Point,
)

FITS = {"naive-bayes": one_against_all_bayes, "decision-tree": decision_tree}
LOWER_THRESHOLDS = (2, 3, 5, 10, 20, 50, 100, 200)
MOST_CLASSES = 15
MOST_LABELS = 2000  # the curves take dozens of trainings


def paper_curves(corpus: Corpus, splits: Sequence[Split]) -> dict[str, list[Point]]:
    """Classes are added from the largest down; a label counts under its main type."""
    rows = [
        (label, text_of(document)) for label, document in corpus.about([TYPES]).sample(MOST_LABELS)
    ]
    labels = [label for label, _ in rows]
    counts = hashed_counts(text for _, text in rows)
    weights = np.array([label.weight(TYPES) for label in labels])
    sizes = Counter(label.types[0] for label in labels)
    ranked = sorted(sizes, key=lambda slug: (-sizes[slug], slug))
    held_out = [{label.key for label in split.held_out.labels} for split in splits]

    def point(classes: Collection[str], thresholds: Thresholds) -> Point:
        kept = [tuple(slug for slug in label.types if slug in classes) for label in labels]
        wanted = [n for n, label in enumerate(labels) if label.types[0] in classes]
        data = Counted(counts, kept, weights).rows(wanted)
        return _point(data, [labels[n] for n in wanted], held_out, thresholds)

    if len(ranked) < 2:
        return {"classes": [], "threshold": []}
    return {
        "classes": [
            {"classes": count, **point(ranked[:count], Thresholds())}
            for count in range(2, min(len(ranked), MOST_CLASSES) + 1)
        ],
        "threshold": [
            {"threshold": lower, **point(ranked, Thresholds(lower))} for lower in LOWER_THRESHOLDS
        ],
    }


def _point(
    data: Counted, labels: list[Labelled], held_out: list[set[int]], thresholds: Thresholds
) -> Point:
    hits: dict[str, list[bool]] = {name: [] for name in FITS}
    terms = 0
    for keys in held_out:
        training = data.rows([n for n, label in enumerate(labels) if label.key not in keys])
        test = data.rows([n for n, label in enumerate(labels) if label.key in keys])
        for name, fit in FITS.items():
            if test.classes and (learned := train(fit, training, thresholds)):
                given = learned["classes"][log_odds(learned, test.counts).argmax(axis=1)]
                hits[name] += [slug in true for slug, true in zip(given, test.classes, strict=True)]
                terms = len(learned["terms"])
    return {"terms": terms, **{name: proportion(sum(x), len(x)) for name, x in hits.items()}}
