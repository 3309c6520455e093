"""Measure the crawler on generated websites: python -m benchmarks.crawl --help"""

import argparse
import json
import random
import sys
from pathlib import Path

from benchmarks.generated_web import serve
from benchmarks.installation import Installation, installation
from benchmarks.measures import Measured, measure

_WORDS = (
    "our small group leaves the harbour with a local guide and follows quiet coast past old "
    "villages to picnic lunch before we paddle back kayak island cliffs morning book today"
).split()
_TOWNS = ["Bergen", "Split", "Cusco", "Hoi An", "Queenstown", "Arusha", "Tofino", "Lagos"]
_PAGES = 24


def _sentences(count: int) -> list[str]:
    chance = random.Random(1)
    return [" ".join(chance.choices(_WORDS, k=18)).capitalize() + "." for _ in range(count)]


_SENTENCES = _sentences(5000)
_STYLE = "".join(f".c{n}{{margin:{n}px;color:#{n * 997:06x};display:flex}}" for n in range(300))
_BALLAST = "".join(
    f'<div class="c{n % 300} wrap" data-id="{n * 7919:x}"><p>{_SENTENCES[n][:20]}</p></div>'
    f"<script>warm({json.dumps(_SENTENCES[n : n + 4000 : 1000])})</script>"
    for n in range(4000)
)


def operator_page(site: int, path: str, urls: list[str]) -> str | None:
    """About 30 KB, with a style sheet, a menu, cards and running text."""
    if path != "/" and not path.startswith("/tours/"):
        return None
    chance, town = random.Random(f"{site}{path}"), _TOWNS[site % len(_TOWNS)]
    menu = "".join(
        f'<li class="c{n}"><a href="/tours/{n}">Tour {n}</a></li>' for n in range(_PAGES)
    )
    cards = "".join(
        f'<div class="card"><div class="c{n}"><img src="/{n}.jpg" alt=""></div><div class="body">'
        f'<h3><a href="/tours/{n}">{town} kayak tour {n}</a></h3><p>{chance.choice(_SENTENCES)}</p>'
        f'<span class="price">From €{40 + n}</span> <span>3 hours</span></div></div>'
        for n in chance.sample(range(_PAGES), 8)
    )
    prose = "".join(
        f'<section class="c1"><div class="row"><div><p>{sentence}</p></div></div></section>'
        for sentence in chance.sample(_SENTENCES, 40)
    )
    return (
        f'<!doctype html><html lang="en"><title>{path} | {town} Paddlers {site}</title>'
        f"<style>{_STYLE}</style><nav><ul>{menu}</ul></nav><main><h1>Kayak tours in {town}</h1>"
        f"{cards}{prose}</main><footer>Generated site {site}</footer>"
    )


def heavy_page(site: int, path: str, urls: list[str]) -> str | None:
    """Of 1 to 1.5 MB, with the data and the wrappers that a site builder adds."""
    if (page := operator_page(site, path, urls)) is None:
        return None
    return page + _BALLAST[: 1_000_000 + site % 6 * 100_000].rpartition("<div")[0]


def _crawl(product: Installation, urls: list[str], *options: str) -> tuple[int, Measured]:
    run = product.run("crawl", product.file("sites.txt", urls), *options)
    lines = product.run("export_sites").output.splitlines()
    return sum(json.loads(line)["pages"] for line in lines), run


def _report(name: str, pages: int, run: Measured) -> None:
    print(
        f"{name:<16}{pages:>8,} pages {run.seconds:>7.1f} s {pages / run.cpu_seconds:>7.0f} pages"
        f" a CPU second {run.peak_megabytes:>6.0f} MB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=500)
    parser.add_argument("--delay", default="0", help="seconds between requests to one host")
    parser.add_argument("--scrapy", metavar="PYTHON", help="a Python that has Scrapy, as the peer")
    parser.add_argument("--no-tag", action="store_true", help="leave out the run with tagging")
    parser.add_argument("--heavy", action="store_true", help="pages of 1 to 1.5 MB")
    options = parser.parse_args()
    if options.scrapy and float(options.delay):
        sys.exit("The peer runs without a delay, so leave --delay out.")
    with serve(options.sites, heavy_page if options.heavy else operator_page) as urls:
        with installation(TOURSCOUT_CRAWL_DELAY=options.delay) as product:
            _report("crawl", *_crawl(product, urls, "--no-tag"))
            if options.scrapy:
                peer = Path(__file__).with_name("scrapy_crawl.py")
                files = product.folder / "sites.txt", product.folder / "peer.sqlite3"
                run = measure(options.scrapy, "-P", peer, *files)
                _report("Scrapy", int(run.output), run)
        if not options.no_tag:
            with installation(TOURSCOUT_CRAWL_DELAY=options.delay) as product:
                _report("crawl and tag", *_crawl(product, urls))


if __name__ == "__main__":
    main()
