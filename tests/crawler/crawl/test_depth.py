"""An operator is read on for as long as its pages yield tours."""

import pytest

from crawler.crawl.runner import run_crawls
from crawler.models import Reading, Site
from crawler.readings import read_on
from tests.crawler.conftest import let_time_pass, sitemap, stored_paths
from tests.web import Answer, page


def tours(count, folder="/tours/"):
    return {f"{folder}{n}-days": page(f"Tour {n}") for n in range(count)}


def listed(paths, others=None):
    """A site whose home page links to these pages and to `others`."""
    others = others or {}
    return {"/": page("Home", links=[*others, *paths])} | paths | others


def pages(*paths):
    return {path: page(path) for path in paths}


def test_every_tour_is_read_and_little_else(crawl_operator, website):
    wanted = tours(120)
    others = pages(
        *(f"/blog/post-{n}" for n in range(500)),
        *(f"/tours?level={n}&sort={m}" for n in range(10) for m in range(5)),
        *(f"/destinations/{n}" for n in range(60)),
    )
    server = website(listed(wanted, others | tours(120, "/de/tours/")))
    site = crawl_operator(server.url)
    assert set(wanted) <= set(stored_paths(site))
    assert (site.complete, site.unread_pages, site.reason) == (True, 0, "")
    assert len(server.paths) < 120 + 35
    assert not [path for path in server.paths if path.startswith("/de/")]
    assert crawl_operator.tagged[0] == 20
    assert sum(crawl_operator.tagged) < 3 * site.page_count


def test_tagging_stays_linear_where_few_pages_yield_tours(crawl_operator, website):
    mixed = {f"/p/{n}": page(f"Tour {n}" if n % 3 == 0 else f"Note {n}") for n in range(400)}
    site = crawl_operator(website(listed(mixed)).url)
    assert site.page_count == 401
    assert sum(crawl_operator.tagged) < 4 * site.page_count


@pytest.mark.parametrize("later", ["/tours/page/{}/", "/tours?page={}", "/tours-{}.html"])
def test_pagination_is_followed_to_its_end(crawl_operator, website, later):
    wanted = tours(90, "/trip/")
    routes = {"/": page("Home", links=[later.format(0)])} | wanted
    for n in range(15):
        links = [*list(wanted)[6 * n : 6 * n + 6], later.format(n + 1)]
        routes[later.format(n)] = page(f"List {n}", links=links)
    assert set(wanted) <= set(stored_paths(crawl_operator(website(routes).url)))


def test_a_sitemap_of_tours_is_told_from_one_of_posts(crawl_operator, website):
    wanted, posts = tours(40, "/"), pages(*(f"/story-{n}" for n in range(300)))
    menu = pages(*(f"/about/{n}" for n in range(25)))
    server = website(listed({}, menu) | wanted | posts)
    maps = {"wp-sitemap-posts-post-1.xml": posts, "wp-sitemap-posts-tour-1.xml": wanted}
    server.routes["/sitemap.xml"] = sitemap(*(server.url + x for x in maps), index=True)
    for name, paths in maps.items():
        server.routes["/" + name] = sitemap(*(server.url + x[1:] for x in paths))
    assert set(wanted) <= set(stored_paths(crawl_operator(server.url)))
    assert len(set(posts) & set(server.paths)) <= 3


def test_the_page_that_a_card_names_is_read_whatever_its_address(crawl, website):
    server = website(listed(pages("/news/night-paddle", "/news/2"), tours(20)))
    site = crawl(server.url)
    read_on({site.pk: [server.url + "news/2"]})
    run_crawls(list)
    assert "/news/2" in stored_paths(site)


def test_a_site_that_is_no_operator_stays_at_its_first_pages(crawl, website):
    server = website(listed(tours(60)))
    site = crawl(server.url)
    assert (site.complete, site.unread_pages) == (False, 41)
    read_on({site.pk: None})
    server.routes = listed(tours(60, "/trips/"), {}) | tours(60)
    site = crawl(server.url, again=True)
    assert (site.pages.count(), site.complete, site.unread_pages) == (20, True, 0)


