"""Turn a sample site into HTML pages, in the layouts that real operators use."""

import json
from html import escape
from pathlib import Path

from curation.demo.content import SampleSite, SampleTour, phrases

_SIGNS = {"EUR": "€", "GBP": "£", "USD": "$", "CAD": "$", "NZD": "$", "MXN": "$", "FJD": "FJ$"}
_SIGNS |= {"PEN": "S/ ", "ZAR": "R", "NOK": "kr ", "SEK": "kr ", "MAD": "DH", "JPY": "円"}
_THOUSANDS = {"es": ".", "de": ".", "fr": "\u202f"}
_STYLE = (
    "body{font:17px/1.5 system-ui,sans-serif;color:#223;max-width:60rem;margin:auto;padding:1rem}"
    "nav a{margin-right:1rem}img{max-width:100%;border-radius:.5rem}td img{min-width:8rem}"
    ".cards{display:grid;gap:1.5rem;grid-template-columns:repeat(auto-fill,minmax(16rem,1fr))}"
    "td,th{padding:.5rem;text-align:left}footer{margin-top:3rem;color:#556}"
    ".notice{background:#fff3cd;padding:.5rem 1rem;border-radius:.5rem}"
)

_EMPTY_LIST = '<div id="tour-list" class="cards"></div><script src="/tours.js"></script>'

Page = tuple[str, str]  # its title, and the HTML of its content


def picture_path(number: int) -> str:
    return f"/pictures/{number}.png"


def render(site: SampleSite, operators: dict[str, SampleSite]) -> dict[str, str]:
    """HTML by path. A directory links to `operators`, which are given by address."""
    pages = _operator_pages(site) if site.is_operator else _other_pages(site, operators)
    menu = "".join(
        f'<a href="{path}">{escape(title)}</a>'
        for path, (title, _) in pages.items()
        if path.count("/") == 1
    )
    return {path: _document(site, path, page, menu) for path, page in pages.items()}


def script_files(site: SampleSite) -> dict[str, tuple[str, bytes]]:
    """The content type and body, by path, of what draws the tours in the "scripts" layout."""
    if site.layout != "scripts":
        return {}
    tours = [
        {"name": tour.name, "card": _card(site, n, tour), "page": _tour_page(site, n, tour)}
        for n, tour in enumerate(site.tours, 1)
    ]
    return {
        "/tours.js": ("text/javascript", Path(__file__).with_name("tours.js").read_bytes()),
        "/tours.json": ("application/json", json.dumps(tours).encode()),
    }


def _document(site: SampleSite, path: str, page: Page, menu: str) -> str:
    title, content = page
    is_home = path == "/"
    heading = escape(site.tagline if is_home else title)
    description = f'<meta name="description" content="{heading}">' if is_home else ""
    return f"""<!doctype html>
<html lang="{site.language}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">{description}
<title>{heading} | {escape(site.name)}</title><style>{_STYLE}</style></head>
<body><header><p><strong>{escape(site.name)}</strong></p><nav>{menu}</nav></header>
<main><h1>{heading}</h1>
{content}</main>
<footer><address>{escape(site.address)}</address>
<p class="notice">{escape(phrases(site.language)["invented"])}</p></footer></body></html>"""


def _paragraphs(*texts: str) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts)


def _other_pages(site: SampleSite, operators: dict[str, SampleSite]) -> dict[str, Page]:
    home = _paragraphs(site.about)
    if site.directory:
        listings = "".join(
            f'<li><a href="{url}">{escape(operator.name)}</a>, {escape(operator.address)}</li>'
            for url, operator in operators.items()
        )
        home += f"<ul>{listings}</ul>"
    return {"/": (phrases(site.language)["home"], home)} | {
        f"/page-{number}": (title, _paragraphs(text))
        for number, (title, text) in enumerate(site.pages, 1)
    }


