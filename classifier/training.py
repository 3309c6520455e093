"""Train a new version of the tagger, and judge it against the active one."""

import hashlib
from contextlib import nullcontext
from dataclasses import dataclass, replace

from classifier.evaluation import find_method
from classifier.examples import Learned
from classifier.methods.corpus import Corpus, Split
from classifier.methods.model import Model
from classifier.methods.registry import Background, Method, part_of, prefixed
from classifier.scoring.metrics import Json
from classifier.scoring.trials import answers_of, changes, learning_curve, scores_of
from classifier.second_process import first_learner_aside
from classifier.tagging import MODEL_KIND, TWIN, WHOLE
from travelsite import __version__
from travelsite.core.jobs import Log
from travelsite.core.versions import active_version, load_arrays

FEWEST_LABELS = 20
# Judging a version takes samples of this size, so its cost does not grow with the labels.
TWIN_LABELS, MOST_HELD_OUT = 1500, 600
MANY_SITES = 1000  # from here on, a second process is worth starting


@dataclass
class Candidate:
    arrays: Learned
    scores: Json


def data_hash(method: str, background: Background, corpus: Corpus) -> str:
    """Equal when training would give the same model again."""
    given = (__version__, method, background.types, corpus.labels)
    return hashlib.sha256(ascii(given).encode()).hexdigest()


def train_candidate(log: Log, name: str, known: Background, corpus: Corpus) -> Candidate | None:
    """None when the labels are too few. `corpus` is the stored one."""
    method, split = find_method(name), corpus.hold_out()
    if len(corpus) < FEWEST_LABELS or not (split.training and split.held_out):
        return None
    log(f"Training {name} on {len(corpus):,} labels.")
    is_large = method.learners and sum(bool(x.site_id) for x in corpus.labels) >= MANY_SITES
    with first_learner_aside(name) if is_large else nullcontext(dict) as first_part:
        split = Split(split.training.sample(TWIN_LABELS), split.held_out.sample(MOST_HELD_OUT))
        twin = method.train(known, split.training)
        if not method.fields(twin):
            return None
        log(f"Scoring it on {len(split.held_out):,} held-out labels.")
        scores = {"method": name, "labels": len(corpus)} | _scores(method, known, split, twin)
        rest = replace(method, learners=method.learners[1:]) if is_large else method
        whole = rest.train(known, corpus) | first_part()
    return Candidate(prefixed(WHOLE, whole) | prefixed(TWIN, twin), scores)


def _scores(method: Method, known: Background, split: Split, twin: Learned) -> Json:
    """The active model has learned from the held-out labels too, so it would win unfairly.

    The two are compared through their twins, which never trained on any label of that side.
    """
    active = active_version(MODEL_KIND)
    rival = Model(known, part_of(TWIN, load_arrays(active.pk)) if active else {})
    answers, rivals = (answers_of(model, split.held_out) for model in (Model(known, twin), rival))
    own = [answer.only(method.fields(twin)) for answer in answers]
    return {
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
