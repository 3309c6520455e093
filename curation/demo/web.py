"""Serve the sample sites on loopback, each at an address of its own."""

import errno
import selectors
import socket
import socketserver
import threading
from contextlib import ExitStack, suppress
from hashlib import sha256
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any, Self

from curation.demo.content import SampleSite, sample_sites
from curation.demo.pages import picture_path, render, script_files

# Never 127.0.0.1: the demo's crawler may reach these addresses, and must not reach the demo itself.
_ADDRESS = "127.77.0.{}"
_IPV6_LOOPBACK = "::1"
_POLL_SECONDS = 0.1


class SampleWeb:
    """A context manager; its attributes are set on entry. Port 0 takes any free port."""

    urls: list[str]  # the seed list
    directory_url: str
    networks: list[str]  # exactly the addresses that it listens on
    truth: dict[str, tuple[bool, list[str]]]  # operator or not, and types; unlisted sites too

    def __init__(self, port: int = 0) -> None:
        self._port = port

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            servers = self._listen(stack)
            sites = {server.url: server.site for server in servers}
            operators = {url: site for url, site in sites.items() if site.is_operator}
            for server in servers:
                server.pages = render(server.site, operators)
            self.urls = [url for url, site in sites.items() if site.listed]
            self.directory_url = next(url for url, site in sites.items() if site.directory)
            self.networks = list(dict.fromkeys(server.network for server in servers))
            self.truth = {url: (site.is_operator, list(site.types)) for url, site in sites.items()}

            stopping = threading.Event()
            thread = threading.Thread(target=_accept, args=(servers, stopping), daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(stopping.set)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _listen(self, stack: ExitStack) -> list["_SiteServer"]:
        servers: list[_SiteServer] = []
        own_addresses = _has_many_loopback_addresses()
        for n, site in enumerate(sample_sites()):
            if own_addresses:
                host, port = _ADDRESS.format(n + 1), servers[0].port if servers else self._port
            else:
                host, port = _IPV6_LOOPBACK, self._port + n if self._port else 0
            servers.append(stack.enter_context(_SiteServer(site, host, port)))
        return servers


def _has_many_loopback_addresses() -> bool:
    """Linux and Windows answer on all of 127.0.0.0/8; macOS only on 127.0.0.1."""
    with socket.socket() as probe:
        try:
            probe.bind((_ADDRESS.format(1), 0))
        except OSError as error:
            if error.errno != errno.EADDRNOTAVAIL:
                raise
            return False
    return True


def _accept(servers: list["_SiteServer"], stopping: threading.Event) -> None:
    """One thread waits on all the sites; each connection then gets a thread of its own."""
    with selectors.DefaultSelector() as selector:
        for server in servers:
            selector.register(server, selectors.EVENT_READ, server)
        while not stopping.is_set():
            for key, _ in selector.select(_POLL_SECONDS):
                key.data.handle_request()


class _SiteServer(socketserver.ThreadingTCPServer):
    """Not http.server's own class, which looks its address up in the DNS as it starts."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 64
    timeout = 0

    def __init__(self, site: SampleSite, host: str, port: int) -> None:
        is_ipv6 = host == _IPV6_LOOPBACK
        self.address_family = socket.AF_INET6 if is_ipv6 else socket.AF_INET
        super().__init__((host, port), _Handler)
        self.site = site
        self.pages: dict[str, str] = {}
        self.port: int = self.socket.getsockname()[1]
        self.url = f"http://[{host}]:{self.port}/" if is_ipv6 else f"http://{host}:{self.port}/"
        self.network = f"{host}/{128 if is_ipv6 else 32}"

    def file(self, path: str) -> tuple[str, bytes] | None:
        """The content type and the body."""
        if path in self.pages:
            return "text/html; charset=utf-8", self.pages[path].encode()
        if path == "/robots.txt":
            return "text/plain; charset=utf-8", self.site.robots.encode()
        for number, tour in enumerate(self.site.tours, 1):
            if path == picture_path(number):
                from curation.demo.pictures import landscape  # Pillow is slow to import

                return "image/png", landscape(self.site.scenery, tour.name)
        return script_files(self.site).get(path)


class _Handler(BaseHTTPRequestHandler):
    server: _SiteServer
    timeout = 10

    def handle(self) -> None:
        with suppress(ConnectionError):  # a crawler that is stopped hangs up
            super().handle()

    def do_GET(self) -> None:
        file = self.server.file(self.path.partition("?")[0])
        if file is None:
            self.send_error(HTTPStatus.NOT_FOUND, explain="This invented site has no such page")
            return
        content_type, body = file
        etag = f'"{sha256(body).hexdigest()[:16]}"'
        unchanged = self.headers.get("If-None-Match") == etag
        self.send_response(HTTPStatus.NOT_MODIFIED if unchanged else HTTPStatus.OK)
        self.send_header("ETag", etag)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if not unchanged:
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the demo's terminal for the crawl's own progress."""
