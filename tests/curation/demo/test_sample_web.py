import io
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from PIL import Image

from classifier.documents import Document, DocumentPage
from classifier.tours.extract import extract_tours
from crawler.html.parse import parse_page
from curation.demo import web as web_module
from curation.demo.content import sample_sites
from curation.demo.web import SampleWeb

BUILT_IN_TYPES = {
    *("cruise", "sailing", "hiking", "cycling", "culinary", "golf", "wildlife", "cultural"),
    *("water", "fishing", "winter", "air", "overland", "wellness", "other"),
}
# Only where the country decides what a sign means.
COUNTRIES = {"NOK": "NO", "SEK": "SE", "CAD": "CA", "NZD": "NZ", "MXN": "MX", "ZAR": "ZA"}


def get(url, **headers):
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=10)
    try:
        connection.request("GET", parts.path, headers=headers)
        response = connection.getresponse()
        return response, response.read()
    finally:
        connection.close()


def read_site(url):
    pages, queue = [], [url]
    for address in queue:
        response, html = get(address)
        assert response.status == 200, address
        page = parse_page(html, address)
        pages.append(DocumentPage(address, page.title, page.text, list(page.links), html))
        queue += [link for link in page.links if link.startswith(url) and link not in queue]
    return Document(pages, url)


@pytest.fixture(scope="module")
def web():
    with SampleWeb() as web:
        yield web


@pytest.fixture(scope="module")
def documents(web):
    return {url: read_site(url) for url in web.truth}


def test_every_page_says_that_it_is_invented(documents):
    assert all("invented" in page.text for site in documents.values() for page in site.pages)


def test_every_site_but_the_parked_one_has_four_to_ten_pages(documents):
    parked, smallest, *_, largest = sorted(len(site.pages) for site in documents.values())
    assert (parked, smallest) == (1, 4)
    assert largest <= 10


def test_the_seed_list_covers_every_built_in_type(web):
    assert {slug for url in web.urls for slug in web.truth[url][1]} == BUILT_IN_TYPES


def test_the_directory_leads_to_operators_that_the_seed_list_lacks(web, documents):
    unlisted = set(web.truth) - set(web.urls)
    assert len(unlisted) == 3
    assert unlisted <= set(documents[web.directory_url].pages[0].links)
    assert all(web.truth[url][0] for url in unlisted)


def test_one_site_forbids_crawling(web):
    assert sum(b"Disallow: /\n" in get(url + "robots.txt")[1] for url in web.urls) == 1


def test_each_tour_is_extracted_as_it_was_written(documents):
    for site, document in zip(sample_sites(), documents.values(), strict=True):
        if site.layout == "scripts" or not site.is_operator:
            continue  # scripts take a browser: see tests/crawler/browser
        found = [
            x for x in extract_tours(document, COUNTRIES.get(site.currency)) if not x.is_doubtful
        ]
        assert {(tour.name, tour.price, tour.currency, tour.summary) for tour in found} == {
            (tour.name, tour.price, site.currency, tour.text) for tour in site.tours
        }
        assert all(tour.duration_minutes and tour.picture for tour in found), site.name


def test_each_scenery_gives_a_picture(web):
    sites = zip(sample_sites(), web.truth, strict=True)
    for url in {site.scenery: url for site, url in sites if site.is_operator}.values():
        image = Image.open(io.BytesIO(get(url + "pictures/1.png")[1]))
        assert (image.format, image.size) == ("PNG", (640, 400))


def test_unchanged_and_missing_pages(web):
    etag = get(web.urls[0])[0].headers["ETag"]
    assert get(web.urls[0], **{"If-None-Match": etag})[0].status == 304
    assert get(web.urls[0] + "missing")[0].status == 404


def test_the_networks_are_exactly_the_sites_addresses(web):
    hosts = {urlsplit(url).hostname for url in web.truth}
    assert {network.partition("/")[0] for network in web.networks} == hosts
    assert "127.0.0.1" not in hosts


def test_the_same_port_gives_the_same_addresses_again():
    with SampleWeb() as first:
        get(first.urls[0])
    if first.networks == ["::1/128"]:
        pytest.skip("the ports that follow a free one need not be free")
    with SampleWeb(urlsplit(first.urls[0]).port) as second:
        assert second.urls == first.urls


def test_with_one_loopback_address_each_site_has_a_port(monkeypatch):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("no IPv6 loopback")
    monkeypatch.setattr(web_module, "_has_many_loopback_addresses", lambda: False)
    with SampleWeb() as web:
        assert web.networks == ["::1/128"]
        assert len(web.truth) == len(sample_sites())
        assert get(web.directory_url)[0].status == 200
