"""Load the website over HTTP on loopback, alone, while publishing and beside a crawl.

It uses SQLite, or a new database beside the PostgreSQL one in DATABASE_URL. Each client sends its
next request as soon as it has the last reply. The crawl has no delay, and tags and publishes.
"""

import argparse
import asyncio
import itertools
import multiprocessing
import os
import re
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import aiohttp

from benchmarks.catalog import Generator, add_sites, addresses, fill
from benchmarks.crawl import operator_page
from benchmarks.generated_web import serve
from benchmarks.installation import Installation, installation, served_at
from benchmarks.measures import Running, tree_cpu_seconds

# Requests in a hundred.
_MIX = {
    "search page": 30,
    "tour page": 25,
    "operator page": 10,
    "home page": 8,
    "place page": 8,
    "map": 7,
    "type page": 5,
    "search API": 5,
    "themes": 2,
}
_SEARCHES = ("/search/", "/api/v1/search")
_WARM_UP_REQUESTS = 300
_TURNS = 4  # that two releases take, so that a slow minute of the machine hits both
_PUBLISHING_PAUSE = 0.1  # seconds between two operators
_CRAWLED_A_SECOND = 100  # sites; more than the crawl gets through
_TITLES = (
    "| | Requests | A second | A server CPU second | Median ms | 95th percentile ms "
    "| Of searches | Errors |\n|---|---:|---:|---:|---:|---:|---:|---:|"
)
# Run in another checkout, whose generated tours may have other names.
_FILL_AND_LIST_PAGES = """
from benchmarks import catalog, load
catalog.fill(generator := catalog.Generator(), {sites})
print(*(path for path in load.draw_paths(generator) if "?" not in path))
"""


def draw_paths(generator: Generator, count: int = 15_000) -> list[str]:
    """No query comes twice."""
    makers, paths, asked = dict(addresses(generator)), [], set()
    for kind in generator.chance.choices([*_MIX], [*_MIX.values()], k=count):
        while (path := makers[kind]()) in asked:
            pass
        paths.append(path)
        if "?" in path:
            asked.add(path)
    return paths


@dataclass
class Figures:
    seconds: float = 0
    cpu_seconds: float = 0
    times: list[tuple[str, float]] = field(default_factory=list)  # path and milliseconds
    errors: Counter[str] = field(default_factory=Counter)

    def row(self, title: str) -> str:
        times, count = [ms for _, ms in self.times], len(self.times)
        searches = [ms for path, ms in self.times if path.startswith(_SEARCHES)]
        slow = [statistics.quantiles(x, n=20)[-1] for x in (times, searches)]
        numbers = count, count / self.seconds, count / self.cpu_seconds, statistics.median(times)
        failed = ", ".join(f"{n} × {kind}" for kind, n in self.errors.items()) or "0"
        return f"| {title} | {' | '.join(f'{x:,.0f}' for x in (*numbers, *slow))} | {failed} |"


@dataclass
class Website:
    server: Running
    paths: Iterator[str]
    clients: int

    def load(self, figures: Figures, seconds: float) -> Figures:
        started, cpu = time.monotonic(), tree_cpu_seconds(self.server.root)
        asyncio.run(self._visit(figures, started + seconds))
        figures.seconds += time.monotonic() - started
        figures.cpu_seconds += tree_cpu_seconds(self.server.root) - cpu
        return figures

    def peak_megabytes(self) -> int:
        """Of its largest process."""
        reports = (Path(f"/proc/{x.pid}/status").read_text() for x in self.server.root.children())
        return max(int(re.findall(r"VmHWM:\s*(\d+)", text)[0]) for text in reports) // 1024

    async def _visit(self, figures: Figures, until: float) -> None:
        address = served_at(self.server.messages())

        async def client() -> None:
            async with aiohttp.ClientSession(address, timeout=aiohttp.ClientTimeout(30)) as session:
                while (sent := time.monotonic()) < until:
                    path = next(self.paths)
                    try:
                        async with session.get(path, allow_redirects=False) as reply:
                            await reply.read()
                            if reply.status != 200:
                                figures.errors[str(reply.status)] += 1
                    except (aiohttp.ClientError, TimeoutError) as error:
                        figures.errors[type(error).__name__] += 1
                    figures.times.append((path, 1000 * (time.monotonic() - sent)))

        await asyncio.gather(*(client() for _ in range(self.clients)))


