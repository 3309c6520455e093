"""A PostgreSQL and a Redis of a test's own, which it may stop and start."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest

from tests.faults.installation import children_of
from tests.product import eventually

# PostgreSQL refuses to run as root.
_AS_OWNER = {"user": "postgres", "cwd": "/"} if os.geteuid() == 0 else {}


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres:
    def __init__(self):
        found = shutil.which("pg_ctl") or max(
            Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None
        )
        if not found:
            pytest.skip("PostgreSQL is not installed")
        self._program, self._folder, port = found, tempfile.mkdtemp(), _free_port()
        if _AS_OWNER:
            shutil.chown(self._folder, "postgres")
        self._address = f"postgres://tourscout@127.0.0.1:{port}"
        self._pid_file = Path(self._folder, "data/postmaster.pid")
        self._options = f"-h 127.0.0.1 -p {port} -k {self._folder}"
        self._control("initdb", "-o", "-U tourscout -A trust -E UTF8 --no-sync")
        self.start()

    def _control(self, *words):
        data, log = f"{self._folder}/data", f"{self._folder}/log"
        subprocess.run(
            [self._program, "-s", "-D", data, "-l", log, *words], check=True, **_AS_OWNER
        )

    def new_database(self, template="template0"):
        name = f"db_{uuid.uuid4().hex}"
        with psycopg.connect(f"{self._address}/postgres", autocommit=True) as server:
            server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"{self._address}/{name}"

    def start(self):
        self._control("start", "--wait", "-o", self._options)

    def crash(self):
        self._control("stop", "-m", "immediate")

    def fill_disk(self):
        """Until it is started again, none of its processes can write to a file."""
        parent = int(self._pid_file.read_text().split()[0])
        for pid in [parent, *children_of([parent])]:
            subprocess.run(["prlimit", "--pid", str(pid), "--fsize=0"], **_AS_OWNER)

    def is_running(self):
        return self._pid_file.exists()

    def close(self):
        self.crash()
        shutil.rmtree(self._folder)


class Redis:
    def __init__(self):
        if not shutil.which("redis-server"):
            pytest.skip("Redis is not installed")
        self._port = str(_free_port())
        self.url = f"redis://127.0.0.1:{self._port}/0"
        self.start()

    def ask(self, word):
        return (
            subprocess.run(["redis-cli", "-p", self._port, word], capture_output=True).returncode
            == 0
        )

    def start(self):
        words = ["redis-server", "--bind", "127.0.0.1", "--port", self._port, "--save", ""]
        self._process = subprocess.Popen(words, stdout=subprocess.DEVNULL)
        eventually(lambda: self.ask("ping"))

    def close(self):
        self._process.kill()
        self._process.wait()
