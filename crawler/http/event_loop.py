"""The event loop that fetching runs on, and deadlines that our own load cannot trip."""

import asyncio
import socket
from collections.abc import Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, Self, cast

import uvloop

_NAME_LOOKUP_THREADS = 100
_BEAT_SECONDS = 0.05


class _Loop(uvloop.Loop):
    def __init__(self) -> None:
        super().__init__()
        # Not the default executor, whose shutdown waits for dead domains and is noisy if cut short.
        self._lookups = ThreadPoolExecutor(_NAME_LOOKUP_THREADS)
        self.waited = 0.0  # a clock that nearly stands still while the loop is kept busy
        self.deadlines: set[Deadline] = set()
        self.call_soon(self._beat)

    def _beat(self) -> None:
        self.waited += _BEAT_SECONDS
        for deadline in [x for x in self.deadlines if x.ends_at < self.waited]:
            deadline.expire()
        self.call_later(_BEAT_SECONDS, self._beat)

    async def getaddrinfo(self, host: Any, port: Any, **options: Any) -> Any:
        """uvloop has two threads for this, and a dead domain blocks one for many seconds."""
        lookup = partial(socket.getaddrinfo, host, port, **options)
        return await self.run_in_executor(self._lookups, lookup)

    def close(self) -> None:
        self._lookups.shutdown(wait=False, cancel_futures=True)
        super().close()


class Deadline:
    """Like asyncio.timeout, but time that the loop spends on other sites hardly counts."""

    __slots__ = ("_loop", "_timeout", "ends_at", "seconds", "spent")

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.spent = 0.0
        self._loop = cast(_Loop, asyncio.get_running_loop())

    async def __aenter__(self) -> Self:
        self._timeout = await asyncio.timeout(None).__aenter__()
        self._run()
        return self

    async def __aexit__(self, *details: Any) -> None:
        self._halt()
        await self._timeout.__aexit__(*details)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For a wait that is of our own making."""
        self._halt()
        try:
            yield
        finally:
            self._run()

    def expire(self) -> None:
        self._loop.deadlines.discard(self)
        if not self._timeout.expired():
            self._timeout.reschedule(0)

    def _run(self) -> None:
        self.ends_at = self._loop.waited + self.seconds - self.spent
        self._loop.deadlines.add(self)

    def _halt(self) -> None:
        self.spent = self.seconds - (self.ends_at - self._loop.waited)
        self._loop.deadlines.discard(self)


def run_on_new_loop(work: Coroutine[Any, Any, None]) -> None:
    with asyncio.Runner(loop_factory=_Loop) as runner:
        runner.get_loop().set_exception_handler(_report_unless_stopping)
        runner.run(work)


def _report_unless_stopping(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    if not isinstance(context.get("exception"), SystemExit):
        loop.default_exception_handler(context)
