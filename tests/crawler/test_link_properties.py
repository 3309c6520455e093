"""Properties of the links that a page gives."""

from html import escape

from hypothesis import given
from hypothesis import strategies as st

from crawler.parsing import parse_page
from crawler.urls import resolve, resolve_all
from tests.crawler.test_addresses import addresses

BASES = st.sampled_from(["http://fjord.example/", "https://fjord.example:8443/a/b.html?c=d/e"])


@given(BASES, st.lists(addresses, max_size=4))
def test_remembering_links_changes_none(base, hrefs):
    assert resolve_all(base, hrefs) == [resolve(base, href) or "" for href in hrefs]


@given(BASES, st.lists(addresses.filter(lambda x: "\0" not in x and x[:1] != "#"), max_size=4))
def test_a_page_gives_every_link_that_leads_to_the_web(base, hrefs):
    html = "".join(f'<p><a href="{escape(href)}">Tours</a>' for href in hrefs)
    targets = filter(None, (resolve(base, href) for href in hrefs))
    assert parse_page(html.encode(), base).links == dict.fromkeys(targets, "Tours")
