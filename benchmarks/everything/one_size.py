"""Build an installation of one size with the product's own commands, and time all of it."""

import sys
from collections.abc import Iterator

from benchmarks.catalog import Generator
from benchmarks.everything import commands
from benchmarks.everything.inputs import write_inputs
from benchmarks.everything.table import Results
from benchmarks.everything.web import DIRECTORY, Web
from benchmarks.generated_web import serve
from benchmarks.installation import Installation, installation
from benchmarks.measures import Measured
from benchmarks.replies import client_of, time_request

_PUBLIC_REPEATS, _ADMIN_REPEATS = 15, 3


def time_everything(sites: int, server: str) -> Results:
    with installation(server, migrate=False, TOURSCOUT_CRAWL_DELAY="0") as product:
        product.enter()
        from benchmarks.everything.routes import SKIPPED, untimed_routes

        if untimed := commands.untimed_commands() + untimed_routes():
            sys.exit(f"Neither timed nor skipped with a reason: {', '.join(untimed)}")
        costs = {}
        for name, cost in _costs(product, sites, server):
            print(f"{sites:,} sites {cost.seconds:8.3f} s  {name}", file=sys.stderr)
            cost.output, costs[name] = "", cost
        return Results(_contents(), costs, SKIPPED)


def _costs(product: Installation, sites: int, server: str) -> Iterator[tuple[str, Measured]]:
    from django.contrib.auth.models import User

    from benchmarks.everything.jobs import time_jobs
    from benchmarks.everything.routes import PUBLIC, admin_requests
    from benchmarks.everything.subjects import Subjects
    from catalog.models import ApiToken

    yield "migrate", product.run("migrate")
    generator = Generator()
    web = Web(generator, sites)
    with serve(len(web.sites), web.page, latency=0) as urls:
        write_inputs(product, web, urls)
        yield from commands.time_building(product, directory=urls[DIRECTORY], budget=sites // 2)
        yield from commands.time_restore(product, server)
        user = User.objects.get(username=commands.USER)
        yield from time_jobs(product, user)
        subjects = Subjects(product, generator, user)
        _settle()
        token = ApiToken(name="requests", scopes=ApiToken.Scope.values).issue()
        visitor = client_of(authorization=f"Bearer {token}")
        for client, requests, repeats in (
            (visitor, PUBLIC, _PUBLIC_REPEATS),
            (client_of(user), admin_requests(), _ADMIN_REPEATS),
        ):
            for request in requests:
                subjects.restart()
                yield str(request), time_request(client, request, subjects.draw, repeats)
        yield from commands.time_starts(product)


def _settle() -> None:
    from django.db import connection

    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as its autovacuum soon would


def _contents() -> dict[str, int]:
    from django.apps import apps

    tables = ("crawler.Site", "crawler.Page", "catalog.Tour", "classifier.Label")
    models = map(apps.get_model, (*tables, "recommender.Booking"))
    return {str(x._meta.verbose_name_plural): x._default_manager.count() for x in models}
