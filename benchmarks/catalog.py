"""Measure publishing and the public pages on a generated directory.

    TOURSCOUT_HOME=/tmp/bench python -m benchmarks.catalog [--sites 20000] [--requests 200]

It fills the database of TOURSCOUT_HOME or DATABASE_URL, which must be empty or filled by an earlier
run. Requests go through Django's whole stack in this process, one after another.
"""

import argparse
import json
import os
import random
import resource
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import django

from classifier.tags import FoundTour, TypeTag
from curation.demo.content import sample_sites

_ORIGIN = "https://generated-{}.example/"
_TOURS_A_SITE = 5
_SITES_A_BATCH = 25  # as the tag worker publishes them
_WORDS = "kayak hike wine boat sunset island cooking bike village coast food walk day beach".split()
_SENTENCES = [
    "I would like a {word} tour in {town} under 100 euros",
    "half day {word} and {other} near {town}",
    "private {word} trip from {town} for 3 days",
    "Wanderung bei {town}",
]


class Generator:
    """The sample sites' tours, spread over 8,000 towns and salted with 150,000 made-up words."""

    def __init__(self) -> None:
        from classifier.places.rows import TOWN
        from classifier.taggers import gazetteer

        self.chance, places = random.Random(1), gazetteer().places
        famous = [
            row for row in (-places["fame"]).argsort()[:12_000] if places["level"][row] == TOWN
        ]
        self.towns = [gazetteer().place(row) for row in famous[:8000]]
        syllables = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
        self.words = ["".join(self.chance.choices(syllables, k=4)) for _ in range(150_000)]
        self.models = [site for site in sample_sites() if site.is_operator]
        self._skew = list(accumulate(1 / (rank + 20) for rank in range(len(self.words))))

    def skewed(self, items: list[Any], count: int = 1) -> list[Any]:
        return self.chance.choices(items, cum_weights=self._skew[: len(items)], k=count)

    def operator(self, url: str) -> tuple[dict[str, Any], list[FoundTour]]:
        """The fields of its prediction, and its tours."""
        chance, model = self.chance, self.chance.choice(self.models)
        [town] = self.skewed(self.towns)
        evidence = {"confidence": 0.9, "evidence": {"sentence": model.tagline, "page": url}}
        place = {key: getattr(town, key) for key in ("name", "country", "lat", "lon", "level")}
        tours = [
            FoundTour(
                name=f"{tour.name} {self.skewed(self.words)[0].title()}",
                url=f"{url}tours/{number}",
                summary=f"{tour.text} {' '.join(self.skewed(self.words, 6))}.",
                picture=f"{url}{number}.jpg",
                price=round(tour.price * chance.uniform(0.5, 2)) if number else None,
                currency=model.currency,
                duration_minutes=chance.choice([90, 180, 240, 480, 2880, 10080, None]),
                types=[TypeTag(slug, 0.9) for slug in model.types],
                place=town,
            )
            for number, tour in enumerate(chance.choices(model.tours, k=_TOURS_A_SITE))
        ]
        return evidence | {
            "name": f"{chance.choice(self.words).title()} {model.name}",
            "summary": model.about,
            "language": model.language,
            "types": [{"slug": slug} | evidence for slug in model.types],
            "places": [place | evidence],
        }, tours

    def sentence(self) -> str:
        """A query with several wishes."""
        [town], (word, other) = self.skewed(self.towns), self.chance.sample(_WORDS, 2)
        return self.chance.choice(_SENTENCES).format(word=word, other=other, town=town.name)

    def criteria(self) -> dict[str, Any]:
        """A mix of no query, common and rare words, places and slips, half of them filtered."""
        chance, [town] = self.chance, self.skewed(self.towns)
        word, other = chance.sample(_WORDS, 2)
        slip = chance.choice(["kayakking", "snorkling", "vilage", "mediteranean", "harbuor"])
        queries = ["", word, f"{word} {other}", f"{word} near {town.name}", town.name, slip]
        filters = {
            "type": chance.choice(self.models).types[0],
            "country": town.country,
            "price": "50-250-EUR",
            "duration": "half-day",
            "language": "en",
            "kind": "operators",
            "sort": chance.choice(["price", "-duration", "newest"]),
            "page": chance.randint(2, 50),
        }
        chosen = dict(chance.sample(sorted(filters.items()), chance.choice([0, 0, 1, 3])))
        return {"q": chance.choice(queries + self.skewed(self.words))} | chosen


def fill(generator: Generator, count: int) -> dict[str, float]:
    from django.db import connection

    from catalog.publishing import publish
    from crawler.models import Site

    if Site.objects.exclude(url__startswith=_ORIGIN.partition("{")[0]).exists():
        sys.exit("This database holds real sites. Set TOURSCOUT_HOME to an empty folder.")
    first = Site.objects.count()
    starts = range(first, count, _SITES_A_BATCH)
    spent = sum(add_sites(generator, x, min(_SITES_A_BATCH, count - x)) for x in starts)
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # as autovacuum would, a minute later
    ids, began = list(Site.objects.values_list("pk", flat=True)[:500]), cpu_seconds()
    for start in range(0, len(ids), _SITES_A_BATCH):
        publish(ids[start : start + _SITES_A_BATCH])
    figures = {"unchanged": (cpu_seconds() - began) / len(ids)}
    figures |= {"new": spent / (count - first)} if count > first else {}
    return {name: round(seconds * 1000, 2) for name, seconds in figures.items()}


