"""The certificates that the product trusts."""

import ssl
from functools import cache

import certifi


@cache
def tls_context() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # some systems give Python no certificates
    return context
