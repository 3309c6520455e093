"""Load the website over HTTP on loopback, first alone and then beside a crawl.

It uses SQLite, or a new database beside the PostgreSQL one in DATABASE_URL. Each client sends its
next request as soon as it has the last reply. The crawl has no delay, and tags and publishes.
"""

import argparse
import asyncio
import os
import statistics
import time
from collections import Counter
from itertools import cycle

import aiohttp

from benchmarks.catalog import Generator, addresses, fill
from benchmarks.crawl import operator_page
from benchmarks.generated_web import serve
from benchmarks.installation import Installation, installation, served_at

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
_PATHS = 5000
_WARM_UP_SECONDS = 3
_CRAWLED_A_SECOND = 100  # sites; more than the crawl gets through


def draw_paths(generator: Generator) -> list[str]:
    makers = dict(addresses(generator))
    return [makers[x]() for x in generator.chance.choices([*_MIX], [*_MIX.values()], k=_PATHS)]


async def visit(address: str, paths: list[str], clients: int, seconds: float) -> str:
    """Returns the figures as cells of a table row."""
    times: list[float] = []
    errors, coming, started = Counter[str](), cycle(paths), time.monotonic()

    async def client() -> None:
        async with aiohttp.ClientSession(address, timeout=aiohttp.ClientTimeout(30)) as session:
            while (sent := time.monotonic()) < started + seconds:
                try:
                    async with session.get(next(coming), allow_redirects=False) as reply:
                        await reply.read()
                        if reply.status != 200:
                            errors[str(reply.status)] += 1
                except (aiohttp.ClientError, TimeoutError) as error:
                    errors[type(error).__name__] += 1
                times.append(1000 * (time.monotonic() - sent))

    await asyncio.gather(*(client() for _ in range(clients)))
    pace, slow = len(times) / (time.monotonic() - started), statistics.quantiles(times, n=20)[-1]
    failed = ", ".join(f"{count} × {kind}" for kind, count in errors.items()) or "0"
    return f"{len(times):,} | {pace:.0f} | {statistics.median(times):.0f} | {slow:.0f} | {failed}"


def run(product: Installation, urls: list[str], sites: int, clients: int, seconds: int) -> None:
    from catalog.models import Listing
    from crawler.models import Page

    generator = Generator()
    fill(generator, sites)
    # Without a scheduler, which would try to fetch the generated tours' pictures.
    with product.start("serve", "--web-only", "--port=0") as website:
        website.wait_for(lambda: served_at(website.messages()))
        address = served_at(website.messages())

        def load(paths: list[str], seconds: float) -> str:
            return asyncio.run(visit(address, paths, clients, seconds))

        warming, alone, beside = (draw_paths(generator) for _ in range(3))
        load(warming, _WARM_UP_SECONDS)
        print("| | Requests | A second | Median ms | 95th percentile ms | Errors |")
        print("|---|---:|---:|---:|---:|---:|")
        print(f"| Alone | {load(alone, seconds)} |", flush=True)
        with product.start("crawl", product.file("sites.txt", urls)) as crawl:
            crawl.wait_for(lambda: Listing.objects.count() > sites, pause=0.5)
            pages, listings = Page.objects.count(), Listing.objects.count()
            figures = load(beside, seconds)
            if crawl.has_ended():
                raise SystemExit(f"The crawl ended before the load did:\n{crawl.messages()}")
            pages, listings = Page.objects.count() - pages, Listing.objects.count() - listings
        print(f"| Beside a crawl | {figures} |\n")
        print(f"Meanwhile the crawl stored {pages:,} pages and published {listings:,} operators.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=5000, help="published, with five tours each")
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--seconds", type=int, default=20, help="of each of the two loads")
    options, server = parser.parse_args(), os.environ.get("DATABASE_URL", "")
    with (
        serve(_CRAWLED_A_SECOND * options.seconds, operator_page) as urls,
        installation(server, TOURSCOUT_CRAWL_DELAY="0") as product,
    ):
        product.enter()
        run(product, urls, options.sites, options.clients, options.seconds)
    print(
        f"{'PostgreSQL' if server else 'SQLite'}, {options.sites:,} operators, "
        f"{options.clients} clients. Load average: {os.getloadavg()[0]:.1f}."
    )


if __name__ == "__main__":
    main()
