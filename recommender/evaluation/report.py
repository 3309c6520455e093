"""The job that compares methods on the stored bookings, and the table that it gives."""

from recommender.models import Evaluation
from recommender.serve.jobs import read_imports
from travelsite.core.work.jobs import Log

SPLITS = ("time", "random")
TEST_SHARE = 0.2
MOST_TESTS = 20_000
_TESTED = {
    "time": "{count:,} later {rows}",
    "random": "{count:,} random {rows}",
    "order": "{count:,} {rows} from the end of the log, which has no dates",
}
MEASURES = {"precision": "Precision", "recall": "Recall", "f1": "F1", "map5": "MAP@5"}


def evaluate_recommender(
    log: Log, methods: list[str], split: str = "time", most_tests: int = MOST_TESTS
) -> int:
    """Returns the key of the new Evaluation. What is served does not change."""
    from recommender.evaluation import comparison
    from recommender.evaluation.figures import figure_data

    imports, prepared = read_imports(log)
    data = prepared.data
    figures, parts = figure_data(data), comparison.split(data, split, TEST_SHARE, most_tests)
    if split == "time" and not data.log.has_dates():
        split = "order"
    del data, prepared  # the split holds a copy
    results = []
    for method in dict.fromkeys(methods):
        log(f"Training and testing {method}")
        results.append(comparison.assess(method, parts))
    return Evaluation.objects.create(
        split=split,
        trained_rows=len(parts.train.log),
        tested_bookings=len(parts.test),
        is_invented=imports[0].is_invented,
        results=results,
        figures=figures,
    ).pk


def comparison_table(evaluation: Evaluation) -> list[list[str]]:
    """A header, then a row for each method."""
    rows = [["Method", *MEASURES.values(), "Training", "Searches/s"]]
    for result in evaluation.results:
        cells = ["{:.3f} ({:.3f}–{:.3f})".format(*result[name]) for name in MEASURES]
        speed = [f"{result['training_seconds']:.1f} s", f"{result['searches_per_second']:,}"]
        rows.append([result["method"], *cells, *speed])
    return rows


def table_note(evaluation: Evaluation) -> str:
    rows = "clicks" if evaluation.figures.get("are_clicks") else "bookings"
    tested = _TESTED[evaluation.split].format(count=evaluation.tested_bookings, rows=rows)
    note = (
        f"Trained on {evaluation.trained_rows:,} rows and tested on {tested}, with 95% intervals."
    )
    for result in evaluation.results:
        if size := result["parameters"].get("sample_size"):
            note += f" {result['method']} learned from {size:,} of the {rows}."
    if evaluation.split == "random":
        note += " A random split flatters: a user's own session falls on both sides."
    return note + (" The bookings are invented." if evaluation.is_invented else "")
