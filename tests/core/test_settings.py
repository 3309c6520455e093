"""What an installation does with nothing set."""

import json
import os
import re
import socket
import stat
import subprocess
import sys

import pytest

from tests.product import ROOT

SHOW = """
import json
from travelsite import settings as s
loopback = s.CRAWL_NETWORKS.allow("127.0.0.1")
print(json.dumps([s.DEBUG, s.SECRET_KEY, s.ALLOWED_HOSTS, loopback, s.CRAWL_DELAY]))
"""


def run(home, *words, **settings):
    env = {"PATH": os.environ["PATH"], "TOURSCOUT_HOME": str(home), "TOURSCOUT_BROWSER": "off"}
    env |= settings
    return subprocess.run(
        [sys.executable, *words], env=env, cwd=ROOT, capture_output=True, text=True, timeout=120
    )


def test_the_defaults_are_safe(tmp_path):
    first, again, other = (json.loads(run(tmp_path / x, "-c", SHOW).stdout) for x in "aab")
    debug, key, hosts, allows_loopback, delay = first
    assert (debug, hosts, allows_loopback, delay) == (
        False,
        ["localhost", "127.0.0.1", "[::1]"],
        False,
        1,
    )
    assert again[1] == key != other[1]
    assert len(key) >= 50
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "a").iterdir()}
    assert modes == {"secret-key": 0o600, "tourscout.sqlite3": 0o600}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TOURSCOUT_CRAWL_DELAY", "-1"),
        ("TOURSCOUT_CRAWL_NETWORKS", "everything"),
        ("TOURSCOUT_CRAWL_PAGES", "0"),
        ("TOURSCOUT_PUBLIC_URL", "https://[tours"),
        ("TOURSCOUT_PUBLIC_URL", "https://tours.example/directory"),
        ("TOURSCOUT_TRUSTED_PROXY", "the proxy"),
        ("DATABASE_URL", "tourscout.db"),
        ("REDIS_URL", "sentinel://127.0.0.1:1"),
        ("REDIS_URL", "redis://127.0.0.1:1?colour=red"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, name, value):
    done = run(tmp_path, "manage.py", "export_sites", **{name: value})
    assert done.returncode == 1
    assert done.stderr.startswith(f"Wrong setting: {name}: ")


def test_a_deployment_behind_a_proxy_passes_djangos_check(tmp_path):
    words = ("manage.py", "check", "--deploy", "--fail-level", "WARNING")
    done = run(tmp_path, *words, TOURSCOUT_PUBLIC_URL="https://tours.example")
    assert done.returncode == 0, done.stderr


def test_a_redis_that_never_answers_is_given_up_on(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"redis://127.0.0.1:{silent.getsockname()[1]}/0"
        done = run(tmp_path, "manage.py", "doctor", REDIS_URL=url)
    assert "The broker does not answer" in done.stdout


def test_logs_can_be_json(tmp_path):
    program = "import logging, travelsite.wsgi; logging.getLogger('crawler').warning('a\\nb')"
    entry = json.loads(run(tmp_path, "-c", program, TOURSCOUT_LOG_FORMAT="json").stderr)
    assert (entry["level"], entry["logger"], entry["message"]) == ("WARNING", "crawler", "a\nb")


def test_the_help_lists_each_of_the_products_commands(tmp_path):
    listed = set(re.findall(r"^  (\w+) ", run(tmp_path, "manage.py", "--help").stdout, re.M))
    own = {path.stem for path in ROOT.glob("[!.]*/**/management/commands/[!_]*.py")}
    assert listed == own | {"migrate"}
