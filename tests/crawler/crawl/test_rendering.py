"""Crawls of sites that need the browser."""

import pytest

from crawler.crawl.runner import run_crawls
from crawler.models import Site
from crawler.sites import add_sites
from tests.crawler.conftest import let_time_pass, stored_paths
from tests.crawler.scripted import NAMES, app, filled_list, needs_chromium, tours_json
from tests.web import Answer, page

pytestmark = needs_chromium


@pytest.fixture
def render(crawl, settings):
    settings.BROWSER = ""
    return crawl


def shows_every_tour(site, price=890):
    texts = [page.text for page in site.pages.all()]
    return all(
        sum(f"{x} kayak tour\n3 hours, from NOK {price}" in y for y in texts) == 2 for x in NAMES
    )


@pytest.mark.parametrize(
    "routes", [app(), app("/tours/"), filled_list()], ids=["hash", "history", "list"]
)
def test_drawn_pages_are_stored_and_kept_current(render, website, routes):
    server = website(dict(routes))
    site = render(server.url)
    assert (site.status, site.complete, site.rendered) == ("crawled", True, True)
    assert shows_every_tour(site)
    paths = stored_paths(site)

    server.routes["/tours.json"] = Answer("", 503)
    site = render(server.url, again=True)
    assert (shows_every_tour(site), site.complete, render.changed) == (True, False, [])

    server.routes["/tours.json"] = tours_json(990)
    site = render(server.url, again=True)
    assert (stored_paths(site), site.complete) == (paths, True)
    assert shows_every_tour(site, 990)


def test_a_plain_site_starts_no_browser(render, website):
    script = "<script>menu.onclick = () => menu.classList.toggle('open')</script>"
    assert not render(website({"/": page("Home", "Kayaks. " * 40) + script}).url).rendered


def test_without_a_browser_sites_wait_and_are_read_once_there_is_one(crawl, website, settings):
    shell, normal = crawl(website(app()).url, website(filled_list()).url)
    assert (shell.status, normal.status, normal.page_count) == ("script_only", "crawled", 3)
    for site in (shell, normal):
        assert (site.complete, site.rendered, site.unread_pages) == (False, False, 1)
        assert "no browser" in site.reason

    settings.BROWSER = ""
    run_crawls(list)
    for site in Site.objects.all():
        assert (shows_every_tour(site), site.complete, site.rendered) == (True, True, True)

    settings.BROWSER = "off"
    for site in crawl(shell.url, normal.url, again=True):
        assert (shows_every_tour(site), site.complete, crawl.changed) == (True, False, [])


def test_plain_pages_are_published_before_the_browser_starts(render, website):
    add_sites([website(filled_list()).url])
    seen = []
    run_crawls(lambda ids: seen.extend(Site.objects.values_list("page_count", "rendered")))
    assert (seen[0], seen[-1]) == ((3, False), (6, True))


def test_a_browser_that_does_not_start_is_named_and_tried_again(crawl, website, settings):
    settings.BROWSER = "false"
    site = crawl(website(filled_list()).url)
    assert (site.status, site.page_count, site.complete) == ("crawled", 3, False)
    assert "The browser could not be started" in site.reason
    settings.BROWSER = ""
    let_time_pass(minutes=16)
    run_crawls(list)
    assert shows_every_tour(site)
