"""Websites on loopback for tests to crawl."""

import itertools
import socketserver
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler

_addresses = (f"127.9.{n // 250}.{n % 250 + 1}" for n in itertools.count())


def page(title, body="", links=(), head=""):
    anchors = "".join(f'<a href="{href}">more</a> ' for href in links)
    return f"<!doctype html><title>{title}</title>{head}<h1>{title}</h1><p>{body}</p>{anchors}"


@dataclass
class Answer:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(location, status=302):
    return Answer(status=status, headers={"Location": location})


@dataclass
class Request:
    path: str
    headers: dict
    started: float
    ended: float = 0


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):
            super().handle()

    def do_GET(self):
        request = Request(self.path, dict(self.headers), time.monotonic())
        self.server.requests.append(request)
        routes = self.server.routes
        answer = routes.get(self.path, routes.get("*", Answer("Not found", 404)))
        if callable(answer):
            answer = answer(self)
        request.ended = time.monotonic()
        if answer is None:  # the route has written to the socket itself
            self.close_connection = True
            return
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        self.send_response(answer.status)
        headers = {"Content-Type": "text/html", "Content-Length": len(body)} | answer.headers
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *details):
        pass


class Website(socketserver.ThreadingTCPServer):
    """`routes` maps a path, or "*", to HTML, bytes, an Answer or a function of the handler."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, routes, host=None, port=0, tls=None):
        super().__init__((host or next(_addresses), port), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.routes = routes
        self.requests = []
        self.host, self.port = self.server_address
        self.url = f"http{'s' if tls else ''}://{self.host}:{self.port}/"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def stop(self):
        self.shutdown()
        self.server_close()
