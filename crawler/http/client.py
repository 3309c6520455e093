"""One HTTP request: guarded, with a total deadline and a cap on unpacked bytes."""

import asyncio
import re
import string
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from enum import Enum
from http.cookies import Morsel
from typing import Any, cast
from urllib.parse import quote

import aiohttp
from isal import isal_zlib
from w3lib.encoding import read_bom
from yarl import URL

from crawler.html.decoding import decode_page
from crawler.http.event_loop import Deadline
from crawler.limits import Limits
from crawler.outcomes import CrawlError, NoConnectionError, Reply, Status, pack
from crawler.urls.normalize import authority_of
from travelsite.core.networks import AddressRefusedError, Networks
from travelsite.core.tls import tls_context

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_ACCEPTED = {"Accept": "text/html,*/*;q=0.5"}
_FILE_SIGNATURES = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"PK\x03\x04", b"RIFF")
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|....ftyp(?:avi[fs]|mif1)", re.DOTALL
)
_CONTROLS = bytes([*range(1, 9), 11, *range(14, 27), *range(28, 32)])
_ISSUER_MISSING = (2, 20, 21)  # OpenSSL's verification codes
_CONNECT_SECONDS = 10  # a port that drops packets must leave time to try another
_MOST_HEADERS = 500
_SMALL_BODY = 256 << 10  # also the most that is read of an error page
_LARGE_BODIES_AT_ONCE = 16
_LONGEST_HEADER = 1 << 16  # real content security policies pass aiohttp's default of 8 KB
_LONGEST_RETRY_AFTER = 7 * 86400
_BROKEN = "The server sent a broken answer."
_UnpackError = cast(type[Exception], isal_zlib.error)  # its stub calls it an instance

aiohttp.set_zlib_backend(cast(Any, isal_zlib))  # unpacks much faster than zlib


class Kind(Enum):
    PAGE = "page"
    ROBOTS = "robots"
    SITEMAP = "sitemap"
    PICTURE = "picture"
    RESOURCE = "resource"  # a script, a style sheet or data that a page in the browser asks for


@dataclass
class Client:
    """What the connections of one event loop share."""

    networks: Networks
    user_agent: str
    limits: Limits

    def __post_init__(self) -> None:
        # Bounds memory when hundreds of sites send their largest pages at once.
        self.large_bodies = asyncio.Semaphore(_LARGE_BODIES_AT_ONCE)


