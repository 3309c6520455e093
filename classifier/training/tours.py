"""Train a version whose tour finder has learned from curators, and judge it on held-out sites."""

import hashlib
import math
from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest

from classifier.methods.corpus import HELD_OUT_SHARE, lot
from classifier.methods.registry import part_of, prefixed
from classifier.models import Prediction
from classifier.predictions import stored_documents
from classifier.taggers import MODEL_KIND, TWIN, WHOLE
from classifier.tours.decisions import Lesson, TourDecision
from classifier.tours.finder import Finder, shipped_finder
from classifier.training.scores import VersionScores
from classifier.training.train import NewVersion
from crawler.models import Site
from travelsite.core.versions import active_version, load_arrays
from travelsite.core.work.jobs import Log

FEWEST_DECISIONS = 20
MOST_SITES = 400  # on each side of the split

Decisions = Mapping[int, Sequence[TourDecision]]  # by site


def decisions_hash(decisions: Decisions) -> str:
    """Equal when teaching would give the same finder again."""
    contents = Site.objects.filter(pk__in=decisions).values_list("pk", "content_hash")
    given = [(pk, content, sorted(map(repr, decisions[pk]))) for pk, content in sorted(contents)]
    return hashlib.sha256(ascii((shipped_finder().stamp, given)).encode()).hexdigest()


def teach_candidate(log: Log, decisions: Decisions) -> NewVersion | None:
    """The active version with a newly taught finder. None when the decisions are too few."""
    sites = Site.objects.filter(pk__in=decisions, page_count__gt=0).values_list("pk", "key")
    # The same sites are held out each time, but for a few at the border.
    drawn = [pk for pk, key in sorted(sites, key=lambda site: lot("split", site[1]))]
    border = math.ceil(HELD_OUT_SHARE * len(drawn))
    held_out, training = (
        nlargest(MOST_SITES, side, key=lambda pk: len(decisions[pk]))
        for side in (drawn[:border], drawn[border:])
    )
    count = sum(len(decisions[pk]) for pk in training + held_out)
    if count < FEWEST_DECISIONS or not (training and held_out):
        return None
    from classifier.fitting.taught_finder import gained_and_lost, teach  # XGBoost is slow to import

    log(f"Teaching the tour finder with {count:,} decisions on {len(training + held_out):,} sites.")
    active, base = active_version(MODEL_KIND), shipped_finder()
    arrays = load_arrays(active.pk) if active else {}
    twin = teach(base, _lessons(training, decisions))
    rival = Finder.from_arrays(part_of(f"{TWIN}.tours", arrays))
    gained, lost = gained_and_lost(rival, twin, base, _lessons(held_out, decisions))
    whole = teach(base, _lessons(training + held_out, decisions))
    arrays |= prefixed(f"{WHOLE}.tours", whole.arrays()) | prefixed(f"{TWIN}.tours", twin.arrays())
    scores: VersionScores = active.scores if active else _UNTRAINED.copy()
    scores["rival"] = {
        "version": active.pk if active else None,
        "fields": scores["fields"],
        "changes": {},
    }
    scores["tours"] = {
        "decisions": count,
        "held_out": len(held_out),
        "gained": gained,
        "lost": lost,
    }
    return NewVersion(arrays, scores)


def _lessons(site_ids: Sequence[int], decisions: Decisions) -> Iterator[Lesson]:
    for pk in site_ids:
        if document := stored_documents([pk]).get(pk):
            places = Prediction.objects.filter(pk=pk).values_list("places", flat=True).first()
            yield Lesson(document, places[0]["country"] if places else None, decisions[pk])


_UNTRAINED: VersionScores = {
    "method": "default",
    "labels": 0,
    "trained_on": 0,
    "held_out": 0,
    "fields": {},
    "learning_curve": [],
    "rival": {"version": None, "fields": {}, "changes": {}},
}
