"""The addresses in a sitemap or a sitemap index: XML or plain text, gzipped or not."""

import html
import re
import zlib
from itertools import islice

from crawler.urls.normalize import resolve

MAX_ADDRESSES = 5000

# No XML parser: real sitemaps are often malformed or cut short, and entities could be a bomb.
_LOCATION = re.compile(rb"<(?:sm:)?loc>\s{0,200}(?:<!\[CDATA\[)?([^<\]]{1,2200})", re.IGNORECASE)
_PLAIN_LINE = re.compile(rb"^(https?://\S+)", re.MULTILINE)
_GZIP = 16 + zlib.MAX_WBITS


def read_sitemap(body: bytes, url: str, max_bytes: int) -> tuple[list[str], bool]:
    """Its addresses, and whether they are further sitemaps."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(_GZIP).decompress(body, max_bytes)
        except zlib.error:
            return [], False
    pattern = _LOCATION if b"<" in body[:1000] else _PLAIN_LINE
    found = (match[1].decode(errors="replace") for match in pattern.finditer(body))
    addresses = (resolve(url, _unescape(text)) for text in islice(found, MAX_ADDRESSES))
    return [address for address in addresses if address], b"sitemapindex" in body[:5000]


def _unescape(text: str) -> str:
    # Only whole entities: "&region=" in an unescaped address is not "®ion=".
    return re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text)
