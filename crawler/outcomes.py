"""The statuses of a site, the stages of its crawl, and how a request can end."""

from dataclasses import dataclass, fields
from enum import IntEnum, StrEnum

from isal import isal_zlib

_GZIP = 31  # zlib's `wbits` for it


class Status(StrEnum):
    WAITING = "waiting"
    CRAWLED = "crawled"
    DEFERRED = "deferred"  # will be tried again soon
    FAILED = "failed"
    FORBIDDEN = "forbidden"  # by robots.txt or noindex
    REFUSED = "refused"  # by the address guard
    BLOCKED = "blocked"  # by the blocklist
    SCRIPT_ONLY = "script_only"
    CHALLENGE = "challenge"
    PARKED = "parked"
    EMPTY = "empty"


class Stage(IntEnum):
    """What a visit is for. Lower stages go first."""

    FIRST_PAGES = 0  # go on with them after a break
    START = 1  # begin at the home page
    RETRY = 2  # ask again for the pages that failed
    FURTHER = 3  # an operator's further pages
    RENDER = 4  # pages that need a browser


class CrawlError(Exception):
    """Why a page or a site could not be read, in words for a curator. DEFERRED means: may pass."""

    def __init__(self, status: Status, reason: str, wait: float = 0) -> None:
        super().__init__(reason)
        self.status = status
        self.reason = reason
        self.wait = wait  # the least seconds before another try


class NoConnectionError(CrawlError):
    """Nothing answered on that port."""


class PauseError(Exception):
    """The visit must wait too long. It goes on at `until`, from the replies that it has."""

    def __init__(self, until: float, reason: str) -> None:
        super().__init__(reason)
        self.until = until
        self.reason = reason


def pack(content: bytes) -> bytes:
    return isal_zlib.compress(content, 1, _GZIP)


def unpack(packed: bytes | memoryview) -> bytes:
    return isal_zlib.decompress(packed, _GZIP) if packed else b""


@dataclass(slots=True)
class Reply:
    status: int
    packed: bytes = b""  # the body, gzipped, as UTF-8 if text; empty if it was not worth reading
    location: str = ""
    etag: str = ""
    last_modified: str = ""
    robots_tag: str = ""
    retry_after: float | None = None
    content_type: str = ""
    unread: bytes = b""  # the body before packing, which spares its first reader the unpacking

    def body(self) -> bytes:
        body, self.unread = self.unread, b""
        return body or unpack(self.packed)

    def head(self) -> dict[str, object]:
        names = (x.name for x in fields(self) if x.name not in ("packed", "unread"))
        return {name: getattr(self, name) for name in names}
