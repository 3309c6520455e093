"""Servers that browsers get along with, though they bend the standards."""

import gzip
import socket
import ssl
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import brotli
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7

from crawler.http.pictures import fetch_pictures
from crawler.http.robots import Robots
from crawler.http.single_page import fetch_page
from crawler.outcomes import CrawlError
from tests.crawler.conftest import stored_paths
from tests.web import Answer, page, redirect
from travelsite.core.networks import Networks
from travelsite.core.tls import tls_context

HOST = "127.8.3.1"
HOME = page("Home", "Kayak tours on the fjord. " * 20)


class Holder:
    """A key and its certificate: an authority's, or that of HOST."""

    def __init__(self, name, issuer=None, issuer_url=None):
        self.key = rsa.generate_private_key(65537, 2048)
        self.name = x509.Name.from_rfc4514_string(f"CN={name}")
        issuer, now, is_authority = issuer or self, datetime.now(UTC), name != HOST
        builder = x509.CertificateBuilder(
            *(issuer.name, self.name, self.key.public_key(), x509.random_serial_number()),
            *(now.replace(tzinfo=None) + timedelta(days=days) for days in (-1, 1)),
        )
        uses = x509.KeyUsage(True, False, True, False, False, is_authority, False, False, False)
        extensions = [
            (x509.BasicConstraints(is_authority, None), True),
            (uses, True),
            (x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer.key.public_key()), False),
            (x509.SubjectKeyIdentifier.from_public_key(self.key.public_key()), False),
        ]
        if not is_authority:
            extensions += [(x509.SubjectAlternativeName([x509.IPAddress(ip_address(HOST))]), False)]
        if issuer_url:
            way = x509.AccessDescription(
                x509.AuthorityInformationAccessOID.CA_ISSUERS,
                x509.UniformResourceIdentifier(issuer_url),
            )
            extensions += [(x509.AuthorityInformationAccess([way]), False)]
        for extension in extensions:
            builder = builder.add_extension(*extension)
        self.certificate = builder.sign(issuer.key, hashes.SHA256())
        self.der, self.pem = map(self.certificate.public_bytes, (Encoding.DER, Encoding.PEM))


