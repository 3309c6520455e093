"""One HTTP request: guarded, with a total deadline and a cap on unpacked bytes."""

import asyncio
import string
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from enum import Enum
from urllib.parse import quote

import aiohttp
from isal import isal_zlib
from w3lib.encoding import html_to_unicode
from yarl import URL

from crawler.limits import Limits
from crawler.outcomes import CrawlError, NoConnectionError, Reply, Status, pack
from travelsite.core.networks import AddressRefusedError, Networks
from travelsite.core.tls import tls_context

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_ACCEPTED = {"Accept": "text/html,*/*;q=0.5"}
_FILE_SIGNATURES = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"PK\x03\x04", b"RIFF")
_SMALL_BODY = 256 << 10  # also the most that is read of an error page
_LARGE_BODIES_AT_ONCE = 16
_LONGEST_HEADER = 1 << 16  # real content security policies pass aiohttp's default of 8 KB
_LONGEST_RETRY_AFTER = 7 * 86400
_BROKEN = "The server sent a broken answer."


class Kind(Enum):
    PAGE = "page"
    ROBOTS = "robots"
    SITEMAP = "sitemap"
    PICTURE = "picture"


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
            connector=aiohttp.TCPConnector(
                socket_factory=client.networks.open_socket, keepalive_timeout=20
            ),
            cookie_jar=aiohttp.CookieJar(unsafe=True),  # "unsafe" admits hosts given by number
            headers={"User-Agent": client.user_agent} | _ACCEPTED,
            timeout=aiohttp.ClientTimeout(total=None),
            max_line_size=_LONGEST_HEADER,
            max_field_size=_LONGEST_HEADER,
        )
        # aiohttp would repeat a dropped request at once, ahead of the delay.
        self._session._retry_connection = False

    async def close(self) -> None:
        await self._session.close()

    async def get(self, url: str, kind: Kind, headers: Mapping[str, str], seconds: float) -> Reply:
        try:
            async with (
                asyncio.timeout(seconds),
                self._session.get(
                    URL(url, encoded=True),
                    headers=headers,
                    allow_redirects=False,
                    ssl=tls_context() if url.startswith("https") else True,
                ) as response,
            ):
                body = bytearray()
                try:
                    content = await self._content(response, body, url, kind)
                except aiohttp.ClientPayloadError as error:
                    # Caches append comments to packed pages, which browsers ignore.
                    is_packed = "Content-Encoding" in response.headers
                    if is_packed and "Accept-Encoding" not in self._session.headers:
                        self._session.headers["Accept-Encoding"] = "identity"
                        raise DroppedError(Status.DEFERRED, _BROKEN) from error
                    raise
                finally:
                    self.bytes_read += len(body)
                return _reply(response, content)
        except (aiohttp.ClientError, OSError, ValueError, isal_zlib.error) as error:
            raise _in_plain_words(error, seconds) from error

    async def _content(
        self, response: aiohttp.ClientResponse, body: bytearray, url: str, kind: Kind
    ) -> bytes:
        limits = self._client.limits
        content_type = response.headers.get("Content-Type", "")
        if not 200 <= response.status < 300:
            # Reading a redirect's short body keeps the connection; an error's may be a challenge.
            if response.status >= 400 or (response.content_length or _SMALL_BODY) < 4096:
                with suppress(aiohttp.ClientPayloadError):  # the status is the answer
                    await _fill(body, response, _SMALL_BODY)
            content = bytes(body) if kind is Kind.PAGE and response.status != 404 else b""
        elif kind is Kind.PAGE or kind is Kind.PICTURE:
            expected = _HTML_TYPES if kind is Kind.PAGE else "image/"
            if content_type and not content_type.lower().startswith(expected):
                return b""
            too_large = (response.content_length or 0) > limits.page_bytes
            content = b"" if too_large else await self._read(response, body, limits.page_bytes + 1)
            if too_large or len(body) > limits.page_bytes:
                size = f"{limits.page_bytes / (1 << 20):g} MB"
                raise CrawlError(Status.FAILED, f"The page is larger than the limit of {size}.")
        else:
            limit = limits.robots_bytes if kind is Kind.ROBOTS else limits.sitemap_bytes
            content = await self._read(response, body, limit)
        if kind is Kind.SITEMAP or kind is Kind.PICTURE:
            return content
        if not content or content.startswith(_FILE_SIGNATURES):
            return b""
        return html_to_unicode(content_type, content, url=url)[1].replace("\0", "").encode()

    async def _read(self, response: aiohttp.ClientResponse, body: bytearray, limit: int) -> bytes:
        await _fill(body, response, min(limit, _SMALL_BODY))
        if len(body) < limit and not response.content.at_eof():
            async with self._client.large_bodies:
                await _fill(body, response, limit)
        # aiohttp leaves x-gzip packed, and the inner layer of what was packed twice.
        if body.startswith(b"\x1f\x8b"):
            body[:] = isal_zlib.decompressobj(31).decompress(body, limit)
        return bytes(body)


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
        case aiohttp.ClientConnectorError():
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