def _operator_pages(site: SampleSite) -> dict[str, Page]:
    words = phrases(site.language)
    tours = list(enumerate(site.tours, 1))
    home = _paragraphs(site.about)
    if site.layout == "table":
        listing = {"/prices": (words["prices"], _table(site))}
    elif site.layout == "scripts":
        listing = {"/tours": (words["tours"], _EMPTY_LIST)}
    else:
        cards = [_card(site, number, tour) for number, tour in tours]
        home += f'<h2>{words["tours"]}</h2><div class="cards">{"".join(cards[:3])}</div>'
        listing = {"/tours": (words["tours"], f'<div class="cards">{"".join(cards)}</div>')}
    if site.layout in ("markup", "pages"):
        listing |= {f"/tours/{n}": (tour.name, _tour_page(site, n, tour)) for n, tour in tours}
    return {
        "/": (words["home"], home),
        **listing,
        "/about": (words["about"], _paragraphs(site.about, words["inclusions"])),
        "/contact": (words["contact"], _paragraphs(words["write"], site.address)),
    }


def _money(site: SampleSite, tour: SampleTour) -> str:
    sign, amount = _SIGNS[site.currency], f"{tour.price:,}"
    if site.currency == "JPY":
        return amount + sign
    if site.currency in ("EUR", "MAD") and site.language in _THOUSANDS:
        return f"{amount.replace(',', _THOUSANDS[site.language])}\xa0{sign}"
    return sign + amount


def _facts(site: SampleSite, tour: SampleTour) -> str:
    words = phrases(site.language)
    offer = words["offer"].format(_money(site, tour))
    return _paragraphs(f"{words['duration']}: {tour.duration}", offer)


def _image(number: int) -> str:
    return f'<img src="{picture_path(number)}" alt="">'


def _booking_link(site: SampleSite) -> str:
    return f'<a href="/contact">{phrases(site.language)["book"]}</a>'


def _card(site: SampleSite, number: int, tour: SampleTour) -> str:
    """In the "pages" layout a card is only a signpost, and the facts are on the tour's page."""
    path = f"/tours?id={number}" if site.layout == "scripts" else f"/tours/{number}"
    more = f'<a href="{path}">{phrases(site.language)["more"]}</a>'
    details = "" if site.layout == "pages" else _paragraphs(tour.text) + _facts(site, tour)
    link = _booking_link(site) if site.layout == "cards" else more
    return f"<article>{_image(number)}<h3>{escape(tour.name)}</h3>{details}{link}</article>"


def _table(site: SampleSite) -> str:
    words = phrases(site.language)
    titles = "".join(
        f"<th>{words.get(key, '')}</th>" for key in ("tour", "", "duration", "price", "")
    )
    rows = "".join(
        f"<tr><td>{escape(tour.name)}</td><td>{escape(tour.text)}</td><td>{tour.duration}</td>"
        f"<td>{_money(site, tour)}</td><td>{_image(number)}</td></tr>"
        for number, tour in enumerate(site.tours, 1)
    )
    return f"<table><tr>{titles}</tr>{rows}</table>{_booking_link(site)}"


def _tour_page(site: SampleSite, number: int, tour: SampleTour) -> str:
    words = phrases(site.language)
    return (
        f"{_image(number)}{_paragraphs(tour.text)}{_facts(site, tour)}"
        f"<h2>{escape(words['included'])}</h2>{_paragraphs(words['inclusions'])}"
        f"<h2>{words['meeting']}</h2>{_paragraphs(site.address)}{_booking_link(site)}"
        + (_json_ld(site, number, tour) if site.layout == "markup" else "")
    )


def _json_ld(site: SampleSite, number: int, tour: SampleTour) -> str:
    trip = {
        "@context": "https://schema.org",
        "@type": "TouristTrip",
        "name": tour.name,
        "description": tour.text,
        "image": picture_path(number),
        "provider": {"@type": "TravelAgency", "name": site.name, "address": site.address},
        "offers": {"@type": "Offer", "price": tour.price, "priceCurrency": site.currency},
    }
    data = json.dumps(trip, ensure_ascii=False).replace("<", "\\u003c")
    return f'<script type="application/ld+json">{data}</script>'