class Connection:
    """One site's sockets and cookies."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self.bytes_read = 0
        self._session = aiohttp.ClientSession(
            connector=_Connector(socket_factory=client.networks.open_socket, keepalive_timeout=20),
            cookie_jar=_CookieJar(unsafe=True),  # "unsafe" admits hosts given by number
            headers={"User-Agent": client.user_agent} | _ACCEPTED,
            timeout=aiohttp.ClientTimeout(total=None),
            max_headers=_MOST_HEADERS,
            max_line_size=_LONGEST_HEADER,
            max_field_size=_LONGEST_HEADER,
        )
        # aiohttp would repeat a dropped request at once, ahead of the delay.
        self._session._retry_connection = False

    async def close(self) -> None:
        await self._session.close()

    async def get(
        self, url: str, kind: Kind, headers: Mapping[str, str], deadline: Deadline
    ) -> Reply:
        try:
            async with deadline:
                try:
                    return await self._get(url, kind, headers, deadline)
                except aiohttp.ClientConnectorCertificateError as error:
                    if not await self._mend_chain(error):
                        raise
                return await self._get(url, kind, headers, deadline)
        except (aiohttp.ClientError, OSError, ValueError, _UnpackError) as error:
            raise _in_plain_words(error, deadline.seconds) from error

    async def _mend_chain(self, error: aiohttp.ClientConnectorCertificateError) -> bool:
        if getattr(error.certificate_error, "verify_code", None) not in _ISSUER_MISSING:
            return False
        from crawler.http.certificates import complete_chain  # slow to import, and seldom needed

        networks = self._client.networks
        return await complete_chain(error.host, error.port or 443, networks, self._session)

    async def _get(
        self, url: str, kind: Kind, headers: Mapping[str, str], deadline: Deadline
    ) -> Reply:
        async with self._session.get(
            URL(url, encoded=True),
            headers=headers,
            allow_redirects=False,
            ssl=tls_context() if url.startswith("https") else True,
        ) as response:
            if "Origin" in headers and not _may_read(headers["Origin"], url, response):
                raise CrawlError(Status.FORBIDDEN, "The answer is not meant for other sites.")
            body = bytearray()
            try:
                await self._read_body(response, body, kind, deadline)
            except aiohttp.ClientPayloadError as error:
                # Caches append comments to packed pages, which browsers ignore.
                is_packed = "Content-Encoding" in response.headers
                if is_packed and "Accept-Encoding" not in self._session.headers:
                    self._session.headers["Accept-Encoding"] = "identity"
                    raise DroppedError(Status.DEFERRED, _BROKEN) from error
                raise
            finally:
                self.bytes_read += len(body)
            return _reply(response, _content(response, bytes(body), url, kind))

    async def _read_body(
        self, response: aiohttp.ClientResponse, body: bytearray, kind: Kind, deadline: Deadline
    ) -> None:
        limits = self._client.limits
        if not 200 <= response.status < 300:
            # Reading a redirect's short body keeps the connection; an error's may be a challenge.
            if response.status >= 400 or (response.content_length or _SMALL_BODY) < 4096:
                with suppress(aiohttp.ClientPayloadError):  # the status is the answer
                    await _fill(body, response, _SMALL_BODY)
        elif kind is Kind.ROBOTS:
            await self._read(response, body, limits.robots_bytes, deadline)
        elif kind is Kind.SITEMAP:
            await self._read(response, body, limits.sitemap_bytes, deadline)
        elif await _is_wanted(response, body, kind):
            too_large = (response.content_length or 0) > limits.page_bytes
            if not too_large:
                await self._read(response, body, limits.page_bytes + 1, deadline)
            if too_large or len(body) > limits.page_bytes:
                size = f"{limits.page_bytes / (1 << 20):g} MB"
                raise CrawlError(Status.FAILED, f"The page is larger than the limit of {size}.")
        else:
            body.clear()

    async def _read(
        self, response: aiohttp.ClientResponse, body: bytearray, limit: int, deadline: Deadline
    ) -> None:
        await _fill(body, response, min(limit, _SMALL_BODY))
        if len(body) < limit and not response.content.at_eof():
            with deadline.paused():
                await self._client.large_bodies.acquire()
            try:
                await _fill(body, response, limit)
            finally:
                self._client.large_bodies.release()
        # aiohttp leaves x-gzip and "gzip, gzip" packed, and the inner of two layers.
        for _ in range(2):
            if body.startswith(b"\x1f\x8b"):
                body[:] = isal_zlib.decompressobj(31).decompress(body, limit)


class _Connector(aiohttp.TCPConnector):
    async def _wrap_create_connection(self, *details: Any, **options: Any) -> Any:
        """aiohttp's own timeout for this would also run while the loop is busy with other sites."""
        async with Deadline(_CONNECT_SECONDS):
            return await super()._wrap_create_connection(*details, **options)


class _CookieJar(aiohttp.CookieJar):
    def _build_morsel(self, cookie: Morsel[str]) -> Morsel[str]:
        """Send a value as it came. aiohttp can only add quotes or take them away."""
        morsel = Morsel[str]()
        morsel.__setstate__(cookie.__getstate__())  # type: ignore[attr-defined]
        return morsel


def _may_read(origin: str, url: str, response: aiohttp.ClientResponse) -> bool:
    """CORS. Without it, one site's script could read any host that we can reach."""
    allowed = response.headers.get("Access-Control-Allow-Origin")
    return authority_of(origin + "/") == authority_of(url) or allowed in ("*", origin)


async def _is_wanted(response: aiohttp.ClientResponse, body: bytearray, kind: Kind) -> bool:
    content_type = response.headers.get("Content-Type", "").lower()
    if kind is Kind.PAGE:
        return not content_type or content_type.startswith(_HTML_TYPES)
    if kind is Kind.PICTURE:  # often labelled wrongly, so judged by its first bytes
        await _fill(body, response, 16)
        return bool(_PICTURE.match(body))
    return not content_type.startswith(("image/", "video/", "audio/", "font/"))


