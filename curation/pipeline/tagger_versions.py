"""Train the tagger, switch between its versions, and retag the sites when it changes."""

from typing import Any

from django.db import transaction

from classifier.methods.corpus import HELD_OUT_SHARE, LESS_TRUSTED_WEIGHT
from classifier.taggers import MODEL_KIND, background, find_version, versions
from classifier.training import (
    FEWEST_LABELS,
    data_hash,
    find_method,
    is_worse,
    readable_labels,
    rivalry_lines,
    stored_corpus,
    train_candidate,
)
from curation.pipeline.steps import retag_everything
from travelsite import __version__
from travelsite.core.errors import InputError
from travelsite.core.models import Job
from travelsite.core.versions import activate, active_version, store_version
from travelsite.core.work.jobs import Log, runs_of, start_job

JOB_TITLE = "Train the tagger"
NEW_LABELS_SHARE, MOST_NEW_LABELS = 0.1, 500


def train_and_retag(log: Log, method: str = "default") -> dict[str, Any]:
    """A job. Its `outcome` is "activated", "worse", "unchanged" or "too_few"."""
    find_method(method)
    readable, corpus, known = readable_labels().count(), stored_corpus(), background()

    def ending(outcome: str, version_id: int | None, message: str) -> dict[str, Any]:
        log(message)
        return {"outcome": outcome, "version": version_id, "labels": readable, "message": message}

    fingerprint = data_hash(method, known, corpus)
    if same := versions().filter(data_hash=fingerprint).last():
        state = "active" if same.is_active else "not active"
        message = f"Nothing has changed since version {same.pk}, which is {state}."
        return ending("unchanged", same.pk, message)
    if not (candidate := train_candidate(log, method, known, corpus)):
        message = (
            f"Too few labels to train {method} on: {len(corpus):,}. It takes at least "
            f"{FEWEST_LABELS}, of texts or crawled sites, and examples of each answer. "
            "The active model stays."
        )
        return ending("too_few", None, message)
    for line in rivalry_lines(candidate.scores):
        log(line)
    parameters = {
        "software": __version__,
        "held_out_share": HELD_OUT_SHARE,
        "less_trusted_weight": LESS_TRUSTED_WEIGHT,
    }
    with transaction.atomic():  # or a repeat after a crash would find it stored, and stop there
        version = store_version(
            MODEL_KIND,
            method,
            candidate.arrays,
            data_hash=fingerprint,
            parameters=parameters,
            scores=candidate.scores,
        )
        if is_worse(candidate.scores["rival"]["changes"]):
            message = f"Version {version.pk} is stored, but it is worse. The active model stays."
            return ending("worse", version.pk, message)
        activate_version(version.pk)
    return ending("activated", version.pk, f"Version {version.pk} is now active.")


@transaction.atomic
def activate_version(version_id: int | None) -> None:
    """None is the built-in knowledge. Every site is queued for tagging."""
    activate(MODEL_KIND, None if version_id is None else find_version(version_id).pk)
    retag_everything()


def earlier_version() -> int | None:
    """What a rollback goes to: the version that the active one was judged against."""
    if not (active := active_version(MODEL_KIND)):
        raise InputError("The built-in knowledge is active; there is nothing to roll back.")
    rival = versions().filter(pk=active.scores["rival"]["version"]).first()
    return rival.pk if rival else None


def train_if_due() -> Job | None:
    """Start a training job once a tenth of the labels are new: at least 20, at most 500."""
    last = runs_of(train_and_retag).last()
    if last and last.status in Job.UNFINISHED:
        return None
    labels = readable_labels()
    new = total = labels.count()
    if last:
        # An old label becomes usable when its site is crawled, or when a backup is restored.
        grown = total - last.result["labels"] if last.result else 0
        new = max(grown, labels.filter(made_at__gt=last.created_at).count())
    if new < min(max(FEWEST_LABELS, NEW_LABELS_SHARE * total), MOST_NEW_LABELS):
        return None
    method = versions().filter(is_active=True).values_list("method", flat=True).first()
    return start_job(JOB_TITLE, train_and_retag, method=method or "default")
