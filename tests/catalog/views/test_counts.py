"""Every number on a page is the number of results that its link opens."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from selectolax.lexbor import LexborHTMLParser

from tests.catalog.samples import tour, town

# Where each kind of counted link is, and where its number is if not inside it.
COUNTED = ".tiles a, .totals a, .switch:not(.views) a, .themes a, .ways a, .empty .chip"
COUNTED += ", .columns li, .styles p"


def number(text):
    return int(re.findall(r"\d[\d,]*", text)[-1].replace(",", ""))


def results_on(page):
    return number((page.css_first("#announcement") or page.css_first(".totals a")).text())


def counted_links(path, page):
    for part in page.css(COUNTED):
        link = part if part.tag == "a" else part.css_first("a")
        yield link.attrs["href"], number(part.text())
    address = urlsplit(path)
    form = [x for x in parse_qsl(address.query) if x[0] != "themes"]
    form += [("kind", x.attrs["value"]) for x in page.css("input[name=kind]")]
    for label in page.css("#filters label:has(small)"):
        name, value = (label.css_first("input").attrs[x] or "" for x in ("name", "value"))
        chosen = [x for x in form if x[0] != name] + [(name, value)]
        yield f"{address.path}?{urlencode(chosen)}", number(label.css_first("small").text())


def test_following_every_count(directory, operator, client):
    nearby = [
        tour("Island kayak", 40, "EUR", 120, place=town("Askøy", "NO", 60.47, 5.15)),
        tour("Fjord kayak", place=town("Norheimsund", "NO", 60.37, 6.14)),
        tour("Beer walk", types=["culinary"], place=town("Vestland", "NO", 60.9, 6.4, "region")),
        tour("Kayak anywhere", place=town("Norway", "NO", 62, 10, "country")),
    ]
    operator("West Coast", nearby, types=["water", "sailing"])
    starts = ["/", "/places/", "/places/no/", "/places/no/bergen/", "/places/no/tromso/"]
    starts += [f"/types/{slug}/" for slug in ("water", "sailing", "culinary", "fishing")]
    starts += ["/search/", "/search/?kind=operators", "/map/?q=kayak", "/search/?q=quiet+anglers"]
    starts += ["/search/?q=half+day+kayak+Voss", "/search/?q=wine+near+Bergen"]
    starts += ["/search/?q=kayak&type=golf", "/search/?place=no/voss&kind=operators"]
    pages, followed = {}, 0

    def page(path):
        if path not in pages:
            pages[path] = LexborHTMLParser(client.get(path).content)
        return pages[path]

    for start in starts:
        path = start + ("&" if "?" in start else "?") + "themes=1"
        for href, count in counted_links(path, page(path)):
            assert results_on(page(href)) == count, (start, href)
            followed += 1
    assert followed > 150


def test_a_type_pages_tiles_keep_the_type(directory, client):
    [tile] = LexborHTMLParser(client.get("/types/hiking/").content).css(".tiles a[href*=bergen]")
    opened = LexborHTMLParser(client.get(tile.attrs["href"]).content)
    assert [x.text() for x in opened.css(".rows h3")] == ["Ridge walk"]