def _content(response: aiohttp.ClientResponse, body: bytes, url: str, kind: Kind) -> bytes:
    """What is worth keeping of a body. Pages and robots.txt become UTF-8."""
    is_fine = 200 <= response.status < 300
    if kind not in (Kind.PAGE, Kind.ROBOTS):
        return body if is_fine else b""
    if body.startswith(_FILE_SIGNATURES) or response.status == 404:
        return b""
    if _is_binary(body):
        if is_fine and kind is Kind.PAGE:
            raise CrawlError(Status.FAILED, "The server sent the page in a form that is not text.")
        return b""
    if kind is Kind.ROBOTS:  # UTF-8 by its standard, whatever the server's default label says
        return decode_page(body, "", "", url)
    headers = response.headers
    return decode_page(body, headers.get("Content-Type", ""), headers.get("Refresh", ""), url)


def _is_binary(body: bytes) -> bool:
    """A tenth of packed bytes are control characters."""
    start = body[:1024]
    controls = len(start) - len(start.translate(None, _CONTROLS))
    return controls > 1 + len(start) // 30 and read_bom(start)[0] is None


async def _fill(body: bytearray, response: aiohttp.ClientResponse, size: int) -> None:
    """aiohttp unpacks only as much as is read, so this also bounds a compression bomb."""
    while len(body) < size and (chunk := await response.content.read(size - len(body))):
        body += chunk


def _reply(response: aiohttp.ClientResponse, content: bytes) -> Reply:
    headers = response.headers
    location = headers.get("Location", "").encode(errors="surrogateescape")
    return Reply(
        status=response.status,
        packed=content and pack(content),
        unread=content,
        location=quote(location, safe=string.punctuation) if location else "",
        content_type=_plain(headers.get("Content-Type", "")),
        etag=_plain(headers.get("ETag", "")),
        last_modified=_plain(headers.get("Last-Modified", "")),
        robots_tag="\n".join(map(_plain, headers.getall("X-Robots-Tag", ()))),
        retry_after=_retry_after(headers.get("Retry-After", "")),
    )


def _plain(value: str) -> str:
    return value if value.isascii() and value.isprintable() and len(value) <= 200 else ""


def _retry_after(value: str) -> float | None:
    """Seconds to wait, from a number of seconds or a date."""
    if not value:
        return None
    try:
        date = parsedate_tz(value)
        seconds = mktime_tz(date) - time.time() if date else int(float(value))
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 0), _LONGEST_RETRY_AFTER)


def _in_plain_words(error: Exception, seconds: float) -> CrawlError:
    match error:
        case aiohttp.ClientConnectorCertificateError():
            problem = getattr(error.certificate_error, "verify_message", "not trusted").rstrip(".")
            return CrawlError(Status.FAILED, f"The site's certificate is not valid: {problem}.")
        case aiohttp.ClientSSLError():
            return CrawlError(Status.DEFERRED, "A secure (TLS) connection could not be set up.")
        case aiohttp.ClientConnectorDNSError():
            return CrawlError(Status.DEFERRED, "The domain name was not found (DNS).")
        case aiohttp.ClientConnectorError() if AddressRefusedError.CAUSE in str(error.os_error):
            # Refusals of a name's several addresses arrive merged into one plain OSError.
            return CrawlError(Status.REFUSED, f"Its address {AddressRefusedError.CAUSE}.")
        case aiohttp.ClientConnectorError() | aiohttp.ConnectionTimeoutError():
            return NoConnectionError(Status.DEFERRED, "The server does not accept connections.")
        case TimeoutError():
            return CrawlError(Status.DEFERRED, f"No complete answer came in {seconds:.0f} seconds.")
        case aiohttp.ServerDisconnectedError() | OSError():
            return DroppedError(Status.DEFERRED, "The server dropped the connection.")
        case ValueError():
            return CrawlError(Status.FAILED, "The address is not valid.")
        case _:
            return CrawlError(Status.DEFERRED, _BROKEN)


class DroppedError(CrawlError):
    """Often only an idle connection that the server had just closed: worth one more try."""
