"""The services of compose.yaml as plain processes, each with a home of its own."""

import json
import re
import subprocess
from string import Template

import pytest
import requests
import yaml

from tests.classifier.labelled_texts import json_lines, label_rows
from tests.curation.operators import kayak_operator
from tests.faults.installation import PATIENCE, children_of
from tests.product import ROOT, eventually

pytestmark = [
    pytest.mark.faults,
    pytest.mark.parametrize("installation", ["distributed"], indirect=True),
]
SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
GIVEN = {"POSTGRES_PASSWORD": "unused", "TOURSCOUT_SECRET_KEY": "only for this test " * 3}


def environment(service):
    def filled(text):
        required = re.sub(r":\?}", "}", re.sub(r"\$\{\w+:-([^}]*)}", r"\1", text))
        return Template(required).substitute(GIVEN)

    return {name: filled(text) for name, text in SERVICES[service]["environment"].items()}


class Stack:
    """Only the addresses differ from the file: everything is on loopback."""

    def __init__(self, installation):
        self.installation, self.logs = installation, []
        installation.database_url = installation.postgres.new_database()
        self.addresses = {
            "DATABASE_URL": installation.database_url,
            "REDIS_URL": installation.redis.url,
        }
        assert self.start("migrate").wait(PATIENCE) == 0
        lasting = [name for name, x in SERVICES.items() if "build" in x and name != "migrate"]
        self.programs = {name: self.start(name) for name in lasting}
        self.programs["second worker"] = self.start("worker")
        log = self.logs[1 + lasting.index("web")]
        self.url = eventually(lambda: re.search(r"Directory: (\S+)", log.read_text()))[1]
        self.session = requests.Session()
        self.session.trust_env = False
        token = installation.run("create_api_token", "Test").strip()
        self.session.headers["Authorization"] = f"Bearer {token}"

    def start(self, service):
        words = [x.replace("0.0.0.0", "127.0.0.1") for x in SERVICES[service]["command"]]
        words += ["--port", "0"] if "ports" in SERVICES[service] else []
        self.installation.env |= environment(service) | self.addresses
        self.logs.append(self.installation.folder / f"{len(self.logs)}-{service}.log")
        with self.logs[-1].open("w") as log:
            return self.installation.start(*words, stdout=subprocess.DEVNULL, stderr=log)

    def ask(self, path, body=None):
        answer = self.session.request("POST" if body else "GET", self.url + path, json=body)
        assert answer.ok, answer.text
        return answer

    def submit(self, servers):
        self.ask("api/v1/sites", {"urls": [server.url for server in servers]})

    def wait_for_tours(self, count):
        eventually(lambda: self.installation.count("catalog_tour") == count, PATIENCE)
        assert self.ask("api/v1/search?q=kayak").json()["totals"]["tours"] == count

    def workers(self):
        return set(children_of(program.pid for program in self.programs.values()))

    def stop(self):
        """As a container is stopped. Returns what was logged on the way."""
        self.session.close()
        for program in self.programs.values():
            program.terminate()
        assert {program.wait(PATIENCE) for program in self.programs.values()} == {0}
        lines = [line for log in self.logs for line in log.read_text().splitlines()]
        return [json.loads(line) for line in lines if line.startswith(("{", "Traceback"))]


@pytest.fixture
def stack(installation):
    stack = Stack(installation)
    yield stack
    assert stack.stop() == []


def test_crawling_goes_on_during_training_and_all_take_up_the_model(stack, installation, website):
    def tagged():
        return [x["slug"] for x in stack.ask("api/v1/tag", {"text": "Zorvex"}).json()["types"]]

    count = installation.count
    stack.ask("readyz")
    stack.submit([website(kayak_operator("Early Paddlers"))])
    stack.wait_for_tours(3)
    assert tagged() == []
    workers = stack.workers()

    kinds = [(None, ("golf",), (), "Zorvex outings"), (None, ("air",), (), "Quilpat outings")]
    labels = json_lines(installation.folder / "labels.jsonl", label_rows(600, kinds))
    installation.run("import_labels", labels)  # the scheduler finds training due
    with installation.connect() as database:
        # Training cannot store its model, so it lasts as long as the test needs.
        database.execute("LOCK core_storedmodel IN SHARE MODE")
        eventually(lambda: count("core_job WHERE status = 'running'"), PATIENCE)
        stack.submit(website(kayak_operator(f"Paddlers {n}")) for n in range(5))
        stack.wait_for_tours(18)
        assert count("core_job WHERE status = 'running'") == 1

    retagged = "classifier_prediction WHERE version_id IS NOT NULL"
    eventually(lambda: count(retagged) == 6, PATIENCE)
    assert tagged()[0] == "golf"
    assert stack.workers() == workers
    assert installation.run("doctor").count("A worker serves") == 4


def test_publishers_that_meet_do_not_collide(stack, installation, website):
    count = installation.count
    stack.submit([website(kayak_operator("Early Paddlers"))])
    stack.wait_for_tours(3)
    with installation.connect() as database:
        # Both tag workers and a rebuild come as far as publishing, and are let go together.
        database.execute("SELECT 1 FROM catalog_edition FOR UPDATE")
        stack.submit(website(kayak_operator(f"Paddlers {n}")) for n in range(60))
        waiting = "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
        eventually(lambda: count(waiting) >= 2, PATIENCE)
        rebuild = installation.start("rebuild_directory")
        eventually(lambda: count(waiting) >= 3, PATIENCE)
    assert rebuild.wait(PATIENCE) == 0
    stack.wait_for_tours(183)
    assert (count("catalog_tournumber"), count("catalog_place WHERE name = 'Bergen'")) == (183, 1)
