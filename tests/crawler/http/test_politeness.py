"""robots.txt, delays and what else a site may ask of a crawler."""

import itertools
import time
from datetime import timedelta
from email.utils import formatdate

import pytest
from django.utils import timezone

from crawler.crawl.runner import run_crawls
from crawler.models import Block, Crawl, Host
from tests.crawler.conftest import stored_paths
from tests.web import Answer, page, redirect

SITE = {"/": page("Home", links=["/a", "/secret"]), "/a": page("A"), "/secret": page("Secret")}
RULES = "User-agent: *\nDisallow: /secret\n"


def gaps(*servers):
    requests = sorted((x for server in servers for x in server.requests), key=lambda x: x.started)
    return [after.started - before.ended for before, after in itertools.pairwise(requests)]


def let_the_wait_pass():
    Crawl.objects.update(due_at=timezone.now())
    Host.objects.update(next_request_at=0)
    run_crawls(list)


@pytest.mark.parametrize(
    "robots",
    [
        RULES,
        RULES.encode("utf-8-sig"),
        RULES.encode("utf-16"),
        RULES.replace("\n", "\r"),
        b"# caf\xe9\nUSER-AGENT : *\n\ndisallow:/secret # no",
        "User-agent: *\nDisallow: /\n\nUser-agent: TourScout\nDisallow: /sec*t$",
        RULES + "# padding\n" * 100_000,
        redirect("/rules.txt"),
    ],
    ids=itertools.count(),
)
def test_robots_txt_is_obeyed_however_it_is_saved(crawl, website, robots):
    server = website(SITE | {"/robots.txt": robots, "/rules.txt": RULES})
    assert stored_paths(crawl(server.url)) == ["/", "/a"]
    assert "/secret" not in server.paths


@pytest.mark.parametrize(
    "robots",
    [Answer("", 404), Answer(RULES, 403), page("Home"), redirect("/robots.txt")],
    ids=["missing", "denied", "a page", "a loop"],
)
def test_an_unavailable_robots_txt_allows(crawl, website, robots):
    assert crawl(website(SITE | {"/robots.txt": robots}).url).page_count == 3


def test_an_unreachable_robots_txt_defers(crawl, website):
    server = website(SITE | {"/robots.txt": Answer("", 500)})
    site = crawl(server.url)
    assert (site.status, server.paths) == ("deferred", ["/robots.txt"])
    assert site.next_crawl_at < timezone.now() + timedelta(hours=1)


def test_a_site_that_forbids_everything(crawl, website):
    server = website(SITE | {"/robots.txt": "User-agent: *\nDisallow: /"})
    assert (crawl(server.url).status, server.paths) == ("forbidden", ["/robots.txt"])


def test_noindex_and_nofollow(crawl, website):
    def meta(content):
        return f"<meta name=ROBOTS content='{content}'>"

    home = page("Home", links=["/unlisted", "/end", "/header", "/other-bot"])
    server = website(
        {
            "/": home + "<a rel='nofollow' href=/no>x</a>",
            "/unlisted": page("Unlisted", head=meta("NOINDEX"), links=["/behind"]),
            "/behind": page("Behind"),
            "/end": page("End", head=meta("index,nofollow"), links=["/no"]),
            "/header": Answer(page("Header", links=["/no"]), headers={"X-Robots-Tag": "none"}),
            "/other-bot": Answer(page("Other"), headers={"X-Robots-Tag": "otherbot: noindex"}),
        }
    )
    assert set(stored_paths(crawl(server.url))) == {"/", "/behind", "/end", "/other-bot"}
    assert "/no" not in server.paths
    assert crawl(website({"/": page("Home", head=meta("noindex"))}).url).status == "forbidden"


def test_the_delay_holds_for_a_host_whatever_the_port_or_the_way_there(crawl, website, settings):
    settings.CRAWL_DELAY = 0.05
    first = website(SITE)
    second, third = (website(SITE, host=first.host) for _ in range(2))
    sites = crawl(first.url, second.url, website({"/": redirect(third.url)}).url)
    assert [site.page_count for site in sites] == [3, 3, 3]
    assert min(gaps(first, second, third)) >= 0.05


def test_the_delay_holds_from_one_run_to_the_next(crawl, website, settings):
    settings.CRAWL_DELAY = 0.2
    server = website({"/robots.txt": "User-agent: *\nDisallow: /"})
    crawl(server.url)
    crawl(server.url, again=True)
    assert gaps(server)[0] >= 0.2


def test_a_dropped_connection_is_tried_again_after_the_delay(crawl, website, settings):
    settings.CRAWL_DELAY = 0.1
    answers = iter([None, page("Home")])
    server = website({"/": lambda x: next(answers)})
    assert crawl(server.url).status == "crawled"
    assert min(gaps(server)) >= 0.1


def test_crawl_delay_is_obeyed(crawl, website):
    server = website(SITE | {"/robots.txt": "User-agent: *\nCrawl-delay: 0.1"})
    assert crawl(server.url).page_count == 3
    assert min(gaps(server)) >= 0.1


def test_a_long_crawl_delay_defers_and_the_crawl_goes_on_later(crawl, website):
    server = website(SITE | {"/robots.txt": "User-agent: *\nCrawl-delay: 600"})
    site = crawl(server.url)
    assert (site.status, site.reason) == ("deferred", "The site asks crawlers to wait 10 minutes.")
    assert site.crawl.due_at > timezone.now() + timedelta(minutes=9)
    for pages in (1, 2, 3):
        let_the_wait_pass()
        site.refresh_from_db()
        assert (site.status, site.page_count) == ("crawled", pages)
    let_the_wait_pass()
    assert server.paths == ["/robots.txt", "/", "/a", "/secret", "/sitemap.xml"]
    assert not Crawl.objects.exists()


@pytest.mark.parametrize("status", [429, 503])
def test_a_short_retry_after_is_waited_for(crawl, website, status):
    answers = iter([Answer("", status, {"Retry-After": "1"}), page("Home")])
    server = website({"/": lambda x: next(answers)})
    assert crawl(server.url).status == "crawled"
    assert gaps(server)[1] >= 1


@pytest.mark.parametrize("wait", ["7200", formatdate(time.time() + 7200, usegmt=True)], ids="sd")
def test_a_long_retry_after_defers_the_whole_host(crawl, website, wait):
    busy = website({"/": Answer("", 429, {"Retry-After": wait})})
    neighbour = website(SITE, host=busy.host)
    for site in crawl(busy.url, neighbour.url):
        assert site.status == "deferred"
        assert site.crawl.due_at > timezone.now() + timedelta(hours=1)
    crawl(busy.url, again=True)
    assert (busy.paths, neighbour.paths) == (["/robots.txt", "/"], [])


def test_the_user_agent_names_the_contact(crawl, website, settings):
    settings.CRAWL_CONTACT = "mailto:crawl@board.example\r\nX-Other: 1"
    server = website(SITE)
    crawl(server.url)
    [agent] = {request.headers["User-Agent"] for request in server.requests}
    assert agent.startswith("Tourscout/")
    assert "+mailto:crawl@board.example X-Other: 1" in agent


def test_a_blocked_host_gets_no_request_even_through_a_redirect(crawl, website):
    blocked = website(SITE)
    Block.objects.create(pattern=blocked.host)
    sites = crawl(blocked.url, website({"/": redirect(blocked.url)}).url)
    assert [site.status for site in sites] == ["blocked", "blocked"]
    assert blocked.paths == []
