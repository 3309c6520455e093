import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.html.parse import parse_page
from crawler.urls.blocklist import Blocklist, block_pattern
from crawler.urls.normalize import host_of, resolve, resolve_route, route_as_path, site_key
from crawler.urls.outbound import outbound_site, site_root
from crawler.urls.scope import Scope
from crawler.urls.typed import address_or_none, read_address

PIECES = [
    *"/\\?#&=@:.[]% \t;",
    "http://",
    "https:",
    "..",
    "www.",
    "a",
    "é",
    "例",
    "utm_x",
    "80",
    "\0",
]
addresses = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("fjord.example", "http://fjord.example/"),
        (" <HTTPS://WWW.Fjord.NO/Tours#top> ", "https://www.fjord.no/Tours"),
        ("fjörd.no:8080/a?utm_source=x&id=2", "http://xn--fjrd-6qa.no:8080/a?id=2"),
        ("http:/fjord.no", "http://fjord.no/"),
        ("https://anna:secret@fjord.no:443", "https://fjord.no/"),
        ("127.0.0.1:8000", "http://127.0.0.1:8000/"),
    ],
)
def test_typed_addresses_are_normalised(typed, url):
    assert read_address(typed) == url


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "n/a",
        "4.5",
        "St.Petersburg",
        "a@b.no",
        "ftp://a.no",
        "javascript:a.no",
        "http://",
        "a b.no",
    ],
)
def test_other_text_is_no_address(typed):
    assert address_or_none(typed) is None


@given(addresses)
def test_a_resolved_link_is_final_and_usable(href):
    if url := resolve("http://fjord.example/a/b", href):
        assert resolve("http://other.example/", url) == url
        assert site_key(url).startswith(host_of(url))
        assert Scope.around(url).target(url) is not None


@given(addresses)
def test_reading_an_address_twice_changes_nothing(text):
    if url := address_or_none(text):
        assert read_address(url) == url


TAGS = ["svg", "nav", "p", "a href=x", "table", "td", "div class=cookie", "template", "select", "b"]


@given(
    st.lists(st.sampled_from([f"<{s}{x}>" for x in TAGS for s in ("", "/")] + ["word ", "&#0;"]))
)
def test_any_markup_gives_tidy_text(pieces):
    text = parse_page("".join(pieces).encode(), "http://fjord.example/").text
    assert "\0" not in text
    assert all(line == " ".join(line.split()) != "" for line in text.splitlines())


def test_the_blocklist_covers_subdomains_and_folders():
    patterns = map(block_pattern, ["https://www.spam.example/", "http://shared.example/anna/"])
    blocklist = Blocklist(patterns)
    for url in (
        "http://a.spam.example:81/x",
        "http://spam.example./",
        "http://shared.example/anna",
    ):
        assert url in blocklist
    for url in (
        "http://nospam.example/",
        "http://shared.example/annabel",
        "http://shared.example/",
    ):
        assert url not in blocklist


@pytest.mark.parametrize(
    ("link", "root"),
    [
        ("https://fjord.no/tours/kayak?x=1", "https://fjord.no/"),
        ("https://list.example/out?url=https%3A%2F%2Ffjord.no%2Fa", "https://fjord.no/"),
        ("https://sites.google.com/view/fjord/tours", "https://sites.google.com/view/fjord/"),
        ("https://anna.github.io/fjord", "https://anna.github.io/fjord/"),
        ("https://www.facebook.com/sharer?u=https://fjord.no", None),
        ("https://www.tripadvisor.co.uk/x", None),
    ],
)
def test_where_an_outbound_link_leads(link, root):
    target = outbound_site(link)
    assert (target and site_root(target)) == root


@pytest.mark.parametrize(
    ("given", "path"),
    [
        ("/#/tours/3", "/tours/3"),
        ("/app/#!/tours", "/app/tours"),
        ("/#:~:text=Kayak", "/Kayak"),
        ("/#/tours:~:text=Kayak", "/tours/Kayak"),
        ("/tours#kayak", "/tours"),
    ],
)
def test_a_route_or_a_view_is_a_page_of_its_own(given, path):
    url = resolve_route("http://fjord.example/", given)
    assert route_as_path(url) == "http://fjord.example" + path
