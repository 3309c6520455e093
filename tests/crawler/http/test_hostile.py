"""Servers that are broken or endless, and addresses that the crawler must not reach."""

import gzip
import socket
import time
import tracemalloc
import zlib

import brotli
import pytest

from crawler.html.bounds import markup_excess
from crawler.html.sitemaps import parse_sitemap
from crawler.http.pictures import fetch_pictures
from crawler.outcomes import unpack
from tests.crawler.conftest import stored_paths
from tests.web import Answer, page, redirect
from travelsite.core.networks import Networks

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"


def drip(start):
    def route(handler):
        handler.wfile.write(start)
        for _ in range(500):
            handler.wfile.write(b"x")
            time.sleep(0.02)

    return route


def endless(handler):
    handler.wfile.write(HEAD + b"\r\n")
    for _ in range(2000):
        handler.wfile.write(b"tours " * 20_000)


def bomb(handler):
    packer = zlib.compressobj(9, wbits=31)
    handler.wfile.write(HEAD + b"Content-Encoding: gzip\r\n\r\n")
    start = packer.compress(b" " * (4 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)
    block = packer.compress(b" " * (4 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)
    handler.wfile.write(start + block * 1000)  # four gigabytes


def endless_nothing(handler):
    handler.wfile.write(HEAD + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(b"")[:10])
    for _ in range(2000):
        handler.wfile.write(b"\0\0\0\xff\xff" * 20_000)  # empty blocks


@pytest.mark.parametrize("start", [HEAD + b"\r\n", HEAD + b"X-Slow: "], ids=["body", "header"])
def test_a_dripping_reply_meets_its_deadline_and_delays_nobody(crawl, website, limits, start):
    limits(request_seconds=1)
    slow, fine = crawl(website({"/": drip(start)}).url, website({"/": page("Home")}).url)
    assert (slow.status, fine.status) == ("deferred", "crawled")
    assert slow.reason.startswith("No complete answer came in")
    assert fine.checked_at < slow.checked_at


def test_a_slow_site_keeps_what_it_gave_before_its_deadline(crawl, website, limits):
    limits(request_seconds=0.5, site_seconds=1)
    server = website({"/": page("Home", links=[f"/{n}" for n in range(30)]), "*": drip(HEAD)})
    server.routes["/robots.txt"] = ""
    assert stored_paths(crawl(server.url)) == ["/"]
    assert len(server.paths) <= 5


@pytest.mark.parametrize("route", [endless, bomb])
def test_a_huge_reply_is_refused_in_bounded_memory(crawl, website, route):
    server = website({"/": route})
    tracemalloc.start()
    site = crawl(server.url)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (site.status, site.reason) == ("failed", "The page is larger than the limit of 8 MB.")
    assert peak < 60 << 20


def test_a_sitemap_bomb_is_cut_off():
    body = gzip.compress(b"<urlset><loc>http://a.example/x</loc>" + b" " * (20 << 20) + b"<loc>/y<")
    assert list(parse_sitemap(body, "http://a.example/", 1 << 20).entries) == ["http://a.example/x"]


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        ("<div>" * 50_000, "nested"),
        ("<div>" * 5000 + "</div>" * 5000, "nested"),
        ("<br>" * 300_000, "tags"),
        ("".join(f"<p><b id={n}></p>" for n in range(900)), "unclosed"),
        ("<a " + " ".join(f"a{n}" for n in range(100_000)) + ">", "attributes"),
    ],
    ids=["open", "closed", "many", "reopened", "attributes"],
)
def test_markup_that_would_stall_the_parser_is_refused(crawl, website, html, cause):
    site = crawl(website({"/": html}).url)
    assert site.status == "failed"
    assert cause in site.reason


def test_untidy_real_markup_is_not_refused():
    old_style = "<tr><td><font size=2><p>Tour<br><img src=a.gif><li>x" * 3000
    picture = "<path d='" + "M1 2 " * 50_000 + "'/>"
    script = "<script>" + "if (a<b) c<d;" * 5000 + "</script>"
    assert markup_excess((old_style + picture + script).encode()) == ""


@pytest.mark.parametrize(
    "reply",
    [
        b"this is not HTTP\r\n\r\n",
        HEAD + b"Content-Length: 500\r\n\r\nshort",
        HEAD + b"Content-Encoding: gzip\r\nContent-Length: 15\r\n\r\nonly plain text",
        b"HTTP/1.1 302 Found\r\nLocation: ftp://\xff\xfe/\r\nContent-Length: 0\r\n\r\n",
        HEAD + b"Content-Encoding: br\r\nContent-Length: 9\r\n\r\nnot asked",
        b"HTTP/1.1 302 Found\r\nContent-Length: 0\r\n\r\n",
        b"HTTP/1.1 999 Odd\r\nContent-Length: 0\r\n\r\n",
    ],
)
def test_a_broken_reply_gets_a_plain_reason(crawl, website, reply):
    site = crawl(website({"/": lambda x: x.wfile.write(reply) and None}).url)
    assert site.status in ("failed", "deferred")
    assert site.reason.startswith(("The server", "It redirects"))


