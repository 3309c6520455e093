"""Time every command, job, page and endpoint, at one size and at ten times that.

It uses SQLite, or new databases beside the PostgreSQL one in DATABASE_URL.
"""

import argparse
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

from benchmarks.everything.one_size import time_everything
from benchmarks.everything.table import markdown

_FEWEST_SITES = 100  # fewer give too few labels to train on


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.everything", description=__doc__)
    parser.add_argument("--sites", type=int, default=200, help="the smaller size (%(default)s)")
    parser.add_argument("--factor", type=int, default=10, help="of the larger size (%(default)s)")
    options = parser.parse_args()
    if options.sites < _FEWEST_SITES or options.factor < 2:
        parser.error(f"it takes at least {_FEWEST_SITES} sites and a factor of 2")
    results, server = {}, os.environ.get("DATABASE_URL", "")
    for sites in options.sites, options.sites * options.factor:
        # A process for each size, since Django is set up once in a process.
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
            results[sites] = process.submit(time_everything, sites, server).result()
    print(markdown(results, "PostgreSQL" if server else "SQLite"))


if __name__ == "__main__":
    main()
