"""Time requests through Django's whole stack, in this process."""

import statistics
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.test import Client

from benchmarks.catalog import cpu_seconds
from benchmarks.measures import Measured

Subjects = Mapping[str, Any]


@dataclass(frozen=True)
class Request:
    """In the path and the data, each {name} stands for a subject, such as a site's number."""

    path: str
    data: Mapping[str, str] | None = None  # if given, it is posted
    status: int = 200
    note: str = field(default="", kw_only=True)

    def __str__(self) -> str:
        method = "GET" if self.data is None else "POST"
        return f"{method} {self.path}" + (self.note and f" ({self.note})")

    def send(self, client: Client, subjects: Subjects) -> None:
        path = self.path.format_map(subjects)
        if self.data is None:
            reply = client.get(path)
        else:
            # A value that is only a {name} becomes the subject itself: a list or a file, too.
            data = {
                key: subjects[value[1:-1]] if value.startswith("{") else value
                for key, value in self.data.items()
            }
            as_json: Any = {"content_type": "application/json"} if path.startswith("/api/") else {}
            reply = client.post(path, data, **as_json)
        if reply.status_code != self.status:
            sys.exit(f"{self} answered {reply.status_code}, not {self.status}, for {path}")
        reply.getvalue()  # a streamed reply does its work now


def client_of(user: Any = None, **headers: str) -> Client:
    client = Client(headers={"host": "localhost"} | headers)
    if user:
        client.force_login(user)
    return client


def time_request(
    client: Client, request: Request, draw: Callable[[], Subjects], repeats: int
) -> Measured:
    """Medians after one request to warm up, and what one more allocates at its peak."""

    def once(subjects: Subjects) -> tuple[float, float]:
        with nullcontext() if request.data is None else _rolled_back():
            wall, cpu = time.perf_counter(), cpu_seconds()
            request.send(client, subjects)
            return time.perf_counter() - wall, cpu_seconds() - cpu

    once(draw())
    walls, cpus = zip(*(once(draw()) for _ in range(repeats)), strict=True)
    subjects = draw()
    tracemalloc.start()
    once(subjects)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Measured(statistics.median(walls), statistics.median(cpus), peak / 2**20)


@contextmanager
def _rolled_back() -> Iterator[None]:
    """So that each repeat meets the same data, and starts no work."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
