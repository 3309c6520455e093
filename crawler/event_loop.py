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
    async def getaddrinfo(self, host: Any, port: Any, **options: Any) -> Any:
        """uvloop has two threads for this, and a dead domain blocks one for many seconds."""
        return await self.run_in_executor(None, partial(socket.getaddrinfo, host, port, **options))


def run_on_new_loop(work: Coroutine[Any, Any, None]) -> None:
    with asyncio.Runner(loop_factory=_Loop) as runner:
        runner.get_loop().set_default_executor(ThreadPoolExecutor(_NAME_LOOKUP_THREADS))
        runner.get_loop().set_exception_handler(_report_unless_stopping)
        runner.run(work)


def _report_unless_stopping(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    if not isinstance(context.get("exception"), SystemExit):
        loop.default_exception_handler(context)
