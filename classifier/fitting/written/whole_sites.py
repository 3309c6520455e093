"""Invented sites with their labels, each written whole as a file in sites/."""

import tomllib
from pathlib import Path
from typing import Any

from classifier.documents import Document
from classifier.fitting.labelled_sites import LabelledSite, linked_pages, true_tour
from classifier.tags import PlaceTag

_SITES = Path(__file__).with_name("sites")


def whole_sites(folder: Path = _SITES) -> list[LabelledSite]:
    return [
        _site(path.stem, tomllib.loads(path.read_text("utf-8")))
        for path in sorted(folder.glob("*.toml"))
    ]


def _site(name: str, site: dict[str, Any]) -> LabelledSite:
    home = f"https://{name}.example/"
    files = {home + path: _framed(x, site.get("frame")) for path, x in site["pages"].items()}
    tours = []
    for tour in site["tours"]:
        place = zip(
            ("name", "country", "lat", "lon"), tour.get("place", site["place"]), strict=True
        )
        tours.append(true_tour(tour | {"place": dict(place, wide=tour.get("wide"))}, home))
    document = Document(linked_pages(home, files), home)
    places = (PlaceTag(*site["place"]),)
    is_operator, types = site.get("is_operator", True), tuple(site["types"])
    return LabelledSite(name, document, is_operator, types, places, tuple(tours), is_written=True)


def _framed(page: str, frame: str | None) -> bytes:
    """A page that is no whole document has its title on its first line."""
    page = page.strip()
    if frame and not page.lower().startswith(("<!doctype", "<html")):
        title, _, main = page.partition("\n")
        page = frame.replace("{{title}}", title).replace("{{main}}", main)
    return page.encode()
