"""A failed request is not a change."""

from datetime import timedelta

import pytest
from django.utils import timezone

from crawler.crawl.runner import run_crawls
from crawler.models import Crawl, Site
from crawler.outage import current_outage
from crawler.readings import read_on
from tests.crawler.conftest import let_time_pass, stored_paths
from tests.web import Answer, page, redirect

PROSE = "We paddle out at dawn and come back along the cliffs for a late breakfast. " * 14
PATHS = ["/", "/tours", "/tours/dawn", "/about"]


def routes(name="Paddlers"):
    return {
        "/": page(name, PROSE, links=["/tours", "/about"]),
        "/tours": page("Our tours", PROSE, links=["/tours/dawn"]),
        "/tours/dawn": page("Tour at dawn", PROSE),
        "/about": page("About us", PROSE),
    }


@pytest.fixture
def server(website, crawl):
    server = website(routes())
    assert set(stored_paths(crawl(server.url))) == set(PATHS)
    server.requests.clear()
    return server


def after(**duration):
    """The first site, once the crawls that come due in that time have run."""
    let_time_pass(**duration)
    run_crawls(list)
    return Site.objects.order_by("pk").first()


def is_whole(site):
    return site.status == "crawled" and set(stored_paths(site)) == set(PATHS)


FAULTS = {
    "403": Answer("Forbidden", 403),
    "500": Answer("", 500),
    "dropped": lambda handler: None,
    "database": page("Error", "Error establishing a database connection"),
    "maintenance": page("We'll be back soon"),
    "unknown words": page("Hetkinen", "Palaamme pian."),
    "noindex notice": page("Hetkinen", head="<meta name=robots content=noindex>"),
    "blank": Answer(""),
    "challenge": Answer(page("Just a moment...", "Checking your browser"), 429),
    "to a notice": redirect("/notice"),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("path", ["/", "/tours"])
def test_a_fault_costs_no_page_however_often_it_is_seen(crawl, server, path, fault):
    server.routes |= {path: FAULTS[fault], "/notice": page("Hetkinen")}
    for _ in range(4):
        site = crawl(server.url, again=True)
        assert (is_whole(site), crawl.changed, site.complete) == (True, [], False)
    assert site.reason.endswith(".")
    assert site.pages.exclude(problem="").get().url == server.url + path[1:]
    assert site.next_crawl_at < timezone.now() + timedelta(hours=25)

    server.routes = routes()
    site = crawl(server.url, again=True)
    assert (site.complete, site.reason, site.pages.exclude(problem="").count()) == (True, "", 0)


def test_a_page_that_fails_at_the_first_crawl_is_retried_soon_and_alone(crawl, website):
    server = website(routes() | {"/tours": Answer("", 500)})
    site = crawl(server.url)
    assert (site.complete, site.unread_pages) == (False, 1)
    assert site.reason.startswith("The page /tours could not be read. The server answered 500")
    server.routes, server.requests = routes(), []
    site = after(minutes=16)
    assert (is_whole(site), site.complete) == (True, True)
    assert server.paths == ["/robots.txt", "/tours", "/tours/dawn"]


@pytest.mark.parametrize("path", ["/", "/tours"])
def test_running_the_command_again_retries_what_failed(crawl, server, path):
    server.routes[path] = Answer("", 500)
    crawl(server.url, again=True)
    server.routes = routes()
    assert crawl(server.url).complete


def test_one_page_may_ask_for_a_day_while_the_others_are_read(crawl, website):
    server = website(routes() | {"/tours": Answer("", 503, {"Retry-After": "86400"})})
    site = crawl(server.url)
    assert (stored_paths(site), site.complete) == (["/", "/about"], False)
    assert site.next_crawl_at > timezone.now() + timedelta(hours=23)
    crawl(server.url)
    assert server.paths.count("/tours") == 1


def test_a_server_that_asks_for_a_day_on_page_after_page_is_left_alone(crawl, website):
    busy = Answer("", 503, {"Retry-After": "86400"})
    home = page("Home", links=[f"/tour-{n}" for n in range(10)])
    server = website({"/robots.txt": "", "/": home, "*": busy})
    assert crawl(server.url).crawl.due_at > timezone.now() + timedelta(hours=23)
    assert len(server.paths) == 5


@pytest.mark.parametrize("status", [404, 410])
def test_a_page_that_is_gone_goes_at_once(crawl, server, status):
    server.routes["/tours/dawn"] = Answer("", status)
    site = crawl(server.url, again=True)
    assert ("/tours/dawn" in stored_paths(site), site.complete) == (False, True)


def test_most_pages_going_at_once_must_be_confirmed(crawl, server):
    server.routes = {"/": routes()["/"]}
    assert is_whole(crawl(server.url, again=True))
    assert is_whole(after(hours=2))
    assert stored_paths(crawl(server.url, again=True)) == ["/"]


@pytest.mark.parametrize("others", ["missing", "the home page"])
def test_a_new_owners_pages_are_never_tagged_with_the_old_ones(crawl, server, others):
    home = page("Lucky", "Poker and slots all night. " * 40, ["/slots"])
    server.routes = {"/": home, "/slots": page("Slots")} | (
        {} if others == "missing" else {"*": home}
    )
    assert (crawl(server.url, again=True).complete, crawl.changed) == (False, [])
    site = crawl(server.url, again=True)
    assert (stored_paths(site), crawl.changed) == (["/", "/slots"], [site.pk])


def test_a_retried_page_takes_its_place_among_the_first(crawl, website):
    home = page("Home", links=["/tours", *(f"/page-{n}" for n in range(30))])
    server = website({"/": home, "/tours": Answer("", 500), "*": lambda x: page(x.path)})
    read_on({crawl(server.url).pk: None})
    server.routes["/tours"] = page("Tours")
    paths = stored_paths(after(minutes=16))
    assert (len(paths), "/tours" in paths[:3]) == (20, True)


def test_an_unlinked_page_goes_after_several_crawls(crawl, server):
    server.routes["/tours"] = page("Our tours", PROSE)
    assert [crawl(server.url, again=True).page_count for _ in range(3)] == [4, 4, 3]


def test_an_unreadable_page_goes_after_weeks(crawl, server):
    server.routes["/about"] = Answer("", 403)
    for _ in range(3):
        assert is_whole(crawl(server.url, again=True))
    assert "/about" not in stored_paths(after(days=31))


@pytest.mark.parametrize(
    ("text", "wait"), [("Poker and slots all night. " * 9, 0), ("Closed.", 25)]
)
def test_a_collapse_is_believed_once_a_later_crawl_confirms_it(crawl, server, text, wait):
    server.routes = {"/": page("Lucky", text)}
    assert is_whole(crawl(server.url, again=True))
    site = after(hours=wait) if wait else crawl(server.url, again=True)
    assert ([page.title for page in site.pages.all()], site.complete) == (["Lucky"], True)


def test_a_dead_site_is_given_up_after_weeks_while_others_answer(crawl, server, website):
    other = website(routes("Others"))
    server.routes = {"*": lambda handler: None}
    for _ in range(5):
        assert is_whole(crawl(server.url, again=True))
    assert is_whole(after(days=14))
    assert is_whole(after(days=14))  # no other site has shown that the network works
    crawl(other.url)
    site = after(days=8)
    assert (site.status, site.pages.count(), site.source_hash) == ("failed", 0, "")


def test_no_site_is_given_up_while_nearly_all_fail(crawl, website):
    servers = [website(routes(f"Paddlers {n}")) for n in range(4)]
    urls = [server.url for server in servers]
    crawl(*urls)
    servers[0].routes = {"*": Answer("", 502)}
    crawl(*urls, again=True)
    assert current_outage() is None

    for server in servers:
        server.routes = {"*": Answer("", 502)}
    crawl(*urls, again=True)
    for _ in range(6):
        after(days=8)
    assert all(map(is_whole, Site.objects.all()))
    assert "4 of the 4 sites" in str(current_outage())
    assert "502" in str(current_outage())

    for server in servers:
        server.routes = routes()
    after(days=8)
    assert (current_outage(), Crawl.objects.count()) == (None, 0)
