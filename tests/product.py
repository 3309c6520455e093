"""An installation of its own, driven through manage.py as users drive it."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from django.conf import settings
from django.db import connection

ROOT = Path(__file__).parent.parent


class Product:
    """Its processes share the test's database, so a test can also look at the tables."""

    def __init__(self, home):
        self.home = home
        home.mkdir()
        (home / "cache").symlink_to(settings.SHARED_CACHE)
        self.env = os.environ | {
            "TOURSCOUT_HOME": str(home),
            "DJANGO_SETTINGS_MODULE": "travelsite.settings",
        }
        database = connection.settings_dict["NAME"]
        if connection.vendor == "sqlite":
            (home / "tourscout.sqlite3").symlink_to(database)
        else:
            self.env["DATABASE_URL"] = f"{self.env['DATABASE_URL'].rpartition('/')[0]}/{database}"
        self._started = []

    def start(self, *words, **env):
        process = subprocess.Popen(
            [sys.executable, str(ROOT / "manage.py"), *map(str, words)],
            env=self.env | env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            process_group=0,
        )
        self._started.append(process)
        return process

    def run(self, *words, check=True, **env):
        process = self.start(*words, **env)
        output, messages = process.communicate(timeout=120)
        assert not check or process.returncode == 0, messages
        return subprocess.CompletedProcess(words, process.returncode, output, messages)

    def rows(self, *words):
        return [json.loads(line) for line in self.run(*words).stdout.splitlines()]

    def stop(self):
        for process in self._started:
            if process.poll() is None:
                process.terminate()
                process.communicate(timeout=30)


def group_is_gone(process):
    """Whether nothing that the command started still runs."""
    listing = subprocess.run(["ps", "-A", "-o", "pgid=,stat="], capture_output=True, text=True)
    members = [line.split() for line in listing.stdout.splitlines()]
    return not any(int(group) == process.pid and state[0] != "Z" for group, state in members)


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return result
