"""Train the tagger, and switch between its versions."""

from typing import Any, NamedTuple

from django.db import transaction

from classifier.methods.corpus import HELD_OUT_SHARE, LESS_TRUSTED_WEIGHT
from classifier.taggers import MODEL_KIND, background, find_version, versions
from classifier.training import (
    FEWEST_DECISIONS,
    FEWEST_LABELS,
    NewVersion,
    TourDecision,
    data_hash,
    decisions_hash,
    find_method,
    is_worse,
    readable_labels,
    rivalry_lines,
    stored_corpus,
    teach_candidate,
    tours_line,
    train_candidate,
)
from curation.pipeline.tour_decisions import telling_corrections, tour_decisions
from travelsite import __version__
from travelsite.core.errors import InputError
from travelsite.core.models import Job
from travelsite.core.versions import activate, active_version, store_version
from travelsite.core.work.jobs import Log, runs_of, start_job

JOB_TITLE = "Train the tagger"
_OUTCOMES = ("activated", "worse", "unchanged", "too_few")  # a run ends with the first that it met
NEW_LABELS_SHARE, MOST_NEW_LABELS = 0.1, 500


class Ending(NamedTuple):
    outcome: str  # one of _OUTCOMES
    version: int | None
    message: str


def train_and_retag(log: Log, method: str = "default") -> dict[str, Any]:
    """A job. It learns from the labels, then from decisions on tours. Each may add a version."""
    find_method(method)
    labels = readable_labels().count()
    endings = [_learn_labels(log, method)]
    log(endings[0].message)
    if decisions := tour_decisions():
        endings.append(_learn_tours(log, decisions))
        log(endings[1].message)
    outcome, version, _ = min(reversed(endings), key=lambda x: _OUTCOMES.index(x.outcome))
    message = " ".join(x.message for x in endings)
    return {"outcome": outcome, "version": version, "labels": labels, "message": message}


def _learn_labels(log: Log, method: str) -> Ending:
    corpus, known = stored_corpus(), background()
    fingerprint = data_hash(method, known, corpus)
    if unchanged := _unchanged("The labels", fingerprint):
        return unchanged
    if not (candidate := train_candidate(log, method, known, corpus)):
        message = (
            f"Too few labels to train {method} on: {len(corpus):,}. It takes at least "
            f"{FEWEST_LABELS}, of texts or crawled sites, and examples of each answer."
        )
        return Ending("too_few", None, message)
    for line in rivalry_lines(candidate.scores):
        log(line)
    return _store(candidate, fingerprint, not is_worse(candidate.scores["rival"]["changes"]))


def _learn_tours(log: Log, decisions: dict[int, list[TourDecision]]) -> Ending:
    fingerprint = decisions_hash(decisions)
    if unchanged := _unchanged("The decisions on tours", fingerprint):
        return unchanged
    if not (candidate := teach_candidate(log, decisions)):
        message = (
            f"Too few decisions to teach the tour finder. It takes at least {FEWEST_DECISIONS}, "
            "on two sites or more."
        )
        return Ending("too_few", None, message)
    tours = candidate.scores["tours"]
    log(tours_line(tours))
    return _store(candidate, fingerprint, tours["gained"] > tours["lost"])


def _unchanged(what: str, fingerprint: str) -> Ending | None:
    if not (same := versions().filter(data_hash=fingerprint).last()):
        return None
    state = "active" if same.is_active else "not active"
    message = f"{what} have not changed since version {same.pk}, which is {state}."
    return Ending("unchanged", same.pk, message)


@transaction.atomic  # or a repeat after a crash would find it stored, and stop there
def _store(candidate: NewVersion, fingerprint: str, is_better: bool) -> Ending:
    parameters = {
        "software": __version__,
        "held_out_share": HELD_OUT_SHARE,
        "less_trusted_weight": LESS_TRUSTED_WEIGHT,
    }
    version = store_version(
        MODEL_KIND,
        candidate.scores["method"],
        candidate.arrays,
        data_hash=fingerprint,
        parameters=parameters,
        scores=candidate.scores,
    )
    if not is_better:
        message = f"Version {version.pk} is stored, but it is no better. The active model stays."
        return Ending("worse", version.pk, message)
    activate_version(version.pk)
    return Ending("activated", version.pk, f"Version {version.pk} is now active.")


def activate_version(version_id: int | None) -> None:
    """None is the built-in knowledge. Every prediction becomes stale, and so is made again."""
    activate(MODEL_KIND, None if version_id is None else find_version(version_id).pk)


def earlier_version() -> int | None:
    """What a rollback goes to: the version that the active one was judged against."""
    if not (active := active_version(MODEL_KIND)):
        raise InputError("The built-in knowledge is active; there is nothing to roll back.")
    rival = versions().filter(pk=active.scores["rival"]["version"]).first()
    return rival.pk if rival else None


def train_if_due() -> Job | None:
    """Start a training job once enough of the labels, or of the decisions on tours, are new."""
    last = runs_of(train_and_retag).last()
    if last and last.status in Job.UNFINISHED:
        return None
    labels = readable_labels()
    new = total = labels.count()
    if last:
        # An old label becomes usable when its site is crawled, or when a backup is restored.
        grown = total - last.result["labels"] if last.result else 0
        new = max(grown, labels.filter(made_at__gt=last.created_at).count())
    decided = telling_corrections()
    recent = decided.filter(made_at__gt=last.created_at) if last else decided
    if not (_is_enough(new, total) or _is_enough(recent.count(), decided.count())):
        return None
    method = versions().filter(is_active=True).values_list("method", flat=True).first()
    return start_job(JOB_TITLE, train_and_retag, method=method or "default")


def _is_enough(new: int, total: int) -> bool:
    return new >= min(max(FEWEST_LABELS, NEW_LABELS_SHARE * total), MOST_NEW_LABELS)
