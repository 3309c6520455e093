"""Which pages are read, and what is kept of them."""

import gzip

import pytest

from tests.crawler.conftest import sitemap, stored_paths
from tests.web import Answer, page, redirect

PROSE = "We paddle out at dawn and come back along the cliffs for a late breakfast. " * 4


def test_the_sitemap_stands_in_for_missing_links(crawl, website):
    server = website({"/": page("Home"), "/a?x=1&y=2": page("A")})
    server.routes["/sitemap.xml"] = sitemap(server.url + "a?x=1&amp;y=2", "http://other.example/")
    assert stored_paths(crawl(server.url)) == ["/", "/a?x=1&y=2"]


def test_a_gzipped_sitemap_behind_an_index(crawl, website):
    server = website({"/": "<div id=app></div><script src=app.js></script>", "/a": page("A")})
    server.routes |= {
        "/robots.txt": f"Sitemap: {server.url}maps.xml",
        "/maps.xml": sitemap(server.url + "pages.xml.gz", index=True),
        "/pages.xml.gz": gzip.compress(sitemap(server.url + "a").encode()),
    }
    assert stored_paths(crawl(server.url)) == ["/a"]


def test_links_resolve_as_in_a_browser(crawl, website):
    server = website({"*": lambda x: page(x.path)})
    hrefs = [
        " one\n.html ",
        "..\\two",
        "http://[broken",
        f"//{server.host}:{server.port}/three#part",
        "javascript:void(0)",
        "mailto:a@b.example",
        "fünf six",
        f"HTTP://user:secret@{server.host}:{server.port}/seven",
    ]
    server.routes["/"] = page("Home", links=hrefs, head="<base href=/in/>") + "<A HREF=eight>8</A>"
    expected = {"/", "/in/one.html", "/two", "/three", "/in/f%C3%BCnf%20six", "/seven", "/in/eight"}
    assert set(stored_paths(crawl(server.url))) == expected


@pytest.mark.parametrize("host", ["xn--fjrd-6qa.example", "my_tours.example"])
def test_unusual_host_names(crawl, website, names, host):
    server = website({"/tours": page("Tours")})
    typed = host.encode().decode("idna")
    server.routes["/"] = page("Home", links=[f"http://{typed.upper()}:{server.port}/tours"])
    names[host] = server.host
    assert crawl(f"http://{host}:{server.port}/").page_count == 2


RUSSIAN = "Экскурсии по Байкалу и пешие походы с местным гидом каждый день"
FRENCH = "Randonnées guidées en été, à côté de la forêt"


@pytest.mark.parametrize(
    ("text", "body", "charset"),
    [
        (RUSSIAN, RUSSIAN.encode("cp1251"), "; charset=windows-1251"),
        (RUSSIAN, b"<meta charset=koi8-r>" + RUSSIAN.encode("koi8-r"), ""),
        (RUSSIAN, RUSSIAN.encode("utf-16"), "; charset=iso-8859-1"),
        (RUSSIAN, RUSSIAN.encode(), "; charset=nonsense"),
        (RUSSIAN, RUSSIAN.encode("cp1251"), ""),
        (FRENCH, FRENCH.encode("cp1252"), ""),
        ("“Tours”", "“Tours”".encode("cp1252"), "; charset=iso-8859-1"),
        ("Tours", b"<title>a\0b</title>To\0urs", ""),
    ],
)
def test_text_is_decoded_as_in_a_browser(crawl, website, text, body, charset):
    server = website({"/": Answer(body, headers={"Content-Type": f"text/html{charset}"})})
    assert crawl(server.url).pages.get().text == text