def test_the_page_limit_is_kept_and_named(crawl_operator, website, settings):
    settings.CRAWL_PAGES = 30
    server = website(listed(tours(74)))
    site = crawl_operator(server.url)
    assert (site.pages.count(), site.complete, site.unread_pages) == (30, False, 45)
    assert "TOURSCOUT_CRAWL_PAGES" in site.reason
    settings.CRAWL_PAGES = 500
    assert crawl_operator(server.url).complete
    assert server.paths.count("/tours/1-days") == 1


def test_new_menu_links_push_no_tour_out(crawl_operator, website):
    wanted = tours(19, "/go/")
    server = website(listed(wanted))
    crawl_operator(server.url)
    server.routes = listed(wanted, pages(*(f"/destination-{n}" for n in range(9))))
    for _ in range(4):
        assert set(wanted) <= set(stored_paths(crawl_operator(server.url, again=True)))


def test_a_recrawl_is_tagged_once_and_does_not_grow(crawl_operator, website):
    server = website(listed(tours(100), pages(*(f"/places/{n}" for n in range(50)))))
    before = crawl_operator(server.url)
    after = crawl_operator(server.url, again=True)
    assert crawl_operator.tagged == [before.page_count]
    assert (after.source_hash, after.content_hash) == (before.source_hash, before.content_hash)


@pytest.fixture
def dated(crawl_operator, website):
    server = website(listed(tours(50)))
    urls = [server.url + path[1:] for path in tours(50)]
    server.routes["/sitemap.xml"] = sitemap(*urls, lastmod="2020-01-01")
    crawl_operator(server.url)
    server.requests.clear()
    return server


def test_lastmod_spares_requests_and_shows_changes(crawl_operator, dated):
    old = "40-days</loc><lastmod>2020-01"
    dated.routes["/sitemap.xml"] = dated.routes["/sitemap.xml"].replace(old, old[:-1] + "6")
    dated.routes["/tours/40-days"] = page("Tour 40, dearer")
    site = crawl_operator(dated.url, again=True)
    assert (site.page_count, len(dated.paths)) == (51, 23)
    assert site.pages.filter(title="Tour 40, dearer").exists()


def test_a_lastmod_that_is_caught_out_or_old_is_not_believed(crawl_operator, dated):
    dated.routes["/tours/1-days"] = page("Tour 1, dearer")
    crawl_operator(dated.url, again=True)
    assert "/tours/40-days" in dated.paths
    dated.requests.clear()
    let_time_pass(days=90)
    crawl_operator(dated.url)
    assert "/tours/40-days" in dated.paths


def test_a_reading_that_is_put_off_goes_on_where_it_was(crawl_operator, website):
    routes = listed(tours(60))
    server = website(routes | {"/tours/40-days": Answer("", 429, {"Retry-After": "7200"})})
    site = crawl_operator(server.url)
    assert (site.page_count, site.complete, site.unread_pages) == (41, False, 20)
    server.routes, server.requests = routes, []
    let_time_pass(hours=3)
    assert crawl_operator(server.url).complete
    assert len(server.paths) == 20


def test_further_pages_wait_for_the_first_pages_of_a_neighbour(crawl, website):
    large = website(listed(tours(30)))
    read_on({crawl(large.url).pk: [large.url + path[1:] for path in tours(30)]})
    new = website(listed(tours(3)), host=large.host)
    large.requests.clear()
    crawl(new.url)
    assert new.requests[-1].ended < large.requests[0].started


def test_an_operator_from_before_reading_on_is_crawled_again(crawl, crawl_operator, website):
    server = website(listed(tours(30)))
    site = crawl(server.url)
    Reading.objects.all().delete()
    read_on({site.pk: []})
    assert not Site.objects.get().complete
    let_time_pass(seconds=1)
    assert crawl_operator(server.url).page_count == 31
