"""The website, the workers and the scheduler as one group of processes."""

import gc
import os
import resource
import socket
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from importlib import import_module

from django.conf import settings

from travelsite.core.errors import InputError
from travelsite.core.work.processes import Children, run_scheduler, workers_for
from travelsite.core.work.queues import TASK_BY_QUEUE

# Python runs one thread at a time, so more would only let slow requests share the wait.
_THREADS = 4
_MOST_PROCESSES = 4  # by default: each keeps its own copy of the search columns
_MOST_CONNECTIONS = 10_000  # of one process; an idle one holds no thread
_IDLE_SECONDS = 75  # longer than proxies keep theirs, so that none is closed under a request
_USUAL_COLLECTION = gc.get_threshold()


def listen(host: str, port: int) -> socket.socket:
    """Bind before anything starts, so that a port in use is one clear error."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        cause = os.strerror(number) if (number := getattr(error, "errno", 0) or 0) > 0 else error
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}.") from error


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def web_server(listener: socket.socket, processes: int = 0) -> dict[str, Callable[[], None]]:
    """The processes share the socket. Without a number, there is one for each core."""
    count = processes or min(os.cpu_count() or 1, _MOST_PROCESSES)
    return {f"web server {n + 1}": partial(_serve_web, listener) for n in range(count)}


def background_work() -> dict[str, Callable[[], None]]:
    return workers_for(TASK_BY_QUEUE) | {"scheduler": run_scheduler}


def run_until_stopped(
    processes: Mapping[str, Callable[[], None]], started: Callable[[], None]
) -> None:
    """Ctrl-C or SIGTERM stops them all."""
    with suppress(KeyboardInterrupt), Children(dict(processes)) as children:
        started()
        while True:
            time.sleep(0.5)
            children.restart_dead()


def _serve_web(listener: socket.socket) -> None:
    import waitress

    wsgi = import_module("travelsite.wsgi")  # by name: it loads every app, and core knows none
    wsgi.warm_up()
    # Workers collect rarely. Here, cycles hold large search results until they are collected.
    gc.freeze()
    gc.set_threshold(*_USUAL_COLLECTION)
    files = min(resource.getrlimit(resource.RLIMIT_NOFILE)[1], 2 * _MOST_CONNECTIONS)
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))
    waitress.serve(
        wsgi.application,
        sockets=[listener],
        threads=_THREADS,
        connection_limit=files // 2,
        channel_timeout=_IDLE_SECONDS,
        asyncore_use_poll=True,  # select() fails past 1,024 connections
        url_scheme="https" if settings.IS_HTTPS else "http",
        clear_untrusted_proxy_headers=False,  # travelsite.proxies judges them
        ident=None,
        _quiet=True,
    )
