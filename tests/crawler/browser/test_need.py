import asyncio

import pytest

from crawler.browser.need import needs_browser
from crawler.browser.resources import Resources
from crawler.html.parse import parse_page
from crawler.outcomes import Reply, pack
from tests.crawler.browser.conftest import ABOUT
from tests.web import page

HOME = "http://fjord.example/"
NORMAL = page("Fjord", ABOUT, ["/a", "/b", "/c", "/d"])
FILLS = "document.querySelector('{}').innerHTML = tours.map(card).join('')"
LISTED = "".join(f"add({{title: 'Kayak trip {n}', price: 20}});" for n in range(3))
OWN = "<script src=/site.js></script>"
NEXT = "<script src=/_next/static/site.js></script>"


def judge(html, code="", path=""):
    """The verdict, and the number of requests that it took."""
    asked = []

    async def fetch(url, headers):
        asked.append(url)
        return url, Reply(200, pack(code.encode())) if code else Reply(404)

    parsed = parse_page(html.encode(), HOME + path)
    return asyncio.run(needs_browser(HOME + path, parsed, Resources(fetch))), len(asked)


@pytest.mark.parametrize(
    ("html", "code"),
    [
        ("<div id=root></div>" + OWN, ""),
        (page("Fjord", links="abcde") + "<main></main>" + OWN, FILLS.format("main")),
        ("<app-root></app-root>" + OWN, ""),
        (f"<div id=root><h1>Fjord</h1>{ABOUT}</div>" + OWN, ""),
        (NORMAL + "<div id=paket></div>" + OWN, FILLS.format("#paket")),
        (
            NORMAL + "<div class='tours-grid'> <!-- cards --> </div>" + OWN,
            FILLS.format(".tours-grid"),
        ),
        (NORMAL + "<div class=a data-tours></div>" + OWN, FILLS.format("[data-tours]")),
        (NORMAL + "<ul id=x><li>Cargando…</ul>" + OWN, FILLS.format("#x")),
        (
            NORMAL + "<div class=tour-list><p>Loading tours</p></div>" + OWN,
            FILLS.format(".tour-list"),
        ),
        (NORMAL + f"<table><tbody id=x></table><script>{FILLS.format('#x')}</script>", ""),
        (NORMAL + '<div v-for="x in tours">{{ x.name }}</div>' + OWN, ""),
        (NORMAL + "<div class='grid gap-4'></div>" + NEXT, "app()"),
        (NORMAL + "<div class='h-48 animate-pulse'></div>" + NEXT, "app()"),
        (NORMAL + "<p>Loading tours...</p>" + NEXT, "app()"),
        (f"<div id=root>{NORMAL}</div><script src=/assets/index-B7x_k2Qa.js></script>", "app()"),
        (NORMAL + "<script src=/wow-trips/data.js></script>", LISTED + FILLS.format("main")),
    ],
)
def test_a_shell_or_a_gap_that_scripts_fill_needs_a_browser(html, code):
    assert judge(html, code)[0]


def test_one_file_for_many_pages_needs_a_browser():
    code = "show(new URLSearchParams(location.search).get('id'))"
    assert judge(NORMAL + OWN, code, "tour.html?id=3")[0]
    assert not judge(NORMAL + OWN, code, "index.php?page=3")[0]


@pytest.mark.parametrize(
    ("html", "code", "requests"),
    [
        (NORMAL + "<div id=list></div>", "", 0),
        (NORMAL + OWN, FILLS.format("#x"), 0),
        ("<h1>Hello</h1><script type=application/ld+json>{}</script>", "", 0),
        (NORMAL + "<div id=map></div><div id=form-message></div>" + OWN, FILLS.format("#map"), 0),
        (NORMAL + "<div id=list></div><script src=/js/jquery.min.js></script>", "x", 0),
        (NORMAL + "<div class='absolute inset-0 bg-black'></div>" + NEXT, "app()", 0),
        (NORMAL + "<div id=list></div>" + OWN, FILLS.format("#list-of-photos"), 1),
        (NORMAL + "<div id=list></div>" + OWN, "", 1),
    ],
)
def test_other_pages_need_none_and_few_requests_to_tell(html, code, requests):
    assert judge(html, code) == (False, requests)
