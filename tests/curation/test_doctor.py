import io
import re
import socket

import pytest
from django.core.management import CommandError, call_command
from django.db.migrations.recorder import MigrationRecorder

from crawler.sites import add_sites
from curation.pipeline.heartbeat import beat


def test_the_doctor_names_work_that_no_worker_serves(db):
    add_sites(["http://fjord.example/"])
    report = io.StringIO()
    with pytest.raises(CommandError, match="Faults found: 1"):
        call_command("doctor", stdout=report)
    assert "fault  1 wait in the crawl queue" in report.getvalue()
    beat("a worker", ["crawl"])
    call_command("doctor", stdout=report)
    assert "ok     A worker serves the crawl queue" in report.getvalue()


def test_the_doctor_names_services_that_do_not_answer(product):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        urls = {
            "DATABASE_URL": f"postgres://u:secret@{address}/x",
            "REDIS_URL": f"redis://{address}",
        }
        done = product.run("doctor", check=False, **urls)
    assert done.returncode == 1
    assert "The broker does not answer" in done.stdout
    assert "The database failed" in done.stdout
    assert "secret" not in done.stdout + done.stderr


def test_a_fresh_sqlite_home_gets_advice_and_no_fault(product, tmp_path):
    home = tmp_path / "fresh"
    done = product.run("doctor", TOURSCOUT_HOME=str(home), DATABASE_URL="", REDIS_URL="")
    assert "advice The database is new" in done.stdout


def test_probes_answer_under_any_host_name_and_readiness_needs_the_migrations(db, client):
    def statuses():
        return [
            client.get(x, headers={"Host": "probe"}).status_code for x in ("/healthz", "/readyz")
        ]

    assert statuses() == [200, 200]
    MigrationRecorder.Migration.objects.filter(app="curation").delete()
    assert statuses() == [200, 503]


def test_without_a_browser_it_names_the_command_that_installs_one(product):
    done = product.run("doctor", PATH="/nowhere", TOURSCOUT_BROWSER="", check=False)
    assert re.search(r"No browser is installed.* Run: .*chrom", done.stdout)
    wrong = product.run("doctor", TOURSCOUT_BROWSER="no-such-browser", check=False)
    assert (wrong.returncode, "which is no program" in wrong.stdout) == (1, True)