def add_sites(generator: Generator, first: int, count: int) -> float:
    """Returns the CPU seconds that publishing them took."""
    from django.db import transaction
    from django.utils import timezone

    from catalog.publishing import publish, store_tours
    from classifier.models import Prediction
    from crawler.models import Site

    now, urls = timezone.now(), [_ORIGIN.format(n) for n in range(first, first + count)]
    crawled = {"status": "crawled", "page_count": 1, "crawled_at": now}
    with transaction.atomic():
        sites = Site.objects.bulk_create(Site(url=x, key=x, home=x, **crawled) for x in urls)
        made = {site.pk: generator.operator(site.url) for site in sites}
        Prediction.objects.bulk_create(
            Prediction(site_id=pk, is_operator=True, made_at=now, **fields)
            for pk, (fields, _) in made.items()
        )
        store_tours({pk: tours for pk, (_, tours) in made.items()})
        began = cpu_seconds()
        publish(made)
        return cpu_seconds() - began


def cpu_seconds() -> float:
    """This process's, and on Linux also that of a PostgreSQL backend on the same machine."""
    from django.db import connection

    seconds = time.process_time()
    if connection.vendor == "postgresql":
        with suppress(OSError):
            counters = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
            seconds += int(counters.read_text().split()[0]) / 1e9
    return seconds


def addresses(generator: Generator) -> Iterator[tuple[str, Callable[[], str]]]:
    from catalog.models import Listing, Tour

    chance = generator.chance

    def view() -> dict[str, Any]:
        [town], zoom = generator.skewed(generator.towns), chance.choice([1, 2, 3, 5, 7, 9])
        reach = 700 / 2**zoom  # a map 1,000 pixels wide
        south, north = max(town.lat - reach / 2, -85), min(town.lat + reach / 2, 85)
        west, east = town.lon - reach, town.lon + reach
        return {"zoom": zoom, "west": west, "east": east, "south": south, "north": north}

    def page_of(model: Any, address: Callable[[Any], str]) -> Callable[[], str]:
        keys = list(model.objects.values_list("pk", flat=True))
        return lambda: address(model.objects.get(pk=chance.choice(keys)))

    def after_publishing() -> str:
        add_sites(generator, Listing.objects.count(), 1)
        return f"/search/?{urlencode(generator.criteria())}"

    yield "search page", lambda: f"/search/?{urlencode(generator.criteria())}"
    yield "search API", lambda: f"/api/v1/search?{urlencode(generator.criteria())}"
    yield "search page, in sentences", lambda: f"/search/?{urlencode({'q': generator.sentence()})}"
    yield "map", lambda: f"/api/v1/map?{urlencode(generator.criteria() | view())}"
    yield "themes", lambda: f"/themes/?{urlencode(generator.criteria())}"
    yield "tour page", page_of(Tour, Tour.get_absolute_url)
    yield "operator page", page_of(Listing, Listing.get_absolute_url)
    yield "place page", page_of(Listing, lambda listing: listing.place.get_absolute_url())
    yield "type page", lambda: f"/types/{chance.choice(generator.models).types[0]}/"
    yield "home page", lambda: "/"
    yield "search page, each after a publication", after_publishing


def time_requests(address: Callable[[], str], count: int) -> dict[str, Any]:
    """The first request stands apart: it may load the columns, the tagger or the templates."""
    from django.test import Client

    client, walls, cpus = Client(headers={"host": "localhost"}), [], []
    for _ in range(count + 1):
        url = address()
        wall, cpu = time.perf_counter(), cpu_seconds()
        if (status := client.get(url).status_code) != 200:
            sys.exit(f"{url} answered {status}")
        walls.append(round((time.perf_counter() - wall) * 1000))
        cpus.append(round((cpu_seconds() - cpu) * 1000))
    figures: dict[str, Any] = {"first_cpu_ms": cpus[0], "load": round(os.getloadavg()[0], 1)}
    for name, times in (("wall", sorted(walls[1:])), ("cpu", sorted(cpus[1:]))):
        figures[f"{name}_ms"] = {"p50": times[count // 2], "p95": times[count * 95 // 100]}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=20_000)
    parser.add_argument("--requests", type=int, default=200, help="of each kind")
    options = parser.parse_args()
    if "TOURSCOUT_HOME" not in os.environ:
        parser.error("set TOURSCOUT_HOME to a scratch folder")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "travelsite.settings")
    django.setup()
    from django.core.management import call_command

    call_command("migrate", verbosity=0)
    generator = Generator()
    print(json.dumps({"publish_cpu_ms_a_site": fill(generator, options.sites)}), flush=True)
    generator.chance.seed(2)
    for name, address in addresses(generator) if options.requests else ():
        print(json.dumps({name: time_requests(address, options.requests)}), flush=True)
    print(json.dumps({"peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024}))


if __name__ == "__main__":
    main()
