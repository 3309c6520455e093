import pytest

from crawler.html.decoding import decode_page
from crawler.html.directives import directives_in
from crawler.html.parse import parse_page
from crawler.html.placeholders import check_notice, is_challenge
from crawler.html.text import text_of
from crawler.html.tree import parse_html
from crawler.outcomes import CrawlError
from crawler.urls.normalize import resolve
from tests.web import page

HOME = "http://fjord.example/"


def parse(html, **options):
    return parse_page(html.encode(), HOME, **options)


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<span class="cap">C</span>astle <b>W</b>alk', "Castle Walk"),
        ("<span>C</span><span>astle</span>", "Castle"),
        ("<strong>Cas</strong><strong>tle</strong>", "Castle"),
        ('<span lang="en">Cas</span><span lang="en">tle</span>', "Castle"),
        ("£<span>2</span><span>5</span>", "£25"),
        ("<span>59</span><span>.95</span>", "59.95"),
        ("Hei&shy;del\xadberg", "Heidelberg"),
        ("<ruby>住用<rp>(</rp><rt>すみよう</rt><rp>)</rp></ruby>カヌー", "住用カヌー"),
        ("<span>Max 8</span><span>3 hours</span><strong>$20</strong>", "Max 8 3 hours $20"),
        ("<span>3</span><span>days</span>", "3 days"),
        ("<a>Home</a><a>Tours</a><button>Book</button>", "Home Tours Book"),
        ("<table><tr><td>Kayak<TD>20</table>", "Kayak 20"),
    ],
)
def test_words_are_joined_and_parted_as_a_reader_sees_them(html, text):
    assert parse(html).text == text_of(parse_html(html.encode()).body) == text


def test_a_long_list_of_options_is_read():
    html = "<h1>Kayak</h1><select>" + "<option value=1>A town</option>" * 95_000 + "</select>"
    assert parse(html).text == "Kayak"


@pytest.mark.parametrize("opening", ["<h2><span>", "<h2><div>", "<h3><b>"])
def test_unclosed_headings_do_not_hold_the_rest_of_the_page(opening):
    tree = parse_html(((opening + "word " * 200) * 400).encode())
    assert [len(text_of(node)) for node in tree.css("h2,h3")] == [999] * 400


def test_markup_past_the_bounds_gives_an_empty_tree():
    assert parse_html(b"<div>x" * 50_000).body.text() == ""


def test_click_handlers_with_whole_addresses_are_links():
    html = """<button onclick="window.location.href='trips.html'">See tours</button>
    <div onClick='location.assign("/b");'>B</div><p onclick="window.open('/c', '_blank')">C</p>
    <p data-href=/d>D</p><p onclick="location = 'tour?id=' + id">No</p>"""
    links = {"trips.html": "See tours", "b": "B", "c": "C", "d": "D"}
    assert parse(html).links == {HOME + path: text for path, text in links.items()}


def test_routes_are_links_only_for_a_browser():
    html = '<a href="#/tours">A</a><a href="/#!/b">B</a><a href="#top">C</a><a href="#/">D</a>'
    assert list(parse(html).links) == [HOME]
    assert list(parse(html, routes=True).links) == [HOME + "#/tours", HOME + "#!/b", HOME]


@pytest.mark.parametrize(
    ("charset", "href", "target"),
    [
        ("cp1252", "café?t=café", "caf%C3%A9?t=caf%E9"),
        ("cp1252", "a?b=1&amp;t=caf&eacute;", "a?b=1&t=caf%E9"),
        ("shift_jis", "a?t=海", "a?t=%8AC"),
        ("utf-8", "a?t=café", "a?t=caf%C3%A9"),
    ],
)
def test_a_query_is_sent_in_the_charset_of_its_page(charset, href, target):
    served = f'<a href="{href}">x</a>'.encode(charset)
    html = decode_page(served, f"text/html; charset={charset}", "", HOME)
    assert list(parse_page(html, HOME).links) == [HOME + target]


@pytest.mark.parametrize(
    ("value", "is_noindex"),
    [
        ("noindex;nofollow", True),
        ("NONE", True),
        ("Tourscout/1.0: noindex", True),
        ("otherbot: nofollow, tourscout: noindex", True),
        ("otherbot: nofollow\nnoindex", True),
        ("unavailable_after: Friday, 25-Jun-30 15:00:00 GMT, noindex", True),
        ("max-image-preview: none", False),
        ("otherbot: nofollow, noindex", False),
        ("tourscout-images: noindex", False),
    ],
)
def test_only_directives_that_are_meant_for_us_count(value, is_noindex):
    assert ("noindex" in directives_in(value)) == is_noindex


@pytest.mark.parametrize(("name", "counts"), [("ROBOTS", 1), ("Tourscout", 1), ("googlebot", 0)])
def test_a_meta_tag_may_name_a_crawler(name, counts):
    assert len(parse(f'<meta name="{name}" content="noindex">').directives) == counts


@pytest.mark.parametrize(
    "html",
    [
        page("Maintenance", "Please come back later."),
        page("Fjord Paddlers", "We'll be back soon!"),
        page("Fjord Paddlers", "Our website is currently under maintenance.", "abcdefgh"),
        "Briefly unavailable for scheduled maintenance. Check back in a minute.",
        page("Database Error", "Error establishing a database connection"),
        "<b>Fatal error</b>: Call to undefined function a() in /www/a.php:3 " + "#0 a.php(3) " * 99,
        page("Fjord", "SQLSTATE[HY000] [2002] Connection refused"),
    ],
)
def test_a_fault_that_is_sent_as_a_page_may_pass(html):
    with pytest.raises(CrawlError) as caught:
        check_notice(parse(html))
    assert caught.value.status == "deferred"


@pytest.mark.parametrize(
    "html",
    [
        page("Bike maintenance course", "Learn to mend a chain in two hours."),
        page("Kayak trip", "Come back soon to paddle with us. The dock is closed for maintenance."),
        page("Tours", "Paddle with us. " * 60) + "Fatal error: Uncaught Error in /footer.php:3",
    ],
)
def test_a_page_that_only_mentions_a_fault_is_a_page(html):
    assert check_notice(parse(html)) is None


def test_a_challenge_is_told_from_a_request_to_slow_down():
    assert is_challenge(page("Vercel Security Checkpoint").encode())
    assert not is_challenge(page("Too many requests").encode())


@pytest.mark.parametrize("href", ["a", "../a", "/a", "//b.example/a", "?a=1", "", " ?a", "."])
def test_a_link_leads_where_it_does_from_its_own_page(href):
    for url in (HOME + "x/one?b=/c", HOME + "x/two", HOME + "y/", "https://b.example/"):
        assert list(parse_page(f'<a href="{href}">'.encode(), url).links) == [resolve(url, href)]


@pytest.mark.parametrize(
    ("served", "stored"),
    [
        (b"Troms\xc3\xb8", "Tromsø"),
        (b"\xef\xbb\xbfTrom\0s\xc3\xb8", "Tromsø"),
        (b"Troms\xf8", "Troms\ufffd"),
        ("Tromsø".encode("utf-16"), "Tromsø"),
    ],
)
def test_what_is_stored_is_sound_utf8(served, stored):
    assert decode_page(served, "text/html; charset=utf-8", "", HOME) == stored.encode()
