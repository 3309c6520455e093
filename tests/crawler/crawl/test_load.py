"""Our own load never cuts a site short."""

import gc
import time

from crawler.crawl import source
from crawler.crawl.pages import Content
from tests.web import page

SITE = {"/": page("Home", links=[f"/tours/{n}" for n in range(5)]), "*": lambda x: page(x.path)}


def test_time_spent_on_other_sites_does_not_count(crawl, website, limits, monkeypatch):
    parse = source.parse_page

    def parse_slowly(html, *arguments, **options):
        time.sleep(1.2 if b"Heavy" in html else 0)
        return parse(html, *arguments, **options)

    def answer_soon(handler):
        time.sleep(0.02)
        return page(handler.path)

    monkeypatch.setattr(source, "parse_page", parse_slowly)
    limits(request_seconds=1, site_seconds=2)
    heavy = website(SITE | {"/": page("Heavy", links=["/a"]), "/a": page("Heavy too")})
    _, neighbour = crawl(heavy.url, website(SITE | {"*": answer_soon}).url)
    assert (neighbour.page_count, neighbour.complete) == (6, True)


def test_pages_are_stored_bit_by_bit_when_memory_is_short(crawl, website, monkeypatch):
    monkeypatch.setattr("crawler.crawl.visit._MOST_UNSTORED_BYTES", 0)
    server = website(SITE)
    site = crawl(server.url)
    assert (site.pages.count(), site.complete, site.requests) == (6, True, 8)
    assert len(set(server.paths)) == len(server.paths)


def test_stored_pages_do_not_wait_in_memory_for_the_cycle_collector(crawl, website):
    server = website({"/": page("Home", links=["/a"]), "/a": page("Reef trip")})
    gc.collect()
    gc.disable()
    try:
        assert crawl(server.url).page_count == 2
        assert not [x for x in gc.get_objects() if type(x) is Content]
    finally:
        gc.enable()
