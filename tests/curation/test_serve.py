"""`serve` and `demo` as whole programs."""

import os
import re
import signal
import socket
from contextlib import ExitStack

import pytest
import requests
from django.conf import settings

from crawler.models import Crawl, Host, Site
from crawler.urls.normalize import site_key
from curation.management.commands.demo import demo_networks
from tests.curation.operators import kayak_operator
from tests.product import eventually, group_is_gone
from travelsite.core.networks import Networks


def read_until(command, ending):
    text = ""
    while ending not in text:
        line = command.stderr.readline()
        assert line, text
        text += line
    return text


def press_ctrl_c(command):
    os.killpg(command.pid, signal.SIGINT)
    assert command.communicate(timeout=60) == ("", "")
    assert command.returncode == 0
    assert group_is_gone(command)


@pytest.fixture
def visitor():
    with requests.Session() as session:
        session.trust_env = False
        yield session


def test_serve_does_work_whose_message_was_lost_and_stops_on_ctrl_c(product, website, visitor):
    server = website(kayak_operator())
    site = Site.objects.create(url=server.url, key=site_key(server.url))
    Crawl.objects.create(site=site, host=Host.objects.create(name=server.host))

    command = product.start("serve", "--port", 0)
    address = re.search(r"http://127\.0\.0\.1:\d+/", read_until(command, "createsuperuser"))[0]
    eventually(lambda: "Sunset kayak tour" in visitor.get(address + "search/").text)
    assert visitor.get(address + "static/admin/js/core.js").ok
    assert "DEBUG" not in visitor.get(address + "no-such-page").text

    port = int(address.split(":")[2][:-1])
    with ExitStack() as idle:
        for _ in range(500):
            idle.enter_context(socket.create_connection(("127.0.0.1", port))).send(b"GET /")
        assert requests.get(address + "healthz", timeout=20, proxies={"http": ""}).ok

    second = product.run("serve", "--port", port, check=False)
    assert "Address already in use" in second.stderr
    press_ctrl_c(command)


def test_the_demo_crawls_its_sample_sites_into_a_home_of_its_own(product, tmp_path, visitor):
    home = tmp_path / "demo"
    home.mkdir()
    (home / "cache").symlink_to(settings.SHARED_CACHE)
    command = product.start("demo", "--port", 0, TOURSCOUT_DEMO_HOME=str(home))
    said = read_until(command, "Ctrl-C")
    assert "invented" in said
    assert int(re.search(r"In the directory: (\d+) operators", said)[1]) >= 20
    assert not Site.objects.exists()

    address = re.search(r"Directory: (\S+)", said)[1]
    assert "Bergen" in visitor.get(address + "search/", params={"q": "kayak"}).text
    visitor.get(address + "admin/login/")
    login = {"username": "admin", "password": re.search(r"Password: +(\S+)", said)[1]}
    token = {"csrfmiddlewaretoken": visitor.cookies["csrftoken"]}
    assert visitor.post(address + "admin/login/", login | token).url == address + "admin/"
    press_ctrl_c(command)


@pytest.mark.parametrize(("configured", "is_public"), [("public", True), ("127.0.0.0/8", False)])
def test_the_demo_opens_only_its_sample_sites_beyond_the_setting(configured, is_public):
    networks = demo_networks(Networks.parse(configured), ["127.77.0.1/32"])
    assert networks.public == is_public
    assert networks.allow("127.77.0.1") and not networks.allow("127.0.0.1")
