"""How much one site may cost. The values are well above what real sites need."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    pages: int = 20  # the first ones, which decide what a site is
    page_bytes: int = 8 << 20  # unpacked
    site_bytes: int = 80 << 20  # in one visit
    robots_bytes: int = 512 << 10  # RFC 9309 asks for at least 500 KiB; the rest is ignored
    sitemap_bytes: int = 10 << 20  # unpacked; the rest is ignored
    sitemaps: int = 12
    redirects: int = 10
    request_seconds: float = 30
    site_seconds: float = 120  # spent in requests; neither the delay nor our own load counts
    longest_wait: float = 15  # a site that asks for more is put off, and holds no worker
