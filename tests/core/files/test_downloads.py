import time

import pytest

from tests.web import redirect
from travelsite.core.errors import InputError
from travelsite.core.files.downloads import download
from travelsite.core.networks import Networks


@pytest.fixture
def get(tmp_path):
    def run(url, networks="127.0.0.0/8", seconds=10):
        download(url, tmp_path / "file", Networks.parse(networks), "Test", 1 << 20, seconds)
        return (tmp_path / "file").read_text()

    return run


def test_a_file_is_downloaded_through_redirects(get, website):
    assert get(website({"/": redirect("/file"), "/file": "content"}).url) == "content"


def test_the_guard_holds_at_every_hop(get, website):
    inside = website({"/": "secret"})
    outside = website({"/": redirect(inside.url)})
    for url, networks in ((inside.url, "public"), (outside.url, outside.host)):
        with pytest.raises(InputError, match="TOURSCOUT_CRAWL_NETWORKS"):
            get(url, networks)
    assert inside.paths == []


def test_a_missing_or_oversized_file_is_an_error(get, website):
    server = website({"/big": bytes(2 << 20)})
    with pytest.raises(InputError, match="answered 404"):
        get(server.url)
    with pytest.raises(InputError, match="larger than 1 MB"):
        get(server.url + "big")


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\n\r\n", b"HTTP/1.1 200 OK\r\nX: "])
def test_a_dripping_download_is_cut_off(get, website, start):
    def drip(handler):
        handler.wfile.write(start)
        for _ in range(500):
            handler.wfile.write(b"x")
            time.sleep(0.02)

    with pytest.raises(InputError, match="took more than"):
        get(website({"/": drip}).url, seconds=0.3)
