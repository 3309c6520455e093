"""One worker against two, and what a site costs at each stage.

It needs DATABASE_URL (PostgreSQL; a new database is made beside the one named) and REDIS_URL (one
that no installation uses). A worker is a crawl process and a tag process that have a home and one
core to themselves, as if on a machine of their own. The servers run on any core.
"""

import argparse
import os
import shutil
import time
from contextlib import ExitStack, suppress

import psutil
from django.db import connection

from benchmarks.crawl import operator_page
from benchmarks.generated_web import serve
from benchmarks.installation import Installation, installation
from benchmarks.measures import Running, tree_cpu_seconds, tree_megabytes

_QUEUES = ("crawl", "tag")
_WARM_UP = 50  # sites before each round, so that loading the taggers is not counted
_TITLES = (
    "Workers",
    "Seconds",
    "Pages a second",
    "Pages a site",
    "Crawl CPU s a site",
    "Tag and publish CPU s a site",
    "PostgreSQL CPU s a site",
    "Database KB a site",
    "MB a worker",
)


class Fleet:
    def __init__(self, product: Installation, stack: ExitStack) -> None:
        self._product, self._stack = product, stack
        self._workers: list[dict[str, Running]] = []
        self._scheduler = stack.enter_context(
            product.start("worker", "--queues=sweep", "--scheduler")
        )

    def add_worker(self, core: int) -> None:
        home = self._product.folder / f"home-{len(self._workers)}"
        shutil.copytree(self._product.folder / "home", home)  # with the place index, ready made
        worker = {}
        for queue in _QUEUES:
            running = self._product.start("worker", f"--queues={queue}", TOURSCOUT_HOME=str(home))
            running.root.cpu_affinity([core])  # before it forks
            worker[queue] = self._stack.enter_context(running)
        self._workers.append(worker)

    def work_through(self, urls: list[str]) -> None:
        from crawler.models import Site
        from crawler.sites import add_sites

        ids = add_sites(urls).ids
        sites = Site.objects.filter(pk__gte=min(ids))
        unfinished = sites.exclude(crawl=None, tagging=None)
        self._scheduler.wait_for(lambda: not unfinished.exists(), pause=0.25)
        if missing := sites.filter(listing=None).count():
            raise SystemExit(f"{missing:,} of {len(ids):,} sites were not published.")

    def measure(self, urls: list[str]) -> list[str]:
        before = self._totals()
        self.work_through(urls)
        seconds, pages, *cpus, size = (b - a for a, b in zip(before, self._totals(), strict=True))
        memory = max(sum(tree_megabytes(x.root) for x in y.values()) for y in self._workers)
        return [
            *(str(len(self._workers)), f"{seconds:.1f}", f"{pages / seconds:,.0f}"),
            f"{pages / len(urls):.1f}",
            *(f"{cpu / len(urls):.4f}" if cpu else "not seen" for cpu in cpus),
            *(f"{size / 1000 / len(urls):,.1f}", f"{memory:,.0f}"),
        ]

    def _totals(self) -> list[float]:
        from crawler.models import Page

        cpus = [sum(tree_cpu_seconds(x[queue].root) for x in self._workers) for queue in _QUEUES]
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_database_size(current_database())")
            [size] = cursor.fetchone()
        return [time.monotonic(), Page.objects.count(), *cpus, _database_cpu_seconds(), size]


def _database_cpu_seconds() -> float:
    """Of the whole server, if it runs on this machine."""
    with suppress(psutil.Error):
        backend = psutil.Process(connection.connection.info.backend_pid)
        if backend.name() == "postgres" and (server := backend.parent()):
            return tree_cpu_seconds(server)
    return 0


def _print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=500, help="in each round (%(default)s)")
    sites, cores = parser.parse_args().sites, sorted(os.sched_getaffinity(0))[:2]
    server, redis = os.environ.get("DATABASE_URL"), os.environ.get("REDIS_URL")
    if not (server and redis) or len(cores) < 2 or sites < 1:
        parser.error("it needs DATABASE_URL, REDIS_URL, two cores and some sites")
    a_round = _WARM_UP + sites
    with (
        serve(2 * a_round, operator_page) as urls,
        installation(server, REDIS_URL=redis, TOURSCOUT_CRAWL_DELAY="0") as product,
        ExitStack() as stack,
    ):
        product.enter()
        fleet = Fleet(product, stack)
        _print_row(*_TITLES)
        _print_row(*["---:"] * len(_TITLES))
        for number, core in enumerate(cores):
            own = urls[number * a_round :][:a_round]
            fleet.add_worker(core)
            fleet.work_through(own[:_WARM_UP])
            _print_row(*fleet.measure(own[_WARM_UP:]))
        start_up, again = product.run("tagger_versions"), product.run("rebuild_directory")
        publishing = (again.cpu_seconds - start_up.cpu_seconds) / len(urls)
        print(f"\nPublishing alone, by rebuild_directory: {publishing:.4f} CPU s a site.")
        print(f"{sites:,} sites a round. Load average: {os.getloadavg()[0]:.1f}.")


if __name__ == "__main__":
    main()
