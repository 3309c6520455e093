"""Run and measure the product's commands in a home that is thrown away."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

MANAGE = Path(__file__).parent.parent / "manage.py"


@dataclass
class Measured:
    output: str
    seconds: float
    cpu_seconds: float  # of the command and its workers
    peak_megabytes: float  # of the largest of those processes


def measure(*command: object, env: dict[str, str] | None = None) -> Measured:
    started = time.monotonic()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        process = subprocess.Popen(list(map(str, command)), env=env, stdout=output, stderr=messages)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        output.seek(0)
        messages.seek(0)
        if process.returncode:
            sys.exit(messages.read())
        cpu = usage.ru_utime + usage.ru_stime
        return Measured(output.read(), time.monotonic() - started, cpu, usage.ru_maxrss / 1024)


@dataclass
class Installation:
    folder: Path
    env: dict[str, str]

    def run(self, *words: object) -> Measured:
        return measure(sys.executable, MANAGE, *words, env=self.env)

    def file(self, name: str, lines: list[str]) -> Path:
        (self.folder / name).write_text("\n".join(lines) + "\n")
        return self.folder / name


@contextmanager
def installation(**settings: str) -> Iterator[Installation]:
    """On SQLite, whatever the environment names, and allowed to crawl loopback alone."""
    with tempfile.TemporaryDirectory(prefix="tourscout-benchmark-") as folder:
        own = {"DATABASE_URL": "", "REDIS_URL": "", "TOURSCOUT_CRAWL_NETWORKS": "127.0.0.0/8"}
        env = os.environ | own | {"TOURSCOUT_HOME": f"{folder}/home"} | settings
        made = Installation(Path(folder), env)
        made.run("migrate")
        yield made
