from datetime import timedelta

import pytest
from django.utils import timezone

from crawler.crawl.runner import run_crawls
from crawler.models import Crawl, Site
from crawler.sites import add_sites, queue_recrawls
from tests.crawler.conftest import stored_paths
from tests.web import Answer, page, redirect


@pytest.fixture
def server(website):
    return website({"/": page("Home", links=["/a", "/b"]), "/a": page("A"), "/b": page("B")})


def test_a_finished_site_is_not_crawled_again_unasked(crawl, server):
    crawl(server.url)
    server.requests.clear()
    crawl(server.url)
    queue_recrawls()
    assert (server.paths, Crawl.objects.count()) == ([], 0)


def test_a_site_is_queued_when_its_time_has_come(crawl, server):
    site = crawl(server.url)
    assert site.next_crawl_at > timezone.now() + timedelta(days=29)
    Site.objects.update(next_crawl_at=timezone.now())
    queue_recrawls()
    assert Crawl.objects.get().is_routine


@pytest.mark.parametrize(
    ("validator", "condition"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]
)
def test_unchanged_pages_are_neither_sent_nor_retagged(crawl, website, validator, condition):
    sent = []

    def answer(handler):
        if handler.headers.get(condition) == "v1":
            return Answer(status=304, headers={"Content-Length": None})
        sent.append(handler.path)
        return Answer(page(handler.path, links=["/a"]), headers={validator: "v1"})

    server = website({"/": answer, "/a": answer})
    site = crawl(server.url)
    assert crawl.changed == [site.pk]
    assert stored_paths(crawl(server.url, again=True)) == sent == ["/", "/a"]
    assert crawl.changed == []


def test_a_recrawl_replaces_the_pages(crawl, server):
    crawl(server.url)
    server.routes = {"/": page("Home", links=["/a", "/b", "/c"]), "/a": page("A2"), "/c": page("C")}
    site = crawl(server.url, again=True)
    assert [page.title for page in site.pages.all()] == ["Home", "A2", "C"]
    assert crawl.changed == [site.pk]


def test_a_change_that_only_the_markup_shows_is_a_change(crawl, server):
    for price in (900, 1500):
        data = f'<script type="application/ld+json">{{"price": {price}}}</script>'
        server.routes["/a"] = page("A", head=data)
        site = crawl(server.url, again=True)
        assert crawl.changed == [site.pk]


def test_noindex_on_an_unchanged_page_is_obeyed(crawl, server):
    server.routes["/a"] = Answer(page("A"), headers={"ETag": "1"})
    crawl(server.url)
    server.routes["/a"] = Answer(status=304, headers={"X-Robots-Tag": "noindex"})
    assert stored_paths(crawl(server.url, again=True)) == ["/", "/b"]


def test_a_page_that_has_moved_is_stored_once(crawl, server):
    crawl(server.url)
    server.routes |= {"/a": redirect("/c", 301), "/c": page("A, revised")}
    assert stored_paths(crawl(server.url, again=True)) == ["/", "/c", "/b"]


def test_a_site_that_has_moved_takes_its_pages_along(crawl, server, website):
    crawl(server.url)
    new = website(server.routes)
    server.routes = {"/": redirect(new.url, 301)}
    site = crawl(server.url, again=True)
    assert [page.url for page in site.pages.all()] == [new.url, new.url + "a", new.url + "b"]


def test_a_failure_while_storing_leaves_the_old_pages(crawl, server):
    site = crawl(server.url)
    server.routes = {"/": page("New", links=["/a"])}
    add_sites([server.url], again=True)

    def fail(site_ids):
        raise RuntimeError("disk full")

    with pytest.raises(RuntimeError):
        run_crawls(fail)
    assert stored_paths(site) == ["/", "/a", "/b"]
    run_crawls(list)
    assert stored_paths(site) == ["/"]


def test_a_site_that_now_forbids_crawling_loses_its_pages_at_once(crawl, server):
    crawl(server.url)
    server.routes["/robots.txt"] = "User-agent: *\nDisallow: /"
    site = crawl(server.url, again=True)
    assert (site.status, site.pages.count()) == ("forbidden", 0)


def test_spellings_of_one_address_are_one_site(live_db):
    urls = [
        "http://fjord.example/",
        "https://www.fjord.example/",
        "http://fjord.example/index.html",
    ]
    assert add_sites(urls).new == 1
    assert add_sites(urls[1:]).new == 0
    assert Site.objects.get().url == urls[0]
