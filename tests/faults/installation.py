"""The product's programs on a database of their own, for a test to start, watch and kill."""

import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import psycopg
from django.conf import settings

from tests.product import ROOT, eventually
from travelsite.core.work.queues import TASK_BY_QUEUE

PATIENCE = 240  # seconds


class Installation:
    """Each program has a home of its own when the mode is distributed, since such machines share
    no disk."""

    def __init__(self, folder, database_url="", postgres=None, redis=None):
        self.folder, self.postgres, self.redis = folder, postgres, redis
        self.database_url, self.database_file = database_url, folder / "home-0/tourscout.sqlite3"
        self.env = os.environ | {
            "DJANGO_SETTINGS_MODULE": "travelsite.settings",
            "DATABASE_URL": database_url,
            "REDIS_URL": redis.url if redis else "",
            "TOURSCOUT_THUMBNAILS": "false",
        }
        self.programs = []
        self._next_home()

    def _next_home(self):
        home = self.folder / f"home-{len(self.programs) if self.database_url else 0}"
        if not home.exists():
            home.mkdir()
            (home / "cache").symlink_to(settings.SHARED_CACHE)
        return home

    def start(self, *words, **options):
        home = self._next_home()
        program = subprocess.Popen(
            [sys.executable, ROOT / "manage.py", *map(str, words)],
            env=self.env | {"TOURSCOUT_HOME": str(home)},
            cwd=home,
            text=True,
            process_group=0,
            **options,
        )
        self.programs.append(program)
        return program

    def run(self, *words):
        program = self.start(*words, stdout=subprocess.PIPE)
        output = program.communicate(timeout=PATIENCE)[0]
        assert program.returncode == 0
        return output

    def start_workers(self):
        program = self.start("worker", "--scheduler")
        eventually(lambda: len(children_of([program.pid])) > len(TASK_BY_QUEUE), PATIENCE)

    def running(self):
        return [program.pid for program in self.programs if program.poll() is None]

    def kill_everything(self):
        for pid in self.running():
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
        for program in self.programs:
            program.wait()

    def connect(self):
        if self.database_url:
            return closing(psycopg.connect(self.database_url))
        return closing(sqlite3.connect(self.database_file, timeout=30))

    def value(self, query):
        with self.connect() as database:
            return database.execute(query).fetchone()[0]

    def count(self, rows):
        return self.value(f"SELECT count(*) FROM {rows}")


def children_of(parents):
    words = ["ps", "-o", "pid=", "--ppid", ",".join(map(str, parents))]
    return [int(pid) for pid in subprocess.run(words, capture_output=True).stdout.split()]


def python(code):
    """The words that run `code` inside the product."""
    return ["shell", "-v0", "-c", code]
