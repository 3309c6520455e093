"""A simulated curator labels in the queue's order and at random: python -m benchmarks.curation

Each file is JSON Lines with `text` and one of `is_operator`, `types` and `places`. The curator
gives the file's answer. The directory's accuracy is that of the whole pool, labels winning over
predictions; the tagger's is that on a second file, which is never labelled.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from classifier.documents import Document
from classifier.methods.corpus import Corpus, Labelled
from classifier.methods.model import Model
from classifier.methods.registry import METHODS, Background
from classifier.places.gazetteer import Gazetteer
from classifier.tags import PlaceTag, Tags
from classifier.topics.types import built_in_types
from classifier.training.metrics import is_right
from curation.review import order

_RETRAIN_AT = (0, 20, 50, 100, 200, 350)  # labels
_A_HANDOUT = 5
_POOL_SHARE = 0.8  # each run draws a pool of its own
_ERRORS_REMOVED = (0.25, 0.5, 0.75)

Row = tuple[Labelled, Document]


@dataclass
class Run:
    directory: list[float]  # accuracy after 0, 1, 2... labels
    tagger: list[float]  # accuracy after each training


def read(path: Path) -> list[Row]:
    rows = []
    for key, line in enumerate(path.read_text("utf-8").splitlines()):
        row = json.loads(line)
        places = [PlaceTag("", x.get("country"), x["lat"], x["lon"]) for x in row.get("places", [])]
        types = tuple(row.get("types", ()))
        label = Labelled(key, str(key), row.get("is_operator"), types, tuple(places))
        rows.append((label, Document.from_text(row["text"])))
    return rows


def in_queue_order(
    waiting: list[order.UnlabelledSite], done: list[order.UnlabelledSite], count: int
) -> list[order.UnlabelledSite]:
    waiting, picked = sorted(waiting, key=lambda x: -x.doubt), list[order.UnlabelledSite]()
    while len(picked) < count and waiting:
        recent = (done + picked)[-order.REMEMBERED :]
        handed = order.most_informative(waiting[: order.SHORTLIST], recent, _A_HANDOUT)
        picked += handed
        waiting = [x for x in waiting if x not in handed]
    return picked


def simulate(pool: list[Row], test: list[Row], known: Background, is_random: bool) -> Run:
    [field] = pool[0][0].fields
    documents = {label.key: document for label, document in pool}
    run, done = Run([], []), list[order.UnlabelledSite]()
    for start, end in zip(_RETRAIN_AT, [*_RETRAIN_AT[1:], len(pool)], strict=True):
        labels = [pool[x.key][0] for x in done]
        corpus = Corpus(labels, lambda wanted: ((x, documents[x.key]) for x in wanted))
        model = Model(known, METHODS["default"].train(known, corpus) if done else {})
        tested = model.tag([document for _, document in test], [field])
        run.tagger.append(1 - len(_errors(field, test, tested)) / len(test))

        seen = {x.key for x in done}
        open_keys = [key for key in range(len(pool)) if key not in seen]
        rows = [pool[key] for key in open_keys]
        tags = model.tag([document for _, document in rows])
        wrong = {open_keys[n] for n in _errors(field, rows, tags)}
        waiting = [_candidate(key, pool[key][1], x) for key, x in zip(open_keys, tags, strict=True)]
        picked = waiting[: end - start] if is_random else in_queue_order(waiting, done, end - start)
        for candidate in picked:
            run.directory.append(1 - len(wrong) / len(pool))
            wrong.discard(candidate.key)
        done += picked
    run.directory.append(1)
    return run


def _errors(field: str, rows: Sequence[Row], tags: Sequence[Tags]) -> list[int]:
    return [n for n, (label, _) in enumerate(rows) if not is_right(field, label, tags[n])]


def _candidate(key: int, document: Document, tags: Tags) -> order.UnlabelledSite:
    verdict = tags.verdict
    doubt = order.site_doubt(
        verdict.is_operator,
        verdict.confidence,
        [tag.confidence for tag in tags.types],
        [tag.confidence for tag in tags.places],
    )
    slugs = [tag.slug for tag in tags.types]
    return order.candidate(key, doubt, verdict.is_operator, slugs, document.pages[0].text)


def report(runs: dict[str, list[Run]]) -> None:
    curves = {name: np.mean([x.directory for x in own], axis=0) for name, own in runs.items()}
    start = curves["random"][0]
    print(f"{len(curves['random']) - 1} texts in the pool, {start:.1%} right with no labels")
    for share in _ERRORS_REMOVED:
        goal = start + share * (1 - start)
        queue, chance = (int(np.argmax(curves[name] >= goal)) for name in ("queue", "random"))
        ratio = queue / max(chance, 1)
        print(f"  directory at {goal:.1%}: {queue} labels, at random {chance} ({ratio:.2f})")
    for name, own in runs.items():
        scores = np.mean([x.tagger for x in own], axis=0)
        steps = ", ".join(f"{n}: {x:.1%}" for n, x in zip(_RETRAIN_AT, scores, strict=True))
        print(f"  tagger by labels, {name} order: {steps}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pool", type=Path, help="the texts to label")
    parser.add_argument("test", type=Path, help="the texts to score the tagger on")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    rows, test = read(options.pool), read(options.test)
    size = int(len(rows) * _POOL_SHARE)
    if size <= _RETRAIN_AT[-1]:
        parser.error(f"the pool needs more than {_RETRAIN_AT[-1] / _POOL_SHARE:.0f} texts")
    with tempfile.TemporaryDirectory() as cache:
        known = Background(built_in_types(), Gazetteer.load(Path(cache)))
        pools = [random.Random(seed).sample(rows, size) for seed in range(options.runs)]
        orders = {"queue": False, "random": True}
        report({name: [simulate(x, test, known, orders[name]) for x in pools] for name in orders})


if __name__ == "__main__":
    main()
