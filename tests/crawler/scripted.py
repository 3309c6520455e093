"""Small model-written sites whose scripts draw their tours."""

import json
import os

import pytest

from crawler.browser.program import find_browser
from tests.web import Answer, page

needs_chromium = pytest.mark.skipif(
    not find_browser("") and not os.environ.get("CI"), reason="Chromium is not installed"
)

WELCOME = (
    "We run small-group guided sea kayak tours in the fjords around Bergen, Norway. "
    "Book your tour today: our guides bring the kayaks, dry suits and lunch. "
) * 2
NAMES = ["Sunset", "Island", "Family"]
_CARDS = """tours.map((tour, n) => `<div class=tour><h2><a href="${link(n)}">${tour.name}</a></h2>
    <p>3 hours, from NOK ${tour.price} per person. Paddle out of Bergen with our guides.</div>`
).join("")"""
_DETAIL = """`<h1>${tours[n].name}</h1><p>3 hours, from NOK ${tours[n].price} per person. Our guides
    meet you at the harbour in Bergen, fit your kayak and lead you out among the islands.`"""


def tours_json(price=890, names=NAMES):
    tours = [{"name": f"{name} kayak tour", "price": price} for name in names]
    return Answer(json.dumps(tours), headers={"Content-Type": "application/json"})


def _script(code):
    code = f"fetch('/tours.json').then(x => x.json()).then(tours => {{ {code} }})"
    return Answer(code, headers={"Content-Type": "text/javascript"})


def app(route="/#/tours/"):
    """An empty shell. Its server knows none of its routes."""
    code = f"""const link = n => `{route}${{n}}`;
        const draw = () => {{
            const n = location.href.split("/tours/")[1];
            root.innerHTML = n ? {_DETAIL} : "<h1>Fjord Paddlers</h1><p>{WELCOME}</p>" + {_CARDS};
        }};
        addEventListener("hashchange", draw); addEventListener("popstate", draw); draw();"""
    shell = "<title>Fjord Paddlers</title><div id=root></div><script src=/app.js></script>"
    return {"/": shell, "/app.js": _script(code), "/tours.json": tours_json()}


def filled_list(name="Fjord Paddlers"):
    """A plain site, but for its list and for the one file that shows every tour."""
    show = """document.getElementById("tour-list").innerHTML = """
    cards = f"const link = n => `/tour.html?id=${{n}}`; {show} {_CARDS}"
    detail = f"const n = new URLSearchParams(location.search).get('id'); {show} {_DETAIL}"
    gap = "<div id=tour-list></div><script src=/{}.js></script>"
    return {
        "/": page(f"{name} | Guided kayak tours in Bergen", WELCOME, ["/tours", "/about"]),
        "/about": page("About us", WELCOME),
        "/tours": page("Our tours", WELCOME) + gap.format("list"),
        "/list.js": _script(cards),
        "/tour.js": _script(detail),
        "/tours.json": tours_json(),
    } | {f"/tour.html?id={n}": page("Paddlers", WELCOME) + gap.format("tour") for n in range(3)}
