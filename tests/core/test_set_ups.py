"""Set-ups that people really have, and damaged ones."""

import json
import shutil
import socket
import subprocess
import zipfile

import pytest
import trustme
from django.conf import settings

from tests.core.test_settings import run
from tests.product import eventually


@pytest.fixture
def home(tmp_path):
    (home := tmp_path / "home").mkdir()
    (home / "cache").symlink_to(settings.SHARED_CACHE)
    return home


def test_an_admin_login_can_be_the_first_thing_made(home):
    words = ("createsuperuser", "--noinput", "--username", "ada", "--email", "")
    done = run(home, "manage.py", *words)
    assert (done.returncode, done.stdout) == (0, "Superuser created successfully.\n"), done.stderr


def test_a_public_address_may_have_any_letters(home):
    program = (
        "import travelsite.wsgi; from django.test import Client; "
        "print(Client().get('/robots.txt', HTTP_HOST='xn--tren-5qa.example').status_code)"
    )
    assert run(home, "-c", program, TOURSCOUT_PUBLIC_URL="http://Tören.example/").stdout == "200\n"


@pytest.mark.parametrize("command", ["doctor", "export_sites", "migrate"])
def test_a_damaged_database_file_is_named(home, command):
    (home / "tourscout.sqlite3").write_bytes(b"SQLite format 3\0" + bytes(200))
    done = run(home, "manage.py", command)
    assert done.returncode == 1
    assert "tourscout.sqlite3 is damaged" in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("manifest", [[], {"migrations": 3}, {"migrations": [], "format": "1"}])
def test_a_backup_with_a_misshapen_manifest_is_refused(product, tmp_path, manifest):
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as archive:
        archive.writestr("manifest.json", json.dumps(manifest))
    done = product.run("restore", tmp_path / "backup.zip", check=False)
    assert "not a whole Tourscout backup" in done.stderr


@pytest.fixture
def redis_with_tls(tmp_path):
    """Gives its port. The certificate's authority is in ca.pem."""
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed")
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    own = tmp_path / "redis.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(own)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no".split()
    files = ["--tls-cert-file", own, "--tls-key-file", own, "--logfile", log := tmp_path / "log"]
    with subprocess.Popen(["redis-server", *options, *files], cwd=tmp_path) as server:
        eventually(lambda: log.exists() and "Ready to accept" in log.read_text())
        yield port
        server.kill()


def test_the_certificate_of_redis_is_checked(home, redis_with_tls, tmp_path):
    def doctor(host, query=""):
        url = f"rediss://{host}:{redis_with_tls}/0?health_check_interval=10{query}"
        return run(home, "manage.py", "doctor", REDIS_URL=url).stdout

    known = f"&ssl_ca_certs={tmp_path}/ca.pem"
    assert "certificate verify failed" in doctor("127.0.0.1")
    assert "The broker answers" in doctor("127.0.0.1", known)
    assert "mismatch" in doctor("localhost", known)


def test_a_sentinel_that_does_not_answer_is_a_finding(home):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"sentinel://127.0.0.1:{silent.getsockname()[1]}/0?master_name=tours"
        done = run(home, "manage.py", "doctor", REDIS_URL=url)
    assert "The broker does not answer" in done.stdout, done.stderr
