"""Time the admin's pages on an invented directory: python -m benchmarks.admin_speed --help"""

import argparse
import os
import random
import tempfile
from typing import Any

import django

from benchmarks.admin_lists import ADMIN_LISTS
from benchmarks.replies import client_of, time_request

_WORDS = (
    "small group harbour local guide quiet coast village picnic lunch paddle kayak island cliffs "
    "morning valley forest river summit market tasting safari desert glacier canyon lagoon"
).split()
_REPEATS = 5


def fill(count: int) -> None:
    """Four sites in five are read; of those, half are operators and a quarter are labelled."""
    from django.db import connection, transaction
    from django.utils import timezone

    from catalog.publishing import publish
    from classifier.models import Label, Prediction, TourType
    from crawler.models import Page, Site
    from curation.models import Cluster, Dispute, Membership
    from curation.pipeline.digests import after_tagging
    from travelsite.core.batches import batches

    chance, now = random.Random(0), timezone.now()
    slugs = list(TourType.objects.values_list("slug", flat=True))
    clusters = [Cluster.objects.create(scope="All", terms=[word]) for word in _WORDS]
    place = {"name": "Bergen", "country": "NO", "lat": 60.39, "lon": 5.32, "level": "town"}

    def words(length: int) -> str:
        return " ".join(chance.choices(_WORDS, k=length))

    def rows_of(pk: int) -> list[Any]:
        key = f"site-{pk}.example"
        site = Site(pk, url=f"https://{key}/", key=key, checked_at=now)
        if chance.random() < 0.2:
            site.status, site.reason = "failed", f"The server answered {chance.randint(400, 430)}."
            return [site]
        site.status, site.home, site.home_key, site.page_count = "crawled", site.url, key, 1
        site.title, site.content_hash = words(7), f"{pk:032}"
        site.duplicate_of_id = pk - 1 if pk % 50 == 0 else None
        types = chance.sample(slugs, chance.randint(1, 3))

        def sure() -> dict[str, Any]:
            evidence = {"sentence": words(15), "page": site.url}
            return {"confidence": 1 - chance.random() ** 3 / 2, "evidence": evidence}

        guess = Prediction(
            pk=pk, is_operator=chance.random() < 0.5, **sure(), made_at=now, language="en"
        )
        guess.name, guess.summary, guess.places = words(3), words(25), [place | sure()]
        guess.types = [{"slug": slug} | sure() for slug in types]
        page = Page(site_id=pk, position=0, url=site.url, title=site.title, text=words(200))
        rows = [site, guess, page]
        if chance.random() < 0.25:
            seen = site.content_hash if chance.random() < 0.8 else "older"
            said = {"is_operator": guess.is_operator, "types": types, "places": [place]}
            rows.append(Label(site_id=pk, content_hash=seen, revision=1, made_at=now, **said))
            rows += [Dispute(pk=pk, revision=1, strength=chance.random())] if pk % 20 == 0 else []
        return rows + ([Membership(pk=pk, cluster=chance.choice(clusters))] if pk % 4 == 0 else [])

    for ids in batches(range(1, count + 1)):
        rows = [row for pk in ids for row in rows_of(pk)]
        with transaction.atomic():
            tables: list[Any] = [Site, Prediction, Page, Label, Dispute, Membership]
            for table in tables:
                table.objects.bulk_create(row for row in rows if isinstance(row, table))
            after_tagging(ids)
            publish(ids)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as its autovacuum soon would


def time_pages() -> None:
    from django.contrib.auth.models import User

    from crawler.models import Site

    user, _ = User.objects.get_or_create(username="timer", is_staff=True, is_superuser=True)
    client = client_of(user)
    count = Site.objects.count()
    subjects = {"site": count // 2, "address": f"site-{count // 2}", "deep_page": count // 100}
    for request in ADMIN_LISTS:
        cost = time_request(client, request, lambda: subjects, _REPEATS)
        wall, cpu = 1000 * cost.seconds, 1000 * cost.cpu_seconds
        print(f"{wall:6.0f} ms, {cpu:4.0f} ms of CPU  {request}", flush=True)
    print(f"Medians of {_REPEATS} after one to warm up. Load average: {os.getloadavg()[0]:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=100_000)
    parser.add_argument("--home", help="a scratch folder that keeps the data for another run")
    parser.add_argument("--database-url", default="", help="a scratch PostgreSQL database")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="tourscout-benchmark-") as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="travelsite.settings",
            TOURSCOUT_HOME=options.home or folder,
            DATABASE_URL=options.database_url,
            REDIS_URL="",
        )
        django.setup()
        from django.core.management import call_command

        from crawler.models import Site

        call_command("migrate", verbosity=0)
        if not Site.objects.exists():
            fill(options.sites)
        elif Site.objects.exclude(key__startswith="site-").exists():
            parser.error("the database holds real sites; name a scratch one")
        time_pages()


if __name__ == "__main__":
    main()