@pytest.fixture
def root(monkeypatch, tmp_path):
    root = Holder("Root")
    (tmp_path / "root.pem").write_bytes(root.pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
    tls_context.cache_clear()
    yield root
    tls_context.cache_clear()


@pytest.fixture
def secure_site(website, tmp_path):
    def start(holder, cipher=None, port=0):
        key = holder.key.private_bytes(
            Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        (tmp_path / "server.pem").write_bytes(key + holder.pem)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(tmp_path / "server.pem")
        if cipher:
            context.maximum_version = ssl.TLSVersion.TLSv1_2
            context.set_ciphers(cipher)
        return website({"/": HOME}, host=HOST, port=port, tls=context)

    return start


@pytest.mark.parametrize("form", ["der", "pem", "pkcs7"])
def test_missing_intermediates_are_fetched(crawl, website, root, secure_site, form):
    issuers = website({})
    upper = Holder("Upper", root)
    lower = Holder("Lower", upper, issuers.url + "upper")
    bundle = pkcs7.serialize_certificates([lower.certificate], Encoding.DER)
    issuers.routes.update({"/upper": upper.der, "/lower": getattr(lower, form, bundle)})
    assert crawl(secure_site(Holder(HOST, lower, issuers.url + "lower")).url).status == "crawled"
    assert issuers.paths == ["/lower", "/upper"]


@pytest.mark.parametrize("name", ["Stranger", "Root"])
def test_a_fetched_certificate_is_never_a_root(crawl, website, root, secure_site, name):
    stranger = Holder(name)
    site = crawl(secure_site(Holder(HOST, stranger, website({"/": stranger.der}).url)).url)
    assert site.reason.startswith("The site's certificate is not valid")
    assert stranger.der not in tls_context().get_ca_certs(binary_form=True)


def test_the_issuer_address_passes_the_guard(crawl, website, root, secure_site, settings):
    settings.CRAWL_NETWORKS = Networks.parse(HOST)
    middle = Holder("Middle", root)
    issuers = website({"/": middle.der})
    assert crawl(secure_site(Holder(HOST, middle, issuers.url)).url).status == "failed"
    assert issuers.paths == []


@pytest.mark.parametrize("cipher", ["AES128-SHA", "AES256-GCM-SHA384", "ECDHE-RSA-AES128-SHA"])
def test_old_ciphers_that_browsers_accept(crawl, root, secure_site, cipher):
    assert crawl(secure_site(Holder(HOST, root), cipher).url).status == "crawled"


def test_a_port_80_that_drops_packets_leads_to_https(crawl, root, secure_site, monkeypatch):
    monkeypatch.setattr("crawler.http.client._CONNECT_SECONDS", 1)
    with ExitStack() as stack:
        try:
            stack.enter_context(socket.create_server((HOST, 80), backlog=0))
        except PermissionError:
            pytest.skip("may not listen on port 80")
        stack.enter_context(socket.create_connection((HOST, 80)))  # a full queue drops the rest
        secure_site(Holder(HOST, root), port=443)
        assert crawl(f"http://{HOST}/").home == f"https://{HOST}/"


@pytest.mark.parametrize("value", ["a/b+c==", '"a b"', "a%2Fb:1,2", '{"a":1}'])
def test_a_cookie_is_sent_back_as_it_came(crawl, website, value):
    def home(handler):
        if handler.headers["Cookie"] == f"visit={value}":
            return HOME
        return Answer(b"", 302, {"Location": "/", "Set-Cookie": f"visit={value}; Path=/"})

    assert crawl(website({"/": home}).url).status == "crawled"


def test_a_redirect_may_add_a_session_id(crawl, website):
    server = website({"/": redirect("/?PHPSESSID=1"), "/?PHPSESSID=1": HOME})
    assert stored_paths(crawl(server.url)) == ["/"]


def test_a_refresh_header_is_followed(crawl, website):
    server = website({"/": Answer("", headers={"Refresh": "0; url=/home"}), "/home": HOME})
    assert stored_paths(crawl(server.url)) == ["/home"]


@pytest.mark.parametrize(
    "answer",
    [
        Answer(HOME, headers={f"X-Note-{n}": "a" for n in range(300)}),
        Answer(HOME, headers={"X-Note": "a\r\n folded\x01"}),
        Answer(
            gzip.compress(gzip.compress(HOME.encode())), 200, {"Content-Encoding": "gzip, gzip"}
        ),
    ],
    ids=["many", "folded", "two layers"],
)
def test_unusual_headers_are_read(crawl, website, answer):
    assert crawl(website({"/": answer}).url).title == "Home"


@pytest.mark.parametrize(
    "answer",
    [
        Answer(brotli.compress(HOME.encode())),
        Answer(brotli.compress(HOME.encode()), headers={"Content-Encoding": "compress"}),
        Answer(gzip.compress(HOME.encode())[:-8] + bytes(8), headers={"Content-Encoding": "gzip"}),
        Answer(HOME, headers={"X-Note": "a\r\nno colon here"}),
    ],
    ids=["undeclared", "unknown", "checksum", "sloppy"],
)
def test_what_cannot_be_decoded_gets_a_reason_and_is_not_stored(crawl, website, answer):
    site = crawl(website({"/": answer}).url)
    assert (site.page_count, site.reason[:15]) == (0, "The server sent")


def test_a_picture_is_judged_by_its_bytes(live_db, website):
    picture = Answer(
        b"\xff\xd8\xff" + bytes(99), headers={"Content-Type": "application/octet-stream"}
    )
    server = website({"/a": picture, "/b": Answer(HOME, headers={"Content-Type": "image/png"})})
    urls = [server.url + "a", server.url + "b"]
    assert fetch_pictures(urls) == dict(zip(urls, [picture.body, None], strict=True))


@pytest.mark.parametrize(
    ("agent", "is_us"),
    [("Tourscout/1.0", True), ("TOURSCOUT", True), ("Tour", False), ("Tourscout-images", False)],
)
def test_robots_txt_names_us_by_our_whole_name(agent, is_us):
    robots = Robots(f"User-agent: {agent}\rDisallow: /a\r\rUser-agent: *\rDisallow: /b")
    assert [robots.allow(f"http://fjord.example/{x}") for x in "ab"] == [not is_us, is_us]


def test_robots_txt_is_utf_8_whatever_its_label(crawl, website):
    label = {"Content-Type": "text/plain; charset=iso-8859-1"}
    robots = Answer("User-agent: *\nDisallow: /café", headers=label)
    server = website({"/robots.txt": robots, "/": page("Home", links=["/café"])})
    crawl(server.url)
    assert "/caf%C3%A9" not in server.paths


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
def test_a_challenge_may_be_sent_as_429(crawl, website, path):
    assert crawl(website({path: Answer(page("Just a moment..."), 429)}).url).status == "challenge"


def test_one_page_is_fetched_by_the_rules_of_a_crawl(live_db, website):
    server = website(
        {"/robots.txt": "User-agent: *\nDisallow: /no", "/a": redirect("/"), "/": HOME}
    )
    found = fetch_page(server.url + "a")
    assert (found.url, found.title) == (server.url, "Home")
    for path, reason in (("no", "robots.txt"), ("gone", "404")):
        with pytest.raises(CrawlError, match=reason):
            fetch_page(server.url + path)
