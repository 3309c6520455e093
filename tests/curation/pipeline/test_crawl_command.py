"""`crawl` as users run it: its own processes, real Celery workers, the real broker."""

import itertools
import os
import signal
import threading

import pytest

from crawler.models import Crawl, Host, Site
from curation.models import Tagging
from tests.curation.operators import kayak_operator, law_firm
from tests.product import eventually, group_is_gone
from tests.web import Answer, page


def test_a_list_of_websites_becomes_a_directory(product, website, tmp_path, client):
    kayaks, lawyers = website(kayak_operator()), website(law_firm())
    gone = website({"/": Answer("", 404)})
    listing = tmp_path / "sites.txt"
    listing.write_text(f"{kayaks.url}\n{lawyers.url}\nnot an address\n{kayaks.url.upper()}\n")

    command = product.start("crawl", listing, gone.url)
    output, messages = command.communicate(timeout=120)
    assert (command.returncode, output) == (0, "")
    assert group_is_gone(command)
    assert f"{listing}, line 3" in messages
    assert "3/3" in messages
    assert "Read 2 of 3 sites: 5 pages.\nIn the directory: 1 operator with 3 tours." in messages

    operator, other, failed = product.rows("export_sites")
    assert (operator["url"], operator["status"], operator["pages"]) == (kayaks.url, "crawled", 2)
    assert (operator["is_operator"], operator["types"][0]) == (True, "water")
    assert (operator["places"][0]["name"], operator["places"][0]["country"]) == ("Bergen", "NO")
    [sunset] = [tour for tour in operator["tours"] if tour["name"] == "Sunset kayak tour"]
    assert (sunset["price"], sunset["currency"], sunset["duration_minutes"]) == (890, "NOK", 180)
    assert other["is_operator"] is False
    assert failed.keys() == operator.keys()
    assert (failed["status"], failed["is_operator"], failed["types"]) == ("failed", None, [])

    pages = product.rows("export_pages")
    assert [x["url"] for x in pages if x["site"] == kayaks.url] == [
        kayaks.url,
        kayaks.url + "tours",
    ]
    assert "Sunset kayak tour" in pages[1]["text"]
    assert (
        "Fjord Paddlers"
        in client.get(Site.objects.get(listing__isnull=False).listing.get_absolute_url()).text
    )


def test_no_tag_leaves_the_tagging_to_the_next_run(product, website):
    server = website(kayak_operator())
    product.run("crawl", server.url, "--no-tag")
    assert not Site.objects.filter(prediction__isnull=False).exists()
    server.requests.clear()
    product.run("crawl", server.url)
    assert Site.objects.get().prediction.is_operator
    assert server.paths == []


@pytest.mark.parametrize("name", ["missing.csv", "no such thing"])
def test_bad_input_adds_nothing(product, website, name):
    done = product.run("crawl", website({}).url, name, check=False)
    assert (done.returncode, Site.objects.count()) == (1, 0)
    assert name in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_crawl_is_finished_by_the_next(product, website, how):
    release = threading.Event()
    routes = kayak_operator()
    server = website(routes | {"/tours": lambda x: release.wait(60) and routes["/tours"]})
    command = product.start("crawl", server.url)
    eventually(lambda: "/tours" in server.paths)
    os.killpg(command.pid, how)
    messages = command.communicate(timeout=60)[1]
    release.set()
    eventually(lambda: group_is_gone(command))
    assert "Traceback" not in messages
    assert Crawl.objects.filter(lease_until=None).exists() == (how == signal.SIGINT)
    for table in (Crawl, Host):  # instead of waiting for a dead worker's lease to end
        table.objects.update(lease_until=None)

    product.run("crawl", server.url)
    assert Site.objects.filter(page_count=2, listing__isnull=False).count() == 1
    assert not Crawl.objects.exists()
    assert not Tagging.objects.exists()


def test_workers_end_when_only_their_parent_is_killed(product, website):
    release = threading.Event()
    server = website({"/": lambda x: release.wait(60) and None})
    command = product.start("crawl", server.url)
    eventually(lambda: "/" in server.paths)
    command.kill()
    eventually(lambda: group_is_gone(command))
    release.set()
    assert Crawl.objects.get().lease_until is None


def test_two_commands_at_once_stay_polite_and_do_nothing_twice(product, website):
    first = website({"*": lambda x: page(x.path, links=["a", "b"])})
    servers = [first, *(website(first.routes, host=first.host) for _ in range(5))]
    urls = [server.url for server in servers]
    delay = {"TOURSCOUT_CRAWL_DELAY": "0.05"}
    commands = [product.start("crawl", *x, "--no-tag", **delay) for x in (urls, urls[::-1])]
    for command in commands:
        messages = command.communicate(timeout=120)[1]
        assert "Read 6 of 6 sites: 18 pages." in messages
    assert [server.paths.count("/") for server in servers] == [1] * 6
    requests = sorted((x for server in servers for x in server.requests), key=lambda x: x.started)
    assert min(b.started - a.ended for a, b in itertools.pairwise(requests)) >= 0.05
