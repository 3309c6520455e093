"""Start Celery workers as child processes, keep them alive, and leave none behind."""

import gc
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable
from functools import partial
from multiprocessing.process import BaseProcess
from types import FrameType
from typing import Self

from django.db import connections

from travelsite.core.work.leases import free_dead_leases
from travelsite.core.work.queues import celery_app

logger = logging.getLogger(__name__)

_GRACE_SECONDS = 8
_RESTART_SECONDS = 1


def workers_for(queues: Iterable[str]) -> dict[str, Callable[[], None]]:
    return {f"{queue} worker": partial(_work, queue) for queue in queues}


def run_scheduler() -> None:
    from celery.beat import Scheduler, Service

    # The plain scheduler keeps no file: what is due is in the database.
    Service(app=celery_app(), scheduler_cls=Scheduler).start()


class Children:
    """Runs each function in a process of its own while the `with` block lasts."""

    def __init__(self, functions: dict[str, Callable[[], None]]) -> None:
        self._functions = functions
        self._running: dict[str, tuple[BaseProcess, float]] = {}

    def __enter__(self) -> Self:
        # SIGINT too, since a shell starts background programs with it ignored.
        stops = (signal.SIGINT, signal.SIGTERM)
        self._old_handlers = {x: signal.signal(x, signal.default_int_handler) for x in stops}
        celery_app().loader.import_default_modules()  # once here, not once in every child
        for name in self._functions:
            self._start(name)
        return self

    def __exit__(self, *details: object) -> None:
        processes = [process for process, _ in self._running.values()]
        deadline = time.monotonic() + _GRACE_SECONDS
        try:
            for process in processes:
                process.terminate()
            for process in processes:
                process.join(max(0, deadline - time.monotonic()))
        finally:
            for process in processes:
                process.kill()
                process.join()
            for number, handler in self._old_handlers.items():
                signal.signal(number, handler)

    def restart_dead(self) -> None:
        for name, (process, started) in list(self._running.items()):
            if not process.is_alive() and time.monotonic() > started + _RESTART_SECONDS:
                logger.warning("The %s ended (%s); starting it again.", name, process.exitcode)
                self._start(name)

    def _start(self, name: str) -> None:
        free_dead_leases()
        connections.close_all()  # a child must not share its parent's connection
        # Forking spares each child the cost of starting Django again.
        process = multiprocessing.get_context("fork").Process(
            target=_run_child, args=(self._functions[name], os.getpid()), name=name
        )
        process.start()
        self._running[name] = process, time.monotonic()


def _run_child(function: Callable[[], None], parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches all; the parent does the stopping
    signal.signal(signal.SIGTERM, _stop)
    threading.Thread(target=_end_with_parent, args=(parent,), daemon=True).start()
    # Workers make millions of short-lived objects and few cycles; by default the collector would
    # walk all of Django again and again.
    gc.freeze()
    gc.set_threshold(100_000, 10, 10)
    function()


def _stop(number: int, frame: FrameType | None) -> None:
    """Unwind whatever is running, so that it gives its leases back."""
    from celery.exceptions import WorkerTerminate

    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise WorkerTerminate(0)  # the one kind of SystemExit that Celery lets out of a task


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    os._exit(1)


def _work(queue: str) -> None:
    app = celery_app()
    app.WorkController(
        app=app,
        hostname=f"{queue}-{os.getpid()}@{os.uname().nodename}",
        queues=[queue],
        pool_cls="solo",
        concurrency=1,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
