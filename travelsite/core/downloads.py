"""Download a file that the user named by its address, under the crawler's address guard."""

import socket
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool

from travelsite.core.errors import InputError
from travelsite.core.networks import AddressRefusedError, Networks

_QUIET_SECONDS = 30
_CHUNK_BYTES = 1 << 16


def download(
    url: str, target: Path, networks: Networks, user_agent: str, max_bytes: int, seconds: float
) -> str:
    """Save the file as `target` and return the address that it came from in the end."""
    with requests.Session() as session, _GuardedAdapter(networks, seconds) as adapter:
        session.trust_env = False  # a proxy would connect where the guard cannot see
        session.headers["User-Agent"] = user_agent
        session.mount("http://", adapter)
        session.mount("https://", adapter)
        # requests reads a redirect's whole body, however long, unless it is closed first.
        session.hooks["response"].append(lambda r, **_: r.close() if r.is_redirect else None)
        try:
            with session.get(url, stream=True, timeout=_QUIET_SECONDS) as reply:
                if not reply.ok:
                    raise InputError(f"{url}: the server answered {reply.status_code}")
                with target.open("wb") as file:
                    for chunk in reply.iter_content(_CHUNK_BYTES):
                        if file.write(chunk) and file.tell() > max_bytes:
                            raise InputError(f"{url}: larger than {max_bytes >> 20:,} MB")
        except (requests.RequestException, ValueError) as error:
            if not adapter.timed_out:
                raise InputError(f"{url}: {adapter.refusal or _cause(error)}") from error
        if adapter.timed_out:
            raise InputError(f"{url}: the download took more than {seconds:g} seconds")
        return reply.url


def _cause(error: Exception) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "its certificate could not be verified"
    if isinstance(error, requests.TooManyRedirects):
        return "too many redirects"
    return "not a valid address" if isinstance(error, ValueError) else "the connection failed"


class _GuardedAdapter(HTTPAdapter):
    """Opens each socket itself: only to allowed addresses, and only until the deadline."""

    def __init__(self, networks: Networks, seconds: float) -> None:
        super().__init__()
        self.refusal = ""
        self.timed_out = False
        self._networks = networks
        self._sockets: list[socket.socket] = []
        self._timer = threading.Timer(seconds, self._cut_off)
        self._cleanup = ExitStack()
        self.poolmanager.pool_classes_by_scheme = {
            "http": self._guarded(HTTPConnectionPool),
            "https": self._guarded(HTTPSConnectionPool),
        }

    def __enter__(self) -> "_GuardedAdapter":
        self._timer.start()
        self._cleanup.callback(self._timer.cancel)
        return self

    def __exit__(self, *details: object) -> None:
        self._cleanup.close()

    def _guarded(self, pool: Any) -> Any:
        opener = {"_new_conn": lambda connection: self._connect(connection.host, connection.port)}
        guarded = type("Connection", (pool.ConnectionCls,), opener)
        return type("Pool", (pool,), {"ConnectionCls": guarded})

    def _connect(self, host: str, port: int) -> socket.socket:
        failure = OSError("no address")
        for *_, address in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM):
            try:
                self._networks.check(str(address[0]))
                opened = socket.create_connection((str(address[0]), port), _QUIET_SECONDS)
            except OSError as error:
                failure = error
            else:
                # TLS takes the socket over, so keep a second handle for cutting it off.
                self._sockets.append(self._cleanup.enter_context(opened.dup()))
                if self.timed_out:
                    self._cut_off()
                return opened
        if isinstance(failure, AddressRefusedError):
            self.refusal = str(failure)
        raise failure

    def _cut_off(self) -> None:
        self.timed_out = True
        for opened in self._sockets:
            with suppress(OSError):
                opened.shutdown(socket.SHUT_RDWR)
