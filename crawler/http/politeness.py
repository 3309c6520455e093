"""One request at a time to a host, and never faster than its delay.

A worker may ask a host only while it holds the host's lease. This module keeps the order among
one worker's visits, and tells the runner which leases to take and to give back.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from crawler.outcomes import PauseError

_LONGEST_QUEUE_SECONDS = 45


@dataclass(slots=True)
class HostTurns:
    not_before: float  # as time.time(), since it is stored for other workers
    delay: float
    last_request_ended: float = 0
    visitors: int = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def ready_at(self) -> float:
        return max(self.not_before, self.last_request_ended + self.delay)


class Politeness:
    def __init__(self, delay: float, longest_wait: float) -> None:
        self._delay = delay
        self._longest_wait = max(longest_wait, delay)
        self._leased: dict[str, HostTurns] = {}
        self._wanted: dict[str, list[asyncio.Future[HostTurns]]] = {}

    def wanted(self) -> list[str]:
        """Hosts that visits were redirected to, and whose leases they wait for."""
        self._wanted = {
            host: waiting
            for host, futures in self._wanted.items()
            if (waiting := [future for future in futures if not future.done()])
        }
        return list(self._wanted)

    def grant(self, ready_at_by_host: Mapping[str, float]) -> None:
        for host, ready_at in ready_at_by_host.items():
            turns = self._leased.setdefault(host, HostTurns(ready_at, self._delay))
            for future in self._wanted.pop(host, ()):
                if not future.done():
                    turns.visitors += 1
                    future.set_result(turns)

    def take_idle(self) -> dict[str, float]:
        """Forget the hosts that nobody visits any more; return when each may be asked again."""
        idle = [host for host, turns in self._leased.items() if not turns.visitors]
        return {host: self._leased.pop(host).ready_at for host in idle}

    async def join(self, host: str) -> HostTurns:
        """Become a visitor of the host, until `leave`."""
        if turns := self._leased.get(host):
            turns.visitors += 1
            return turns
        future: asyncio.Future[HostTurns] = asyncio.get_running_loop().create_future()
        self._wanted.setdefault(host, []).append(future)
        await asyncio.wait([future], timeout=_LONGEST_QUEUE_SECONDS)
        if future.cancel():
            raise _busy()
        return future.result()

    def leave(self, turns: HostTurns) -> None:
        turns.visitors -= 1

    @asynccontextmanager
    async def turn(self, turns: HostTurns, keeps_delay: bool = True) -> AsyncIterator[None]:
        """What a page in the browser asks for is part of that page's load, and keeps no delay."""
        if turns.lock.locked() and turns.visitors * turns.delay > _LONGEST_QUEUE_SECONDS:
            raise _busy()
        async with turns.lock:
            while (wait := (turns.ready_at if keeps_delay else turns.not_before) - time.time()) > 0:
                if wait > self._longest_wait:
                    raise PauseError(turns.ready_at, asks_to_wait(wait))
                await asyncio.sleep(wait)
            try:
                yield
            finally:
                turns.last_request_ended = time.time()


def _busy() -> PauseError:
    return PauseError(time.time(), "Other sites on the same host are being read.")


def asks_to_wait(seconds: float) -> str:
    return f"The site asks crawlers to wait {_spoken(seconds)}."


def _spoken(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} seconds"