@contextmanager
def warmed_up(product: Installation, paths: list[str], clients: int) -> Iterator[Website]:
    # Without a scheduler, which would try to fetch the generated tours' pictures.
    with product.start("serve", "--web-only", "--port=0") as server:
        server.wait_for(lambda: served_at(server.messages()))
        website, warming = Website(server, itertools.cycle(paths), clients), Figures()
        while len(warming.times) < _WARM_UP_REQUESTS:
            website.load(warming, 1)
        yield website


def in_turns(own: Website, other: Website, seconds: int) -> None:
    ours, theirs = Figures(), Figures()
    for _ in range(_TURNS):
        other.load(theirs, seconds / _TURNS)
        own.load(ours, seconds / _TURNS)
    print(theirs.row("The other checkout"), ours.row("Alone"), sep="\n", flush=True)


@contextmanager
def other_checkout(folder: Path, paths: list[str], sites: int, clients: int) -> Iterator[Website]:
    """It gets the same queries, and its own pages in the place of ours."""
    with installation(os.environ.get("DATABASE_URL", ""), migrate=False) as other:
        other.program = folder / "manage.py"
        other.run("migrate")
        script = "shell", "--no-imports", "-c", _FILL_AND_LIST_PAGES.format(sites=sites)
        pages = itertools.cycle(other.run(*script).output.split())
        with warmed_up(other, [x if "?" in x else next(pages) for x in paths], clients) as website:
            yield website


def while_publishing(generator: Generator, website: Website, seconds: int) -> None:
    """A crawl publishes only now and then, so here a process does it without a break."""
    from django.db import connection

    from catalog.models import Listing
    from crawler.models import Site

    def publish(first: int) -> None:
        for number in itertools.count(first):
            add_sites(generator, number, 1)
            time.sleep(_PUBLISHING_PAUSE)

    listed, sites = Listing.objects.count(), Site.objects.count()
    connection.close()  # or both processes would use it
    publisher = multiprocessing.get_context("fork").Process(target=publish, args=[sites])
    publisher.start()
    try:
        figures = website.load(Figures(), seconds)
    finally:
        publisher.kill()
        publisher.join()
    print(figures.row(f"Publishing {Listing.objects.count() - listed:,} operators"), flush=True)


def beside_a_crawl(product: Installation, website: Website, seconds: int) -> None:
    from catalog.models import Listing
    from crawler.models import Page

    listed = Listing.objects.count()
    with (
        serve(_CRAWLED_A_SECOND * seconds, operator_page) as urls,
        product.start("crawl", product.file("sites.txt", urls)) as crawl,
    ):
        crawl.wait_for(lambda: Listing.objects.count() > listed, pause=0.5)
        pages, listings = Page.objects.count(), Listing.objects.count()
        figures = website.load(Figures(), seconds)
        if crawl.has_ended():
            raise SystemExit(f"The crawl ended before the load did:\n{crawl.messages()}")
        pages, listings = Page.objects.count() - pages, Listing.objects.count() - listings
    print(figures.row("Beside a crawl"), end="\n\n")
    print(f"Meanwhile the crawl stored {pages:,} pages and published {listings:,} operators.")


def run(product: Installation, options: argparse.Namespace) -> None:
    from benchmarks.copies import multiply

    fill(generator := Generator(), options.sites)
    multiply(options.copies)
    paths = draw_paths(generator)
    with warmed_up(product, paths, options.clients) as website:
        print(_TITLES)
        if options.against:
            with other_checkout(options.against, paths, options.sites, options.clients) as other:
                in_turns(website, other, options.seconds)
        else:
            print(website.load(Figures(), options.seconds).row("Alone"), flush=True)
        while_publishing(generator, website, options.seconds)
        beside_a_crawl(product, website, options.seconds)
        print(f"The largest web process took {website.peak_megabytes():,} MB at its peak.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=5000, help="published, with five tours each")
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--seconds", type=int, default=20, help="of each load")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--copies", type=int, default=1, help="of the sites, made in SQL")
    either.add_argument(
        "--against", type=lambda x: Path(x).resolve(), help="a checkout to load in turns with this"
    )
    options, server = parser.parse_args(), os.environ.get("DATABASE_URL", "")
    with installation(server, TOURSCOUT_CRAWL_DELAY="0") as product:
        product.enter()
        run(product, options)
    print(
        f"{'PostgreSQL' if server else 'SQLite'}, {options.sites * options.copies:,} operators, "
        f"{options.clients} clients. Load average: {os.getloadavg()[0]:.1f}."
    )


if __name__ == "__main__":
    main()
