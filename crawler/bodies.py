"""Read a reply's body within a bound, and keep it as the server packed it.

aiohttp could unpack it, but then every page would have to be packed again for storing.
"""

import aiohttp
from isal import igzip_lib

_FORMATS = {
    "gzip": igzip_lib.DECOMP_GZIP,
    "x-gzip": igzip_lib.DECOMP_GZIP,
    "deflate": igzip_lib.DECOMP_ZLIB,
}
_NOT_ASKED_FOR = ("br", "zstd")


class Body:
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._stream = response.content
        self._encoding = response.headers.get("Content-Encoding", "").lower()
        form = _FORMATS.get(self._encoding)
        self._unpacker = igzip_lib.IgzipDecompressor(form) if form else None
        self._sent, self._unpacked = bytearray(), bytearray()

    @property
    def size(self) -> int:
        """As sent or unpacked, whichever is more: a packed stream can be endless and empty."""
        return max(len(self._sent), len(self._unpacked))

    @property
    def has_more(self) -> bool:
        return self._holds_more() or not self._stream.at_eof()

    @property
    def content(self) -> bytes:
        return bytes(self._unpacked if self._unpacker else self._sent)

    def packed_as_sent(self, content: bytes) -> bytes:
        """Empty unless the server sent a whole gzip stream of exactly this content."""
        is_gzip = self._unpacker and self._unpacker.eof and self._encoding != "deflate"
        is_same = is_gzip and len(self._sent) < len(content) and self._unpacked == content
        return bytes(self._sent) if is_same else b""

    async def read_up_to(self, size: int) -> None:
        if self._encoding in _NOT_ASKED_FOR:
            raise aiohttp.ClientPayloadError(self._encoding)
        while self.size < size and self.has_more:
            chunk = b"" if self._holds_more() else await self._stream.readany()
            self._sent += chunk
            # What follows the end, such as a cache's comment, is ignored, as in browsers.
            if self._unpacker and not self._unpacker.eof:
                try:
                    self._unpacked += self._unpacker.decompress(chunk, size - len(self._unpacked))
                except igzip_lib.IsalError as error:  # type: ignore[misc]
                    raise aiohttp.ClientPayloadError(error) from error

    def _holds_more(self) -> bool:
        return bool(self._unpacker and not (self._unpacker.needs_input or self._unpacker.eof))
