"""Each fault strikes each kind of work. Afterwards nothing is lost, doubled or stuck."""

import os
import random
import resource
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from tests.curation.operators import kayak_operator
from tests.faults.installation import PATIENCE, children_of, python
from tests.faults.work import (
    Crawling,
    Importing,
    ReadingOn,
    Rendering,
    Submitting,
    Training,
    TrainingOnBookings,
    Uploading,
)
from tests.product import eventually
from travelsite.core.work.leases import MAX_ATTEMPTS

pytestmark = pytest.mark.faults
MODES = ("embedded", "distributed")
DONE_BY_WORKERS = (Crawling, ReadingOn, Training, Uploading)
ALL_KINDS = (*DONE_BY_WORKERS, Importing, TrainingOnBookings)
in_both_modes = pytest.mark.parametrize("installation", MODES, indirect=True)


def kill_the_workers(installation, work):
    for pid in children_of(installation.running()):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def kill_the_whole_program(installation, work):
    installation.kill_everything()
    installation.start_workers()


def browsers_of(installation):
    family = [x for pid in installation.running() for x in psutil.Process(pid).children(True)]
    return [process for process in family if "chrom" in process.name()]


def kill_the_browser(installation, work):
    for process in eventually(lambda: browsers_of(installation)):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def limit_files(installation, size):
    """No process of the product can write to a file beyond this size, as on a full disk."""
    parents = installation.running()
    for pid in [*parents, *children_of(parents)]:
        with suppress(ProcessLookupError):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def fill_the_disk(installation, work):
    limit_files(installation, 0)
    work.release.set()
    time.sleep(10)
    limit_files(installation, resource.RLIM_INFINITY)


def fill_postgresqls_disk(installation, work):
    """It stops when it cannot write its log, and is started again once there is room."""
    installation.postgres.fill_disk()
    work.release.set()
    eventually(lambda: not installation.postgres.is_running(), PATIENCE)
    time.sleep(5)
    installation.postgres.start()


def flush_redis(installation, work):
    work.release.set()
    for _ in range(20):
        assert installation.redis.ask("flushall")
        time.sleep(0.1)


def stop_and_restart_redis(installation, work):
    installation.redis.close()
    work.release.set()
    time.sleep(8)
    installation.redis.start()


def restart_redis_briefly(installation, work):
    """So briefly that a busy worker learns of it only by failing to acknowledge its message."""
    installation.redis.close()
    work.release.set()
    eventually(lambda: installation.count("crawler_crawl") == 0, PATIENCE)
    time.sleep(1)
    installation.redis.start()


def restart_postgresql(installation, work):
    installation.postgres.crash()
    work.release.set()
    time.sleep(5)
    installation.postgres.start()


OF_THE_DATA = [
    *((mode, kill_the_whole_program) for mode in MODES),
    ("embedded", fill_the_disk),
    ("distributed", fill_postgresqls_disk),
    ("distributed", restart_postgresql),
]
OF_THE_WORKERS = [
    *((mode, kill_the_workers) for mode in MODES),
    ("distributed", flush_redis),
    ("distributed", stop_and_restart_redis),
]


@pytest.mark.parametrize(
    ("installation", "fault", "kind"),
    [
        *((*x, kind) for x in OF_THE_DATA for kind in ALL_KINDS),
        *((*x, kind) for x in OF_THE_WORKERS for kind in DONE_BY_WORKERS),
        *((mode, x, Rendering) for mode in MODES for x in (kill_the_browser, kill_the_workers)),
        ("embedded", kill_the_whole_program, Rendering),
        ("distributed", restart_redis_briefly, Submitting),
    ],
    indirect=["installation"],
)
def test_work_survives(installation, fault, kind, website):
    work = kind(installation, website)
    installation.start_workers()
    command = installation.start(*work.words)
    eventually(work.is_under_way, PATIENCE)
    fault(installation, work)
    work.release.set()
    command.wait(timeout=PATIENCE)
    work.check()

    # The same workers also take new work, which only the scheduler tells them of.
    url = website(kayak_operator("Latecomers")).url
    installation.run(*python(ADD_SITE_SILENTLY.format(url=url)))
    eventually(lambda: installation.count("catalog_listing WHERE name = 'Latecomers'"), PATIENCE)


