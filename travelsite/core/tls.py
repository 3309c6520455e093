"""The certificates that the product trusts, and the ciphers that it accepts."""

import ssl
from functools import cache

import certifi

# After Python's own choice come the RSA and CBC ciphers that browsers still accept.
_CIPHERS = (
    "@SECLEVEL=2:ECDHE+AESGCM:ECDHE+CHACHA20:DHE+AESGCM:ECDHE+AES:DHE+AES:RSA+AESGCM:RSA+AES"
    ":!aNULL:!aDSS:!AESCCM:!PSK"
)
_LEGACY_SERVER_CONNECT = 0x4  # for servers without RFC 5746; Python names it from 3.12 on


@cache
def tls_context() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # some systems give Python no certificates
    context.set_ciphers(_CIPHERS)
    context.options |= _LEGACY_SERVER_CONNECT
    # A chain must end at a root, since the crawler adds the intermediates that servers leave out.
    context.verify_flags &= ~(ssl.VERIFY_X509_PARTIAL_CHAIN | ssl.VERIFY_X509_STRICT)
    return context
