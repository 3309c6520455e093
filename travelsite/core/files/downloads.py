"""Download a file that the user named by its address, under the address guard."""

import asyncio
from pathlib import Path

import aiohttp

from travelsite.core.errors import InputError
from travelsite.core.networks import AddressRefusedError, Networks
from travelsite.core.tls import tls_context

_QUIET_SECONDS = 30
_CHUNK_BYTES = 1 << 16


def download(
    url: str, target: Path, networks: Networks, user_agent: str, max_bytes: int, seconds: float
) -> str:
    """Save the file as `target` and return the address that it came from in the end."""

    async def save() -> str:
        connector = aiohttp.TCPConnector(socket_factory=networks.open_socket, ssl=tls_context())
        timeout = aiohttp.ClientTimeout(seconds, connect=_QUIET_SECONDS, sock_read=_QUIET_SECONDS)
        async with (
            aiohttp.ClientSession(connector=connector, timeout=timeout) as session,
            session.get(url, headers={"User-Agent": user_agent}) as reply,
        ):
            if not reply.ok:
                raise InputError(f"{url}: the server answered {reply.status}")
            with target.open("wb") as file:
                async for chunk in reply.content.iter_chunked(_CHUNK_BYTES):
                    if file.write(chunk) and file.tell() > max_bytes:
                        raise InputError(f"{url}: larger than {max_bytes >> 20:,} MB")
            return str(reply.url)

    try:
        return asyncio.run(save())
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        raise InputError(f"{url}: {_cause(error, seconds)}") from error


def _cause(error: Exception, seconds: float) -> str:
    match error:
        case aiohttp.ClientConnectorCertificateError():
            return "its certificate could not be verified"
        case aiohttp.ClientConnectorError() if AddressRefusedError.CAUSE in str(error.os_error):
            return f"its address {AddressRefusedError.CAUSE}"
        case aiohttp.TooManyRedirects():
            return "too many redirects"
        case aiohttp.ServerTimeoutError():
            return f"the server was silent for {_QUIET_SECONDS} seconds"
        case TimeoutError():
            return f"the download took more than {seconds:g} seconds"
        case ValueError():
            return "not a valid address"
        case _:
            return "the connection failed"