@pytest.mark.parametrize(
    ("encoding", "packer"),
    [
        ("gzip", gzip.compress),
        ("X-Gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("deflate", lambda html: zlib.compress(html, wbits=-15)),
        ("br", brotli.compress),
        ("gzip", lambda html: gzip.compress(gzip.compress(html))),
        ("gzip", lambda html: gzip.compress(html)[:-8]),
        ("none", bytes),
    ],
    ids=[
        "gzip",
        "x-gzip",
        "deflate",
        "raw deflate",
        "brotli",
        "gzip twice",
        "no trailer",
        "plain",
    ],
)
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
def test_a_packed_page_is_stored_whole(crawl, website, encoding, packer, charset):
    html = "<title>Café</title>" + "<p>Kayak tours by the café.</p>" * 20_000
    headers = {"Content-Encoding": encoding, "Content-Type": f"text/html; charset={charset}"}
    site = crawl(website({"/": Answer(packer(html.encode(charset)), headers=headers)}).url)
    assert unpack(site.pages.get().html).decode() == html


def test_a_page_with_a_comment_after_its_packed_end_is_asked_for_unpacked(crawl, website):
    def cached(handler):
        html = page("Home").encode()
        if handler.headers["Accept-Encoding"] == "identity":
            return Answer(html)
        return Answer(
            gzip.compress(html) + b"<!-- cached -->", headers={"Content-Encoding": "gzip"}
        )

    assert crawl(website({"/": cached}).url).title == "Home"


def test_a_packed_stream_of_nothing_takes_no_memory(crawl, website):
    server = website({"/": endless_nothing})
    tracemalloc.start()
    site = crawl(server.url)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (site.status, site.page_count) == ("empty", 0)
    assert peak < 60 << 20


def test_a_redirect_is_followed_though_its_body_is_broken(crawl, website):
    moved = Answer(b"Moved for good", 301, {"Location": "/home", "Content-Encoding": "gzip"})
    assert stored_paths(crawl(website({"/": moved, "/home": page("Home")}).url)) == ["/home"]


def test_odd_headers_do_no_harm(crawl, website):
    headers = {"ETag": "caf\xe9", "Content-Security-Policy": "a" * 30_000, "Content-Type": None}
    assert crawl(website({"/": Answer(page("Home"), headers=headers)}).url).status == "crawled"


def test_an_unknown_name_and_a_closed_port_get_plain_reasons(crawl, names):
    with socket.socket() as unused:
        unused.bind(("127.8.1.1", 0))
        closed, unknown = crawl(
            f"http://127.8.1.1:{unused.getsockname()[1]}/", "http://no.example/"
        )
    assert closed.reason == "The server does not accept connections."
    assert unknown.reason == "The domain name was not found (DNS)."


def test_loopback_is_refused_by_default_by_number_and_by_name(crawl, website, names, settings):
    settings.CRAWL_NETWORKS = Networks.parse("public")
    server, other = website({"/": page("Home")}), website({})
    names.update({"one.example": server.host, "two.example": [server.host, other.host]})
    for site in crawl(server.url, *(f"http://{name}:{server.port}/" for name in names)):
        assert site.status == "refused"
        assert "TOURSCOUT_CRAWL_NETWORKS" in site.reason
    assert server.paths == []


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
def test_a_redirect_cannot_leave_the_allowed_networks(crawl, website, settings, path):
    inside = website({"/": page("Inside")})
    outside = website({path: redirect(inside.url)})
    settings.CRAWL_NETWORKS = Networks.parse(outside.host)
    assert crawl(outside.url).status == "refused"
    assert inside.paths == []


def test_a_name_that_later_resolves_elsewhere_is_refused(crawl, website, names, settings):
    outside = website({"/": page("Home")})
    inside = website({"/": page("Inside")}, port=outside.port)
    settings.CRAWL_NETWORKS = Networks.parse(outside.host)
    url = f"http://turncoat.example:{outside.port}/"
    names["turncoat.example"] = outside.host
    assert crawl(url).status == "crawled"
    names["turncoat.example"] = inside.host
    assert "TOURSCOUT_CRAWL_NETWORKS" in crawl(url, again=True).reason
    assert inside.paths == []


def test_pictures_pass_the_same_guard_and_robots_txt(live_db, website, settings):
    picture = Answer(b"\x89PNG...", headers={"Content-Type": "image/png"})
    inside = website({"*": picture})
    server = website(
        {
            "/robots.txt": "User-agent: *\nDisallow: /private",
            "/page": page("Not a picture"),
            "/away": redirect(inside.url),
            "/later": Answer("", 500),
            "*": picture,
        }
    )
    settings.CRAWL_NETWORKS = Networks.parse(server.host)
    names = ["a.png", "private.png", "page", "away", "later"]
    found = fetch_pictures([server.url + name for name in names])
    assert found == {server.url + "a.png": picture.body} | {
        server.url + x: None for x in names[1:4]
    }
    assert inside.paths == []
