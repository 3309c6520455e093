"""The website, the workers and the scheduler as one group of processes."""

import os
import socket
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from django.conf import settings

from travelsite.core.errors import InputError
from travelsite.core.work.processes import Children, run_scheduler, workers_for
from travelsite.core.work.queues import TASK_BY_QUEUE

_THREADS = 8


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


def web_server(listener: socket.socket) -> dict[str, Callable[[], None]]:
    return {"web server": partial(_serve_web, listener)}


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

    from travelsite.wsgi import application

    options: dict[str, Any] = {"url_scheme": "https" if settings.IS_HTTPS else "http"}
    if settings.TRUSTED_PROXY:
        # Login and suggestion limits go by the visitor's address, which only the proxy knows.
        options["trusted_proxy"] = settings.TRUSTED_PROXY
        options["trusted_proxy_headers"] = {"x-forwarded-for", "x-forwarded-proto"}
    waitress.serve(
        application, sockets=[listener], threads=_THREADS, ident=None, _quiet=True, **options
    )
