"""Train a new version of the tagger, and judge it against the active one."""

import hashlib
from dataclasses import dataclass

from classifier.evaluation import find_method
from classifier.examples import Learned
from classifier.methods.corpus import Corpus
from classifier.methods.model import Model
from classifier.methods.registry import Background, part_of, prefixed
from classifier.scoring.metrics import Json
from classifier.scoring.trials import answers_of, changes, learning_curve, scores_of
from classifier.tagging import MODEL_KIND, TWIN, WHOLE
from travelsite import __version__
from travelsite.core.jobs import Log
from travelsite.core.versions import active_version, load_arrays

FEWEST_LABELS = 20
MOST_HELD_OUT = 1500  # tagged to judge a version; more would narrow the intervals little


@dataclass
class Candidate:
    arrays: Learned
    scores: Json


def data_hash(method: str, background: Background, corpus: Corpus) -> str:
    """Equal when training would give the same model again."""
    given = (__version__, method, background.types, corpus.labels)
    return hashlib.sha256(ascii(given).encode()).hexdigest()


def train_candidate(log: Log, name: str, known: Background, corpus: Corpus) -> Candidate | None:
    """None when the labels are too few.

    The active model has learned from most of the held-out labels, so it would win unfairly.
    The two are compared through their twins, which never trained on any label of that side.
    """
    method, split = find_method(name), corpus.hold_out()
    if len(corpus) < FEWEST_LABELS or not (split.training and split.held_out):
        return None
    log(f"Training {name} on {len(split.training):,} labels, to score it on the others.")
    twin = method.train(known, split.training)
    if not method.fields(twin):
        return None
    held_out, active = split.held_out.sample(MOST_HELD_OUT), active_version(MODEL_KIND)
    answers = answers_of(Model(known, twin), held_out)
    rival = Model(known, part_of(TWIN, load_arrays(active.pk)) if active else {})
    rival_answers = answers_of(rival, held_out)
    own = [answer.only(method.fields(twin)) for answer in answers]
    scores = {
        "method": name,
        "labels": len(corpus),
        "held_out": len(held_out),
        "fields": scores_of(answers),
        "learning_curve": learning_curve(method, known, split, own),
        "rival": {
            "version": active.pk if active else None,
            "fields": scores_of(rival_answers),
            "changes": changes(rival_answers, answers),
        },
    }
    log(f"Training on all {len(corpus):,} labels.")
    return Candidate(prefixed(WHOLE, method.train(known, corpus)) | prefixed(TWIN, twin), scores)
