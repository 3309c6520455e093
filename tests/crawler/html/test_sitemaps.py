import gzip
from datetime import UTC, datetime

import pytest

from crawler.html.sitemaps import parse_sitemap

URL = "http://fjord.example/kayak?a=1&b=2"
LOC = URL.replace("&", "&amp;")
NOON = datetime(2030, 1, 31, 12, tzinfo=UTC)
PLAIN = f"<urlset><url><loc>{LOC}</loc><lastmod>2030-01-31T13:00+01:00</lastmod></url></urlset>"
FORMS = {
    "plain": PLAIN.encode(),
    "gzip": gzip.compress(PLAIN.encode()),
    "bom": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.encode("utf-16"),
    "prefix": PLAIN.replace("<", "<ns0:").replace("<ns0:/", "</ns0:").encode(),
    "date first, and pictures": f"""<urlset><url><lastmod>2030-01-31T12:00:00Z</lastmod>
        <image:image><image:loc>/a.jpg</image:loc></image:image><xhtml:link href="/de"/>
        <loc> <![CDATA[{URL}]]></loc>""".encode(),
    "rss": f"""<rss><channel><item><link>{LOC}</link>
        <pubDate>Thu, 31 Jan 2030 12:00:00 GMT</pubDate></item>""".encode(),
    "atom": f"""<feed><link rel="self" href="/feed"/><entry><link rel="edit" href="/edit"/>
        <link href="{LOC}"/><updated>2030-01-31T12:00:00Z</updated></entry>""".encode(),
}


def parse(body):
    return parse_sitemap(body, "http://fjord.example/sitemap.xml", 1 << 20)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_address_and_its_date(form):
    sitemap = parse(FORMS[form])
    assert (sitemap.entries, sitemap.is_index) == ({URL: NOON}, False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_of_lines(encoding):
    assert parse(f"{URL}\r\n".encode(encoding)).entries == {URL: None}


def test_an_index_with_a_day_and_a_date_that_is_none():
    entry = "<s:sitemap><s:loc>/{}.xml</s:loc><s:lastmod>{}</s:lastmod></s:sitemap>"
    entries = entry.format("a", "2030-01-31") + entry.format("b", "0000-00-00")
    sitemap = parse(f"<s:sitemapindex>{entries}".encode())
    assert sitemap.is_index
    assert list(sitemap.entries.values()) == [NOON.replace(hour=23, minute=59, second=59), None]


def test_a_page_in_place_of_a_sitemap_has_no_entries():
    assert parse(f"<!doctype html><link href=/a.css><p>\n{URL}\n".encode()).entries == {}


def test_a_sitemap_that_names_only_another_host_means_its_own():
    stale = PLAIN.replace("http://fjord.example", "https://localhost:4000")
    assert list(parse(stale.encode()).entries) == [URL]
    assert len(parse((stale + PLAIN).encode()).entries) == 2
