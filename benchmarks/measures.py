"""Measure a command and the processes that it starts."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

_PATIENCE_SECONDS = 600


@dataclass
class Measured:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: str = ""


class Running:
    """A command in the background. Leaving the `with` block stops it."""

    def __init__(self, *command: object, **options: Any) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="tourscout-benchmark-")
        self._output, self._messages = (Path(self._folder.name, x) for x in ("out", "err"))
        self._words, self.started = list(map(str, command)), time.monotonic()
        with self._output.open("w") as output, self._messages.open("w") as messages:
            self._process = subprocess.Popen(self._words, stdout=output, stderr=messages, **options)
        self.root = psutil.Process(self._process.pid)

    def __enter__(self) -> "Running":
        return self

    def __exit__(self, *details: object) -> None:
        self._process.terminate()
        self._process.wait()
        self._folder.cleanup()

    def messages(self) -> str:
        return self._messages.read_text()

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def wait_for(self, is_reached: Callable[[], object], pause: float = 0.02) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not is_reached():
            if self.has_ended() or time.monotonic() > deadline:
                self._fail()
            time.sleep(pause)

    def finish(self) -> tuple[str, float]:
        """Wait for its end. Returns its output and its CPU time, with that of its workers."""
        _, self._process.returncode, usage = os.wait4(self._process.pid, 0)
        if self._process.returncode:
            self._fail()
        return self._output.read_text(), usage.ru_utime + usage.ru_stime

    def _fail(self) -> None:
        said = self._output.read_text()[-2000:] + self.messages()
        sys.exit(f"{' '.join(self._words)} failed:\n{said}")


def measure(
    *command: object, until: Callable[[str], object] | None = None, **options: Any
) -> Measured:
    """A command that never ends is measured until its messages pass the test `until`."""
    with Running(*command, **options) as running, _sampled_megabytes(running.root) as samples:
        if until:
            running.wait_for(lambda: until(running.messages()))
            output, cpu = "", tree_cpu_seconds(running.root)
        else:
            output, cpu = running.finish()
        return Measured(time.monotonic() - running.started, cpu, max(samples), output)


def tree_cpu_seconds(root: psutil.Process) -> float:
    """So far, with the children that have ended."""
    return sum(_of_each(root, lambda process: sum(process.cpu_times()[:4])))


def tree_megabytes(root: psutil.Process) -> float:
    """Proportional set sizes, so that what forked workers share counts once."""
    return sum(_of_each(root, lambda process: process.memory_full_info().pss)) / 2**20


def _of_each(root: psutil.Process, read: Callable[[psutil.Process], float]) -> Iterator[float]:
    with suppress(psutil.NoSuchProcess):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                yield read(process)


@contextmanager
def _sampled_megabytes(root: psutil.Process) -> Iterator[list[float]]:
    samples, ended, started = [0.0], threading.Event(), time.monotonic()

    def sample() -> None:
        # A sample takes milliseconds of CPU, so a long command gets them less often.
        while not ended.wait(min(0.25, 0.02 + (time.monotonic() - started) / 50)):
            samples.append(tree_megabytes(root))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        ended.set()
        sampler.join()
