"""Redirects, signposts and the bounds of a site."""

import ssl

import pytest
import trustme

from crawler.crawl.duplicates import flag_duplicates
from crawler.http import client
from crawler.models import Site
from tests.crawler.conftest import stored_paths
from tests.web import page, redirect

TOURS = {"/": page("Home", links=["/tours"]), "/tours": page("Tours")}


def test_a_site_that_moved_to_a_new_domain_is_crawled_there(crawl, website):
    new = website(TOURS)
    old = website({"/": redirect(new.url, 301)})
    site = crawl(old.url)
    assert (site.url, site.home, site.status) == (old.url, new.url, "crawled")
    assert [page.url for page in site.pages.all()] == [new.url, new.url + "tours"]
    assert new.paths[0] == "/robots.txt"


def test_www_is_the_same_site(crawl, website, names):
    def home(handler):
        bare = handler.headers["Host"].startswith("fjord")
        target = f"http://www.fjord.example:{server.port}/"
        link = f"http://fjord.example:{server.port}/tours"
        return redirect(target) if bare else page("Home", links=[link])

    server = website(TOURS | {"/": home})
    names.update(dict.fromkeys(["fjord.example", "www.fjord.example"], server.host))
    site = crawl(f"http://fjord.example:{server.port}/")
    assert site.home.startswith("http://www.")
    assert stored_paths(site) == ["/", "/tours"]


@pytest.fixture
def tls(monkeypatch, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    client.tls_context.cache_clear()

    def context_for(host, issuer=authority):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        issuer.issue_cert(host).configure_cert(context)
        return context

    yield context_for
    client.tls_context.cache_clear()


def test_a_move_to_https_is_followed(crawl, website, tls):
    secure = website(TOURS, host="127.8.0.1", tls=tls("127.8.0.1"))
    plain = website({"*": lambda x: redirect(secure.url + x.path[1:])}, host=secure.host)
    site = crawl(plain.url)
    assert (site.home, site.page_count) == (secure.url, 2)
    assert secure.paths.count("/robots.txt") == 1


def test_certificates_are_checked(crawl, website, tls):
    untrusted = website(TOURS, host="127.8.0.2", tls=tls("127.8.0.2", trustme.CA()))
    misnamed = website(TOURS, host="127.8.0.3", tls=tls("other.example"))
    for site in crawl(untrusted.url, misnamed.url):
        assert site.status == "failed"
        assert site.reason.startswith("The site's certificate is not valid")
    assert untrusted.paths == misnamed.paths == []


def test_https_on_a_plain_port_gets_a_reason(crawl, website):
    site = crawl(website(TOURS).url.replace("http", "https"))
    assert "TLS" in site.reason


def test_a_language_folder_does_not_narrow_the_site(crawl, website):
    routes = {
        "/": redirect("/en/"),
        "/en/": page("Home", links=["/tours"]),
        "/tours": page("Tours"),
    }
    assert stored_paths(crawl(website(routes).url)) == ["/en/", "/tours"]


def test_entries_that_end_at_one_site_are_flagged(crawl, website):
    new = website(TOURS)
    first, second = crawl(website({"/": redirect(new.url)}).url, new.url)
    assert flag_duplicates([first.pk], Site.objects.none()) == {second.pk}
    second.refresh_from_db()
    assert second.duplicate_of == first


def test_a_copy_is_flagged_and_keeps_its_pages_until_it_differs(crawl, website):
    original, copy = website(TOURS), website(dict(TOURS))
    first, second = crawl(original.url, copy.url)
    assert flag_duplicates([second.pk], Site.objects.none()) == {second.pk}
    assert second.pages.count() == 2
    original.routes = TOURS | {"/tours": page("Something else")}
    crawl(original.url, again=True)
    assert flag_duplicates([first.pk], Site.objects.none()) == {second.pk}
    second.refresh_from_db()
    assert second.duplicate_of is None


def test_every_hop_of_an_inner_link_is_checked(crawl, website):
    other = website(TOURS)
    server = website(
        {
            "/robots.txt": "User-agent: *\nDisallow: /private",
            "/": page("Home", links=["/out", "/in", "/old"]),
            "/out": redirect(other.url),
            "/in": redirect("/private/page"),
            "/old": redirect("/new"),
            "/new": page("New"),
        }
    )
    assert stored_paths(crawl(server.url)) == ["/", "/new"]
    assert other.paths == []
    assert "/private/page" not in server.paths


@pytest.mark.parametrize("entry", ["anna/", "anna", "anna/index.html"])
def test_a_site_under_a_path_stays_there(crawl, website, entry):
    home = page("Anna", links=["/anna/tours", "/annabel/", "/ben/", "/"])
    server = website({f"/{entry}": home, "*": lambda x: page(x.path)})
    assert stored_paths(crawl(server.url + entry)) == [f"/{entry}", "/anna/tours"]


def test_a_move_into_a_shared_host_stays_in_its_folder(crawl, website):
    shared = website(
        {"/view/anna/home": page("Anna", links=["tours", "/view/ben"]), "*": page("x")}
    )
    site = crawl(website({"/": redirect(shared.url + "view/anna/home")}).url)
    assert stored_paths(site) == ["/view/anna/home", "/view/anna/tours"]


@pytest.mark.parametrize(
    "signpost",
    [
        "<meta http-equiv='Refresh' content='0; URL=/main.html'>",
        "<meta http-equiv=refresh content=\"5;url='main.html'\">Redirecting...",
        "<frameset><frame src=menu.html><frame src=main.html></frameset>",
        "<iframe src=main.html></iframe>",
        "<a href=main.html><img src=splash.jpg></a>",
        "<img usemap=#m><map name=m><area href=main.html></map>",
        "<script>window.location.href = 'main.html';</script>",
    ],
)
def test_a_signpost_leads_to_the_content(crawl, website, signpost):
    site = crawl(website({"/": signpost, "/main.html": page("Kayak tours")}).url)
    assert [page.title for page in site.pages.all()] == ["Kayak tours"]


@pytest.mark.parametrize(
    "signpost",
    [
        "<meta http-equiv=refresh content='0;url={}'>",
        "<frameset><frame src='{}'></frameset>",
        "We have moved. <a href='{}'>Click here</a>",
    ],
)
def test_a_signpost_to_another_host_is_a_move(crawl, website, signpost):
    real = website(TOURS)
    assert crawl(website({"/": signpost.format(real.url)}).url).home == real.url


def test_an_embedded_video_is_not_a_move(crawl, website):
    videos = website(TOURS)
    server = website({"/": page("Home") + f"<iframe src='{videos.url}'></iframe>"})
    assert crawl(server.url).home == server.url
    assert videos.paths == []


def test_a_redirect_loop_ends(crawl, website):
    server = website({"/": redirect("/a"), "/a": redirect("/")})
    site = crawl(server.url)
    assert (site.status, site.reason) == ("failed", "It redirects more than 10 times.")


def test_a_redirect_that_sets_a_cookie_is_no_loop(crawl, website):
    def home(handler):
        answer = redirect("/")
        answer.headers["Set-Cookie"] = "seen=1"
        return page("Home") if handler.headers.get("Cookie") == "seen=1" else answer

    assert crawl(website({"/": home}).url).status == "crawled"
