"""Time importing, training and answering on an invented log of the real one's shape.

    python -m benchmarks.recommender 370000 [--method similarity-4]

It uses a new SQLite database, or the empty PostgreSQL database in DATABASE_URL. A log takes about
130 bytes a row on disk, and the database as much again. CPU time and peak memory are those of
the command and its worker, without the PostgreSQL server.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import django

from benchmarks.measures import measure
from recommender.demo.invented_log import InventedLog
from recommender.methods import METHODS

SEARCHES = 100_000
COMPARED_SEARCHES = 2_000
SINGLE_ANSWERS = 500


def report(step: str, **figures: float) -> None:
    rounded = {name: round(value, 2) for name, value in figures.items()}
    print(json.dumps({"step": step, **rounded, "load": round(os.getloadavg()[0], 1)}), flush=True)


def run(*words: object, rows: int = 0) -> None:
    cost = measure(sys.executable, "-c", "from travelsite.cli import main; main()", *words)
    if words[0] == "evaluate_recommender":
        print(cost.output)
    if rows:
        report(
            str(words[0]),
            wall_s=cost.seconds,
            cpu_s=cost.cpu_seconds,
            peak_mb=cost.peak_megabytes,
            rows_per_s=rows // cost.seconds,
        )


def write_searches(log: Path, target: Path, count: int) -> int:
    """Rows from all over the log, asked again. They serve for timing, not for accuracy."""
    step = max(1, log.stat().st_size // (130 * count))
    with log.open() as rows:
        lines = [f"id,{next(rows)}"]
        lines += [f"{n},{row}" for n, row in enumerate(islice(rows, 0, step * count, step))]
    target.write_text("".join(lines))
    return len(lines) - 1


def time_single_answers() -> None:
    django.setup()
    from recommender import suggestions

    def timed(step: str, answer: Callable[[int], Any]) -> None:
        answer(0)  # loads the model
        times, cpu = [], time.process_time()
        for number in range(SINGLE_ANSWERS):
            started = time.perf_counter()
            answer(number)
            times.append(1000 * (time.perf_counter() - started))
        cpu_ms = 1000 * (time.process_time() - cpu) / SINGLE_ANSWERS
        slow = statistics.quantiles(times, n=20)[-1]
        report(step, median_ms=statistics.median(times), p95_ms=slow, mean_cpu_ms=cpu_ms)

    timed("precomputed answer", lambda n: suggestions.suggest(str(n)))
    timed("personalised answer", lambda n: suggestions.suggest_for_user(str(n), str(n)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int)
    parser.add_argument("--method", action="append", default=[], choices=METHODS, help="also time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="tourscout-benchmark-") as folder:
        os.environ["TOURSCOUT_HOME"] = str(Path(folder, "home"))
        os.environ["DJANGO_SETTINGS_MODULE"] = "travelsite.settings"
        log, searches = (
            InventedLog(options.rows).write(Path(folder, "log.csv")),
            Path(folder, "s.csv"),
        )
        run("migrate")
        run("import_bookings", log, rows=options.rows)
        run("train_recommender", rows=options.rows)
        run("recommend", searches, rows=write_searches(log, searches, SEARCHES))
        time_single_answers()
        if options.method:
            methods = [f"--method={method}" for method in options.method]
            run("evaluate_recommender", "--tests", COMPARED_SEARCHES, *methods, rows=options.rows)


if __name__ == "__main__":
    main()
