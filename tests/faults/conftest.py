import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, suppress

import psycopg
import pytest
from django.conf import settings

from tests.faults.services import Postgres, Redis
from tests.product import ROOT


class Installation:
    """Workers and a scheduler on a database of their own. Each program has a home of its own too
    when the mode is distributed, since such machines share no disk."""

    def __init__(self, folder, postgres=None, redis=None):
        self.folder, self.postgres, self.redis = folder, postgres, redis
        self.env = os.environ | {
            "DJANGO_SETTINGS_MODULE": "travelsite.settings",
            "DATABASE_URL": postgres.url if postgres else "",
            "REDIS_URL": redis.url if redis else "",
            "TOURSCOUT_THUMBNAILS": "false",
        }
        self.programs = []
        self.run("migrate")

    def start(self, *words):
        home = self.folder / f"home-{len(self.programs) if self.postgres else 0}"
        if not home.exists():
            home.mkdir()
            (home / "cache").symlink_to(settings.SHARED_CACHE)
        program = subprocess.Popen(
            [sys.executable, ROOT / "manage.py", *map(str, words)],
            env=self.env | {"TOURSCOUT_HOME": str(home)},
            process_group=0,
        )
        self.programs.append(program)
        return program

    def run(self, *words):
        assert self.start(*words).wait(timeout=300) == 0

    def start_workers(self):
        return self.start("worker", "--scheduler")

    def children(self):
        """The processes that the programs have forked."""
        parents = ",".join(str(x.pid) for x in self.programs if x.poll() is None)
        listing = subprocess.run(["ps", "-o", "pid=", "--ppid", parents], capture_output=True)
        return [int(pid) for pid in listing.stdout.split()]

    def kill_everything(self):
        for program in self.programs:
            if program.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(program.pid, signal.SIGKILL)
                program.wait()

    def count(self, rows):
        if self.postgres:
            database = psycopg.connect(self.postgres.url)
        else:
            database = sqlite3.connect(self.folder / "home-0" / "tourscout.sqlite3", timeout=30)
        with closing(database):
            return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


@pytest.fixture
def installation(request, tmp_path):
    with ExitStack() as stack:
        kinds = (Postgres, Redis) if request.param == "distributed" else ()
        made = Installation(tmp_path, *(stack.enter_context(closing(kind())) for kind in kinds))
        stack.callback(made.kill_everything)
        yield made
