"""The addresses in a sitemap or a sitemap index: XML, RSS, Atom or plain text, gzipped or not."""

import html
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import islice

from w3lib.encoding import read_bom

from crawler.urls.normalize import host_of, resolve, split

MAX_ADDRESSES = 50_000  # the protocol's own limit

# No XML parser: real sitemaps are often malformed or cut short, and entities could be a bomb.
_ROOT = re.compile(r"<([\w.-]{1,30}:)?(urlset|sitemapindex|rss|feed|RDF)\b", re.IGNORECASE)
# Tags with another prefix than the root's, such as image:loc, belong to extensions.
_TAG = (
    r"(?i)<(?:%s)?(url|sitemap|item|entry|loc|link|lastmod|pubdate|updated)(?=[\s/>])"
    r"([^<>]{0,2500})>\s{0,200}(?:<!\[CDATA\[)?([^<\]]{0,2200})"
)
_ENTRY_TAGS = ("url", "sitemap", "item", "entry")
_ATOM_LINK = re.compile(r"""(?!.*rel=["'](?!alternate)).*?href=["']([^"']+)""", re.DOTALL)
_PLAIN_LINE = re.compile(r"^[ \t]*(https?://\S+)", re.MULTILINE)
_GZIP = 16 + zlib.MAX_WBITS


@dataclass(frozen=True)
class Sitemap:
    entries: dict[str, datetime | None]  # when each last changed
    is_index: bool = False  # then the entries are further sitemaps


def parse_sitemap(body: bytes, url: str, max_bytes: int) -> Sitemap:
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(_GZIP).decompress(body, max_bytes)
        except zlib.error:
            return Sitemap({})
    text = body.decode(read_bom(body)[0] or "utf-8", errors="replace").lstrip("\ufeff")
    if root := _ROOT.search(text, 0, 5000):
        found = _entries(text, root[1] or "")
    elif text.lstrip().startswith("<"):  # a site that answers every address with a page
        return Sitemap({})
    else:
        found = ((line[1], "") for line in _PLAIN_LINE.finditer(text))
    entries = {
        address: _moment(date)
        for written, date in islice(found, MAX_ADDRESSES)
        if (address := resolve(url, _unescape(written)))
    }
    origin, host = split(url)[0], host_of(url)
    if all(host_of(address) != host for address in entries):
        # Generators often still name an earlier domain, localhost or their own example.
        entries = {origin + split(address)[1]: date for address, date in entries.items()}
    return Sitemap(entries, is_index=root is not None and root[2].lower() == "sitemapindex")


def _entries(text: str, prefix: str) -> Iterator[tuple[str, str]]:
    """Each address with its date, which may stand before or after it."""
    address = date = ""
    for match in re.finditer(_TAG % re.escape(prefix), text):
        tag, attributes, content = match[1].lower(), match[2], match[3].strip()
        if tag in _ENTRY_TAGS or (tag == "loc" and address):
            if address:
                yield address, date
            address = date = ""
        if tag == "loc":
            address = content
        elif tag == "link":
            atom = _ATOM_LINK.match(attributes)
            address = address or (atom[1] if atom else content)
        elif tag not in _ENTRY_TAGS:
            date = content
    if address:
        yield address, date


def _moment(text: str) -> datetime | None:
    """A day without a time counts as its end: the page may have changed after that day's visit."""
    if len(text) == len("2030-01-31"):
        text += "T23:59:59"
    for read in (datetime.fromisoformat, parsedate_to_datetime) if text else ():
        with suppress(ValueError, OverflowError):
            moment = read(text)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _unescape(text: str) -> str:
    # Only whole entities: "&region=" in an unescaped address is not "®ion=".
    return re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text)
