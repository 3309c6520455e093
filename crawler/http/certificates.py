"""Complete the certificate chain of a server that leaves out an intermediate, as browsers do."""

import asyncio
import socket
import ssl
import warnings
from contextlib import suppress
from ipaddress import ip_address

import aiohappyeyeballs
import aiohttp
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509 import verification
from cryptography.x509.oid import AuthorityInformationAccessOID

from travelsite.core.networks import Networks
from travelsite.core.tls import tls_context

_MOST_INTERMEDIATES = 3
_MOST_BYTES = 64 << 10


async def complete_chain(
    host: str, port: int, networks: Networks, session: aiohttp.ClientSession
) -> bool:
    """Fetch what the host's certificate names as its issuers. True if they lead to a trusted root.

    Only then are they added to the TLS context, which still verifies each connection in full.
    """
    fetched: list[x509.Certificate] = []
    try:
        leaf = await _certificate_of(host, port, networks)
        for _ in range(_MOST_INTERMEDIATES):
            fetched += await _issuers(fetched[-1] if fetched else leaf, session)
            with suppress(verification.VerificationError):
                for certificate in _verifier(host).verify(leaf, fetched)[1:-1]:
                    tls_context().load_verify_locations(
                        cadata=certificate.public_bytes(Encoding.DER)
                    )
                return True
    except (aiohttp.ClientError, OSError, ValueError, x509.ExtensionNotFound, x509.InvalidVersion):
        pass
    return False


async def _certificate_of(host: str, port: int, networks: Networks) -> x509.Certificate:
    """From a handshake that checks nothing and sends no request."""
    unchecked = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    unchecked.check_hostname, unchecked.verify_mode = False, ssl.CERT_NONE
    unchecked.set_ciphers("DEFAULT")
    unchecked.options = tls_context().options
    loop = asyncio.get_running_loop()
    addresses = await loop.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    opened = await aiohappyeyeballs.start_connection(
        addresses, happy_eyeballs_delay=0.25, socket_factory=networks.open_socket
    )
    transport, _ = await loop.create_connection(
        asyncio.Protocol, sock=opened, ssl=unchecked, server_hostname=host
    )
    certificate = transport.get_extra_info("ssl_object").getpeercert(binary_form=True)
    transport.abort()
    return x509.load_der_x509_certificate(certificate)


async def _issuers(
    certificate: x509.Certificate, session: aiohttp.ClientSession
) -> list[x509.Certificate]:
    access = certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess).value
    addresses = [
        str(way.access_location.value)
        for way in access
        if way.access_method == AuthorityInformationAccessOID.CA_ISSUERS
    ]
    address = next((x for x in addresses if x.startswith("http")), "")
    body = b""
    async with session.get(address, max_redirects=3, ssl=tls_context()) as response:
        while chunk := await response.content.read(_MOST_BYTES - len(body)):
            body += chunk
    if b"-----BEGIN CERTIFICATE" in body:
        return x509.load_pem_x509_certificates(body)
    try:
        return [x509.load_der_x509_certificate(body)]
    except ValueError:
        return pkcs7.load_der_pkcs7_certificates(body)


def _verifier(host: str) -> verification.ServerVerifier:
    roots = []
    with warnings.catch_warnings(action="ignore"):  # some old roots have the serial number 0
        for root in tls_context().get_ca_certs(binary_form=True):
            with suppress(ValueError):
                roots.append(x509.load_der_x509_certificate(root))
    subject: verification.Subject
    try:
        subject = x509.IPAddress(ip_address(host))
    except ValueError:
        subject = x509.DNSName(host)
    store = verification.Store([root for root in roots if root.subject == root.issuer])
    return verification.PolicyBuilder().store(store).build_server_verifier(subject)
