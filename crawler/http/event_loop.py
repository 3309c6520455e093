"""The event loop that fetching runs on."""

import asyncio
import socket
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import uvloop

_NAME_LOOKUP_THREADS = 100


class _Loop(uvloop.Loop):
    def __init__(self) -> None:
        super().__init__()
        # Not the default executor, whose shutdown waits for dead domains and is noisy if cut short.
        self._lookups = ThreadPoolExecutor(_NAME_LOOKUP_THREADS)

    async def getaddrinfo(self, host: Any, port: Any, **options: Any) -> Any:
        """uvloop has two threads for this, and a dead domain blocks one for many seconds."""
        lookup = partial(socket.getaddrinfo, host, port, **options)
        return await self.run_in_executor(self._lookups, lookup)

    def close(self) -> None:
        self._lookups.shutdown(wait=False, cancel_futures=True)
        super().close()


def run_on_new_loop(work: Coroutine[Any, Any, None]) -> None:
    with asyncio.Runner(loop_factory=_Loop) as runner:
        runner.get_loop().set_exception_handler(_report_unless_stopping)
        runner.run(work)


def _report_unless_stopping(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    if not isinstance(context.get("exception"), SystemExit):
        loop.default_exception_handler(context)
