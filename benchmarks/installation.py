"""The product in a home and a database that are thrown away."""

import os
import re
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import django

from benchmarks.generated_web import NETWORK
from benchmarks.measures import Measured, Running, measure


@dataclass
class Installation:
    folder: Path  # commands run here
    env: dict[str, str]
    program: Path = Path(__file__).parent.parent / "manage.py"

    def run(self, *words: object, until: Callable[[str], object] | None = None) -> Measured:
        command = sys.executable, self.program, *words
        return measure(*command, until=until, env=self.env, cwd=self.folder)

    def start(self, *words: object, **settings: str) -> Running:
        command = sys.executable, self.program, *words
        return Running(*command, env=self.env | settings, cwd=self.folder)

    def file(self, name: str, lines: list[str]) -> Path:
        (self.folder / name).write_text("\n".join(lines) + "\n")
        return self.folder / name

    def enter(self) -> None:
        """Make it this process's own Django, which a process can do only once."""
        os.environ.update(self.env, DJANGO_SETTINGS_MODULE="travelsite.settings")
        django.setup()


@contextmanager
def installation(server: str = "", migrate: bool = True, **settings: str) -> Iterator[Installation]:
    """It may crawl the generated web alone.

    It is on SQLite, whatever the environment names, unless `server` is a PostgreSQL address.
    """
    with (
        tempfile.TemporaryDirectory(prefix="tourscout-benchmark-") as folder,
        _scratch_database(server) as database_url,
    ):
        own = {
            "DATABASE_URL": database_url,
            "REDIS_URL": "",
            "TOURSCOUT_HOME": f"{folder}/home",
            "TOURSCOUT_DEMO_HOME": f"{folder}/demo",
            "TOURSCOUT_CRAWL_NETWORKS": NETWORK,
            "TOURSCOUT_PUBLIC_URL": "",
        }
        made = Installation(Path(folder), os.environ | own | settings)
        if migrate:
            made.run("migrate")
        yield made


def served_at(messages: str) -> str:
    """The website's address, once `serve` or `demo` has named it."""
    found = re.search(r"Directory: (\S+)\n", messages)
    return found[1] if found else ""


@contextmanager
def _scratch_database(server: str) -> Iterator[str]:
    """A new one beside the database that `server` names, which stays untouched."""
    if not server:
        yield ""
        return
    import psycopg

    name = f"tourscout_benchmark_{uuid.uuid4().hex[:8]}"

    def execute(statement: str) -> None:
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(statement)

    execute(f"CREATE DATABASE {name}")
    try:
        address = urlsplit(server)
        yield f"{address.scheme}://{address.netloc}/{name}?{address.query}"
    finally:
        execute(f"DROP DATABASE {name} WITH (FORCE)")
