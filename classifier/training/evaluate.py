"""Compare the tagging methods on the stored labels."""

from collections.abc import Collection, Sequence

from classifier.methods.corpus import HELD_OUT_SHARE
from classifier.methods.model import Model
from classifier.methods.registry import METHODS, Method
from classifier.taggers import background
from classifier.tags import Tags
from classifier.training.scores import (
    Comparison,
)
from classifier.training.stored_labels import stored_corpus
from classifier.training.trials import learning_curve, scores_of, trial
from travelsite.core.errors import InputError
from travelsite.core.work.jobs import Log

FEWEST_TO_COMPARE = 10
MOST_LABELS = 5000  # compared unless more are asked for
MOST_FOLDS = 20
_MANY_LABELS = 2000  # from here on, fewer folds find the same wrong labels in less time


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    return METHODS[name]


def compare_methods(
    log: Log,
    methods: Sequence[str] = (),
    folds: int = 0,
    curves: bool = True,
    limit: int = MOST_LABELS,
) -> Comparison:
    """A job. All methods unless some are named; the 30% hold-out unless `folds` are asked for.

    docs/methods.md describes the result.
    """
    chosen = {name: find_method(name) for name in methods or METHODS}
    if folds and not 2 <= folds <= MOST_FOLDS:
        raise InputError(f"Cross-validation takes 2 to {MOST_FOLDS} folds, not {folds}.")
    everything, known = stored_corpus(), background()
    corpus = everything.sample(max(limit, 0))
    splits = [x for x in (corpus.folds(folds) if folds else [corpus.hold_out()]) if x.held_out]
    if len(corpus) < FEWEST_TO_COMPARE or not splits:
        raise InputError(
            f"{len(corpus)} labels are too few to compare methods on. It takes {FEWEST_TO_COMPARE} "
            "or more, of texts or crawled sites, so that some can be held out."
        )
    report: Comparison = {
        "labels": len(corpus),
        "stored_labels": len(everything),
        "held_out": sum(len(split.held_out) for split in splits),
        "split": f"{folds}-fold cross-validation" if folds else f"{HELD_OUT_SHARE:.0%} hold-out",
        "methods": [],
        "curves": None,
    }
    for name, method in chosen.items():
        log(f"Scoring {name}.")
        answers = [trial(method, known, split) for split in splits]
        curve = learning_curve(method, known, splits[0], answers[0]) if curves else []
        scores = scores_of([answer for fold in answers for answer in fold])
        report["methods"].append({"method": name, "fields": scores, "learning_curve": curve})
    if curves:
        from classifier.training.paper_curves import paper_curves  # needs scikit-learn

        log("Drawing the paper's curves.")
        report["curves"] = paper_curves(corpus, splits)
    return report


def out_of_fold_tags(site_ids: Collection[int] | None = None) -> dict[int, Tags]:
    """For labelled sites with pages, the default method's tags when it has not seen their label.

    It trains several times, so it belongs in a job.
    """
    corpus, known = stored_corpus(), background()
    wanted = {x.site_id for x in corpus.labels if x.site_id} if site_ids is None else set(site_ids)
    found: dict[int, Tags] = {}
    for split in corpus.folds(5 if len(corpus) < _MANY_LABELS else 3):
        if sites := split.held_out.where(lambda label: label.site_id in wanted):
            model = Model(known, METHODS["default"].train(known, split.training))
            found |= {x.site_id: model.tag([document])[0] for x, document in sites if x.site_id}
    return found
