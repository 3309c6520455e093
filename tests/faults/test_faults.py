"""Each fault strikes each kind of work. Afterwards nothing is lost, doubled or stuck."""

import json
import os
import resource
import signal
import threading
import time
from contextlib import suppress

import pytest

from recommender.invented import InventedLog
from tests.curation.operators import kayak_operator, law_firm
from tests.product import eventually

pytestmark = pytest.mark.faults
PATIENCE = 240  # seconds
UNFINISHED_JOBS = "core_job WHERE status IN ('waiting', 'running')"


class Crawling:
    """Half of the sites are stored, and the others are in flight, when the fault strikes."""

    def __init__(self, installation, website):
        self.installation, self.release = installation, threading.Event()
        servers = [website(self._routes(n)) for n in range(12)]
        self.words = ["crawl", *(server.url for server in servers)]

    def _routes(self, n):
        routes = kayak_operator(f"Paddlers {n}")
        held = {"/tours": lambda x: self.release.wait(25) and routes["/tours"]}
        return routes | held if n % 2 else routes

    def is_under_way(self):
        return self.installation.count("crawler_page") == 12

    def check(self):
        count = self.installation.count
        eventually(lambda: count("crawler_crawl") == count("curation_tagging") == 0, PATIENCE)
        tables = ("crawler_site", "crawler_page", "catalog_listing", "catalog_tour")
        assert [count(table) for table in tables] == [12, 24, 12, 36]


class Training:
    def __init__(self, installation, website):
        self.installation, self.release = installation, threading.Event()
        texts = {True: kayak_operator()["/"], False: law_firm()["/"]}
        rows = [
            {"text": f"{texts[n % 2 == 0]} {n}", "is_operator": n % 2 == 0} for n in range(3000)
        ]
        labels = installation.folder / "labels.jsonl"
        labels.write_text("\n".join(map(json.dumps, rows)))
        installation.run("import_labels", labels)
        self.words = ["train_tagger"]

    def is_under_way(self):
        return self.installation.count("core_job WHERE status = 'running' AND log != ''")

    def check(self):
        count = self.installation.count
        eventually(lambda: count(UNFINISHED_JOBS) == 0, PATIENCE)
        assert count("core_job WHERE status = 'failed'") == 0
        assert count("core_storedmodel") == count("core_storedmodel WHERE is_active") == 1


class Importing:
    ROWS = 300_000

    def __init__(self, installation, website):
        self.installation, self.release = installation, threading.Event()
        log = InventedLog(self.ROWS, destinations=50).write(installation.folder / "log.csv")
        self.words = ["import_bookings", log]

    def is_under_way(self):
        return self.installation.count("(SELECT 1 FROM recommender_booking LIMIT 1) AS one")

    def check(self):
        """The file is the command's to read, so a command that was cut off is run again."""
        counted = (
            "recommender_booking WHERE source_id IN "
            "(SELECT id FROM recommender_bookingimport WHERE status = 'complete')"
        )
        assert self.installation.count(counted) in (0, self.ROWS)
        self.installation.run(*self.words)
        assert self.installation.count(counted) == self.ROWS


def kill_the_workers(installation, work):
    for pid in installation.children():
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def kill_the_whole_program(installation, work):
    installation.kill_everything()
    installation.start_workers()


def deliver_every_message_many_times(installation, work):
    program = "from travelsite.core.queues import *; [announce(x) for x in [*TASK_BY_QUEUE] * 20]"
    installation.run("shell", "-v0", "-c", program)


def fill_the_disk(installation, work):
    """For ten seconds, no process of the product can write to any file."""
    running = [x.pid for x in installation.programs if x.poll() is None] + installation.children()
    for size in (0, resource.RLIM_INFINITY):
        for pid in {*running, *installation.children()}:
            with suppress(ProcessLookupError):
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
        work.release.set()
        time.sleep(0 if size else 10)


def flush_redis(installation, work):
    work.release.set()
    for _ in range(20):
        assert installation.redis.ask("flushall")
        time.sleep(0.1)


def restart_redis(installation, work):
    installation.redis.close()
    work.release.set()
    time.sleep(5)
    installation.redis.start()


def restart_postgresql(installation, work):
    installation.postgres.crash()
    work.release.set()
    time.sleep(5)
    installation.postgres.start()


ANYWHERE = (kill_the_workers, kill_the_whole_program, deliver_every_message_many_times)
FAULTS = [
    *(("embedded", fault) for fault in (*ANYWHERE, fill_the_disk)),
    *(("distributed", x) for x in (*ANYWHERE, flush_redis, restart_redis, restart_postgresql)),
]


@pytest.mark.parametrize("kind", [Crawling, Training, Importing])
@pytest.mark.parametrize(("installation", "fault"), FAULTS, indirect=["installation"])
def test_work_survives(installation, fault, kind, website):
    work = kind(installation, website)
    installation.start_workers()
    command = installation.start(*work.words)
    eventually(work.is_under_way, PATIENCE)
    fault(installation, work)
    work.release.set()
    command.wait(timeout=PATIENCE)
    work.check()


CRASH_ON_POISON = """
import os
import selectolax.lexbor as lexbor

parse = lexbor.LexborHTMLParser
class Fragile:
    def __new__(cls, html):
        return os._exit(1) if b"Poison" in html else parse(html)
lexbor.LexborHTMLParser = Fragile
"""


@pytest.mark.parametrize("installation", ["embedded", "distributed"], indirect=True)
def test_a_page_that_crashes_its_worker_every_time_fails_alone(installation, website):
    (installation.folder / "sitecustomize.py").write_text(CRASH_ON_POISON)
    installation.env["PYTHONPATH"] = str(installation.folder)
    names = ["First", "Poison", "Last"]
    installation.run("crawl", *(website(kayak_operator(name)).url for name in names))
    assert installation.count("catalog_listing") == 2
    assert installation.count("crawler_site WHERE reason LIKE '%stopped the worker%'") == 1