def test_files_are_not_downloaded(crawl, website):
    sent = []

    def video(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\n\r\n")
        for _ in range(500):
            handler.wfile.write(bytes(1 << 20))
            sent.append(1 << 20)

    links = ["/brochure.PDF", "/photo.jpg?size=2", "/film", "/disguised"]
    server = website({"/": page("Home", links=links), "/film": video, "/disguised": b"%PDF-1.7 x"})
    assert stored_paths(crawl(server.url)) == ["/"]
    assert not {"/brochure.PDF", "/photo.jpg?size=2"} & set(server.paths)
    assert sum(sent) < 30 << 20  # no more than socket buffers hold


def test_the_page_budget_goes_to_tours_first(crawl, website):
    wanted = ["/about", "/destinations", *(f"/tours/{n}" for n in range(12))]
    links = [
        *(f"/blog/post-{n}" for n in range(500)),
        *(f"/calendar?month={n}" for n in range(50)),
        *(f"/tours?sort={n}&level=2" for n in range(50)),
        *(f"/de{path}" for path in wanted),
        *(f"/about?utm_source={n}&PHPSESSID={n}" for n in range(50)),
        "/privacy",
        *wanted,
    ]
    server = website({"*": lambda x: "<html lang=en>" + page(x.path, links=links)})
    paths = stored_paths(crawl(server.url))
    assert len(paths) == 20
    assert set(wanted) <= set(paths)
    assert not [path for path in paths if path.startswith(("/de/", "/calendar", "/about?"))]


def test_one_language_is_read_before_its_translations(crawl, website):
    def answer(handler):
        if handler.path == "/":
            return page("Choose", links=["/fr/", "/de/", "/es/"])
        folder = handler.path[:4]
        return page(handler.path, links=[f"{folder}tour-{n}" for n in range(30)])

    assert {path[:4] for path in stored_paths(crawl(website({"*": answer}).url))} == {"/", "/fr/"}


def test_a_page_that_every_path_gives_is_stored_once(crawl, website):
    server = website({"*": page("Home", links=[f"/p{n}" for n in range(100)])})
    assert crawl(server.url).page_count == 1
    assert len(server.paths) < 12


def test_other_spellings_of_an_address_cost_no_request(crawl, website):
    names = ["/a", "/b", "/c", "/d"]
    routes = {
        "/": page("Home", PROSE, [*names, "/index.html", "/e.html", "/e", "/a/index.html", "/f"])
    }
    for name in names:
        routes |= {name: redirect(name + "/", 301), name + "/": page(name, PROSE)}
    server = website(routes | {"/e.html": page("E", PROSE), "/f": page("F")})
    assert stored_paths(crawl(server.url)) == ["/", "/a/", "/b/", "/c/", "/d/", "/e.html", "/f"]
    assert not {"/c", "/d", "/index.html", "/e", "/a/index.html"} & set(server.paths)


def test_menus_and_cookie_banners_are_left_out(crawl, website):
    html = (
        "<body class=cookies-not-set><nav>Home Contact</nav>"
        "<div id=CookieBanner>We use cookies</div>"
        f"<div class=has-consent><h1>Sea <b>kayak</b>ing</h1><p>{PROSE}</p></div>"
        "<script>var hidden</script><table><tr><td>Adult<td>40 €</table>"
    )
    text = crawl(website({"/": html}).url).pages.get().text
    assert text == f"Sea kayaking\n{PROSE.strip()}\nAdult 40 €"


def test_a_thin_page_keeps_all_its_text(crawl, website):
    html = "<nav><a href=#a>Rafting</a><a href=#b>Canyoning</a></nav><p>Welcome"
    assert crawl(website({"/": html}).url).pages.get().text == "Rafting Canyoning\nWelcome"


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("<title>Tours</title><div id=root></div><script src=a.js></script>", "script_only"),
        ("<p>Loading…<script src=a.js></script>", "script_only"),
        (page("Tours", "Please enable JavaScript to view this site."), "script_only"),
        (Answer(page("Just a moment...", "Checking your browser"), 403), "challenge"),
        (Answer(page("One more step", "Verify you are human"), 503), "challenge"),
        (page("Safari", "Please complete the security check"), "challenge"),
        (page("kayak-tours.com", "This domain is for sale! Tours, Safari, Cruises"), "parked"),
        (page("Welcome to nginx!", "If you see this page, it works."), "parked"),
        (Answer(status=302, headers={"Location": "https://sedo.com/search"}), "parked"),
        ("<img src=a.jpg>", "empty"),
        (Answer(b"%PDF", headers={"Content-Type": "application/pdf"}), "empty"),
        (Answer("Gone", 410), "failed"),
        (Answer("Oops", 500), "deferred"),
    ],
)
def test_a_notice_gets_a_status_of_its_own_and_no_pages(crawl, website, names, answer, status):
    site = crawl(website({"/": answer}).url)
    assert (site.status, site.pages.count()) == (status, 0)
    assert site.reason.endswith(".")


def test_a_real_page_may_mention_a_notice(crawl, website):
    text = PROSE * 3 + "Are you a human who loves boats? Our old yacht is for sale."
    assert crawl(website({"/": page("Tours", text)}).url).status == "crawled"