@pytest.mark.parametrize("installation", ["embedded"], indirect=True)
def test_a_hanging_browser_holds_up_no_other_site_and_is_replaced(installation, website):
    work = Rendering(installation, website)
    installation.start_workers()
    installation.run(*python(ADD_SITE_SILENTLY.format(url=work.server.url)))
    eventually(work.is_under_way, PATIENCE)
    hanging = browsers_of(installation)
    for process in hanging:
        process.suspend()
    work.release.set()
    installation.run(*python(ADD_SITE_SILENTLY.format(url=website(kayak_operator("Late")).url)))
    eventually(lambda: installation.count("catalog_listing WHERE name = 'Late'"), PATIENCE)
    assert installation.count("crawler_site WHERE rendered") == 0
    work.check()
    assert not [x for x in hanging if x.is_running() and x.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize("installation", ["embedded"], indirect=True)
def test_a_crawl_that_is_killed_again_and_again_blames_no_site(installation, website):
    work = ReadingOn(installation, website)
    for asked in range(1, MAX_ATTEMPTS + 2):
        installation.start(*work.words)
        eventually(lambda asked=asked: work.server.paths.count(work.last) == asked, PATIENCE)
        assert installation.value("SELECT max(attempts) FROM crawler_crawl") == 1
        installation.kill_everything()
    work.release.set()
    installation.run(*work.words)
    work.check()


ADD_SITE_SILENTLY = """
from unittest.mock import patch
from crawler.sites import add_sites
with patch("travelsite.core.work.queues._send"):
    add_sites([{url!r}])
"""
REPEAT = """
import select, sys
{setup}
print(flush=True)
done = 0
while not select.select([sys.stdin], [], [], 0.05)[0]:
    {step}
print(done)
"""


@contextmanager
def meanwhile(installation, setup, step):
    """Repeat a step in a process of its own. Gives a list that ends up holding its count `done`."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    program = installation.start(*python(REPEAT.format(setup=setup, step=step)), **pipes)
    program.stdout.readline()
    yield (counts := [])
    counts.append(int(program.communicate(timeout=PATIENCE)[0]))


def see_through(installation, work, copies=1):
    installation.start_workers()
    commands = [installation.start(*work.words) for _ in range(copies)]
    eventually(work.is_under_way, PATIENCE)
    work.release.set()
    assert [command.wait(timeout=PATIENCE) for command in commands] == [0] * copies
    work.check()


@pytest.mark.parametrize("kind", [*DONE_BY_WORKERS, Importing])
@in_both_modes
def test_two_commands_at_once_do_the_work_once(installation, kind, website):
    see_through(installation, kind(installation, website), copies=2)


@pytest.mark.parametrize("kind", DONE_BY_WORKERS)
@in_both_modes
def test_messages_that_come_again_and_again_do_nothing_twice(installation, kind, website):
    work = kind(installation, website)
    installation.start_workers()  # a second set, to take the copies
    setup = "from travelsite.core.work.queues import announce"
    step = "announce(['crawl', 'tag', 'jobs', 'sweep'][(done := done + 1) % 4])"
    with meanwhile(installation, setup, step) as sent:
        see_through(installation, work)
    assert sent[0] > 8


LABELLER = """
from crawler.models import Site
from curation.review.labels import label_site
def label(number):
    if sites := list(Site.objects.order_by("pk").values_list("pk", flat=True)):
        values = {"is_operator": True, "types": [["golf", "air", "hiking"][number % 3]]}
        label_site(sites[number * 7 % len(sites)], values, None, None)
    return bool(sites)
"""


@pytest.mark.parametrize("kind", DONE_BY_WORKERS)
@in_both_modes
def test_labels_made_meanwhile_are_all_kept(installation, kind, website):
    work = kind(installation, website)
    if kind not in (Crawling, ReadingOn):
        installation.run(
            *python("from crawler.models import Site; Site.objects.create(url='', key='')")
        )
    with meanwhile(installation, LABELLER, "done += label(done)") as made:
        see_through(installation, work)
    labels = "classifier_label label WHERE site_id IS NOT NULL"
    revisions = f"classifier_labelrevision WHERE label_id IN (SELECT id FROM {labels})"
    assert installation.count(revisions) == made[0] > 0
    overruled = "catalog_listing x WHERE x.site_id = label.site_id AND x.types != label.types ->> 0"
    assert installation.count(f"{labels} AND EXISTS (SELECT 1 FROM {overruled})") == 0


@pytest.mark.parametrize("installation", ["embedded"], indirect=True)
def test_a_disk_with_room_for_leases_but_not_for_pages_loses_no_site(installation, website):
    routes, noise = kayak_operator(), random.Random(0).randbytes(1_200_000).hex()

    def large_page(request):
        is_full = server.paths.count("/tours") <= MAX_ATTEMPTS
        limit_files(installation, 1 << 20 if is_full else resource.RLIM_INFINITY)
        return f"{routes['/tours']}<!-- {noise} -->"

    server = website(routes | {"/tours": large_page})
    installation.run("crawl", server.url)
    assert installation.count("catalog_tour") == 3
    assert server.paths.count("/tours") == MAX_ATTEMPTS + 1


CRASH_ON_POISON = """
import os
import selectolax.lexbor as lexbor

parse = lexbor.LexborHTMLParser
class Fragile:
    def __new__(cls, html, **options):
        return os._exit(1) if b"Poison" in html else parse(html, **options)
lexbor.LexborHTMLParser = Fragile
"""


@in_both_modes
def test_a_page_that_crashes_its_worker_every_time_fails_alone(installation, website):
    (installation.folder / "sitecustomize.py").write_text(CRASH_ON_POISON)
    installation.env["PYTHONPATH"] = str(installation.folder)
    names = ["First", "Poison", "Last"]
    installation.run("crawl", *(website(kayak_operator(name)).url for name in names))
    assert installation.count("catalog_listing") == 2
    assert installation.count("crawler_site WHERE reason LIKE '%stopped the worker%'") == 1
