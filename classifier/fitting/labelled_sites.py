"""Read a folder of labelled sites: each NAME.jsonl has the labels, and NAME.zip the pages."""

import json
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from w3lib.encoding import html_to_unicode

from classifier.documents import Document, DocumentPage
from classifier.tags import PlaceTag
from classifier.tours.likeness import page_key
from crawler.html.parse import parse_page
from crawler.html.sitemaps import parse_sitemap
from crawler.urls.normalize import host_of
from travelsite.core.errors import InputError

_LARGEST_SITEMAP = 10_000_000


@dataclass(frozen=True)
class TrueTour:
    name: str
    other_names: tuple[str, ...] = ()
    url: str = ""  # of its own page, if it has one
    price: float | None = None
    other_prices: tuple[float, ...] = ()  # that would be right as well
    currency: str | None = None
    minutes: int | None = None
    types: tuple[str, ...] = ()  # each would be right as its main type
    place: PlaceTag | None = None
    is_wide: bool = False  # it ranges far from its place
    is_optional: bool = False  # neither needed nor wrong in a catalogue


@dataclass(frozen=True)
class LabelledSite:
    name: str
    document: Document
    is_operator: bool
    types: tuple[str, ...] = ()
    places: tuple[PlaceTag, ...] = ()
    tours: tuple[TrueTour, ...] = ()  # all that it offers
    is_written: bool = False  # invented by a model, so it counts in no figure

    @property
    def country(self) -> str | None:
        return self.places[0].country if self.places else None


def read_labelled_sites(folder: Path, with_unread: bool = False) -> list[LabelledSite]:
    archives = [x for x in sorted(folder.glob("*.zip")) if x.with_suffix(".jsonl").is_file()]
    if not archives:
        raise InputError(f"{folder} has no labelled sites: no NAME.zip beside a NAME.jsonl.")
    return [site for archive in archives for site in _sites_in(archive, with_unread)]


def _sites_in(path: Path, with_unread: bool) -> Iterator[LabelledSite]:
    labels = path.with_suffix(".jsonl")
    if not zipfile.is_zipfile(path):
        raise InputError(f"{path} is no zip archive.")
    with zipfile.ZipFile(path) as archive:
        for number, line in enumerate(labels.read_bytes().splitlines(), 1):
            try:
                if line.strip() and (not (row := json.loads(line)).get("unread") or with_unread):
                    yield _site(row, archive)
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise InputError(
                    f"Line {number} of {labels} is no site's label: {error!r}"
                ) from None


def _site(row: dict[str, Any], archive: zipfile.ZipFile) -> LabelledSite:
    home = f"https://{row.get('domain') or 'site.example'}{row.get('base', '/')}"
    folder = f"{row['id']}/"
    names = (name for name in archive.namelist() if name.startswith(folder))
    files = {home + quote(name.removeprefix(folder)): archive.read(name) for name in names}
    return LabelledSite(
        row["id"],
        Document(linked_pages(home, files), home),
        row["is_operator"],
        tuple(row.get("types") or ()),
        tuple(map(_place, row.get("places") or ())),
        tuple(true_tour(tour, home) for tour in row.get("tours") or ()),
    )


def linked_pages(home: str, files: dict[str, bytes]) -> list[DocumentPage]:
    """Those that a crawl would reach: by links from the home page, or by a sitemap."""
    unread = {
        page_key(url): (url, x) for url, x in files.items() if not url.endswith((".xml", ".txt"))
    }
    if page_key(home) not in unread:
        raise ValueError("its folder in the archive has no index.html")
    sitemaps = (
        parse_sitemap(x, url, _LARGEST_SITEMAP) for url, x in files.items() if url.endswith(".xml")
    )
    waiting, pages = [home, *(url for sitemap in sitemaps for url in sitemap.entries)], []
    seen = set()
    for link in waiting:
        key = page_key(link).partition("?")[0]
        if key not in unread or key in seen:
            continue
        seen.add(key)
        url, body = unread[key]
        url, html = url.removesuffix("index.html"), html_to_unicode(None, body)[1].encode()
        page = parse_page(html, url)
        pages.append(DocumentPage(url, page.title, page.text, list(page.links), html))
        targets = [*page.links, *page.frames, *filter(None, [page.refresh])]
        waiting += [target for target in targets if host_of(target) == host_of(home)]
    return pages


def _place(row: dict[str, Any]) -> PlaceTag:
    return PlaceTag(row["name"], row.get("country"), row["lat"], row["lon"])


def true_tour(row: dict[str, Any], home: str) -> TrueTour:
    place = row.get("place")
    return TrueTour(
        row["name"],
        tuple(row.get("also") or ()),
        home + quote(row["path"]) if row.get("path") else "",
        row.get("price"),
        tuple(row.get("other_prices") or ()),
        row.get("currency"),
        row.get("minutes"),
        tuple(row.get("types") or ()),
        _place(place) if place else None,
        bool(place and place.get("wide")),
        bool(row.get("optional")),
    )
