"""Train a new version of the tagger, and judge it against the active one."""

import hashlib
from dataclasses import dataclass

from classifier.methods.corpus import Corpus, Split
from classifier.methods.examples import Learned
from classifier.methods.model import Model
from classifier.methods.registry import Background, part_of, prefixed
from classifier.taggers import MODEL_KIND, TWIN, WHOLE
from classifier.training.evaluate import find_method
from classifier.training.scores import (
    VersionScores,
)
from classifier.training.trials import answers_of, changes, learning_curve, scores_of
from travelsite import __version__
from travelsite.core.versions import active_version, load_arrays
from travelsite.core.work.jobs import Log

FEWEST_LABELS = 20
# Judging a version takes samples of this size, so its cost does not grow with the labels.
TWIN_LABELS, MOST_HELD_OUT = 1500, 600


@dataclass
class NewVersion:
    arrays: Learned
    scores: VersionScores


def data_hash(method: str, background: Background, corpus: Corpus) -> str:
    """Equal when training would give the same model again."""
    given = (__version__, method, background.types, corpus.labels)
    return hashlib.sha256(ascii(given).encode()).hexdigest()


def train_candidate(log: Log, name: str, known: Background, corpus: Corpus) -> NewVersion | None:
    """None when the labels are too few."""
    method, split = find_method(name), corpus.hold_out()
    if len(corpus) < FEWEST_LABELS or not (split.training and split.held_out):
        return None
    log(f"Training {name} on {len(corpus):,} labels.")
    split = Split(split.training.sample(TWIN_LABELS), split.held_out.sample(MOST_HELD_OUT))
    twin = method.train(known, split.training)
    if not method.fields(twin):
        return None
    log(f"Scoring it on {len(split.held_out):,} held-out labels.")
    scores = _scores(name, len(corpus), known, split, twin)
    whole = method.train(known, corpus)
    arrays = prefixed(WHOLE, whole) | prefixed(TWIN, twin)
    if (active := active_version(MODEL_KIND)) and "tours" in active.scores:  # its finder stays
        arrays |= {
            key: x for key, x in load_arrays(active.pk).items() if key.split(".")[1] == "tours"
        }
        scores["tours"] = active.scores["tours"]
    return NewVersion(arrays, scores)


def _scores(
    name: str, labels: int, known: Background, split: Split, twin: Learned
) -> VersionScores:
    """The active model has learned from the held-out labels too, so it would win unfairly.

    The two are compared through their twins, which never trained on any label of that side.
    """
    method, active = find_method(name), active_version(MODEL_KIND)
    rival = Model(known, part_of(TWIN, load_arrays(active.pk)) if active else {})
    answers, rivals = (answers_of(model, split.held_out) for model in (Model(known, twin), rival))
    own = [answer.only(method.fields(twin)) for answer in answers]
    return {
        "method": name,
        "labels": labels,
        "trained_on": len(split.training),
        "held_out": len(split.held_out),
        "fields": scores_of(answers),
        "learning_curve": learning_curve(method, known, split, own),
        "rival": {
            "version": active.pk if active else None,
            "fields": scores_of(rivals),
            "changes": changes(rivals, answers),
        },
    }
