"""Serve generated websites on loopback, each at an address of its own. Linux only."""

import asyncio
import multiprocessing
import resource
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from isal import igzip

# From a site's number, a path and every site's address, to a page, a PNG or None for a 404.
Pages = Callable[[int, str, list[str]], str | bytes | None]

NETWORK = "127.2.0.0/16"


@contextmanager
def serve(sites: int, pages: Pages, latency: float = 0.02) -> Iterator[list[str]]:
    """Yield the sites' addresses. The server is a process apart, so it is never measured."""
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 65536), hard))
    listeners = [socket.create_server((f"127.2.{n // 250}.{n % 250 + 1}", 0)) for n in range(sites)]
    urls = ["http://{}:{}/".format(*listener.getsockname()) for listener in listeners]

    async def answer(site: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
                await asyncio.sleep(latency)
                found = pages(site, path, urls)
                if isinstance(found, bytes):
                    kind, content = b"image/png", found
                else:
                    kind, content = b"text/html; charset=utf-8", (found or "Not found").encode()
                body = igzip.compress(content, 1)
                writer.write(
                    b"HTTP/1.1 %s\r\nContent-Type: %s\r\n"
                    b"Content-Encoding: gzip\r\nContent-Length: %d\r\n\r\n%s"
                    % (b"200 OK" if found else b"404 Not Found", kind, len(body), body)
                )
        writer.close()

    async def run() -> None:
        for site, listener in enumerate(listeners):
            await asyncio.start_server(partial(answer, site), sock=listener)
        await asyncio.Event().wait()

    server = multiprocessing.get_context("fork").Process(target=lambda: asyncio.run(run()))
    server.start()
    for listener in listeners:
        listener.close()
    try:
        yield urls
    finally:
        server.kill()
        server.join()
