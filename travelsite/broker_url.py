"""Turn REDIS_URL into Celery's settings. Kombu itself takes few options in an address."""

import ssl
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import parse_qsl

_CHECKS = {"required": ssl.CERT_REQUIRED, "optional": ssl.CERT_OPTIONAL, "none": ssl.CERT_NONE}


def _flag(text: str) -> bool:
    return text.lower() not in ("0", "false", "no", "off")


def _certificate_check(text: str) -> ssl.VerifyMode:
    if (word := text.lower().removeprefix("cert_")) not in _CHECKS:
        raise ValueError(f"ssl_cert_reqs is one of {', '.join(_CHECKS)}")
    return _CHECKS[word]


_OPTIONS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(["health_check_interval", "max_connections", "min_other_sentinels"], int),
    **dict.fromkeys(["socket_timeout", "socket_connect_timeout"], float),
    **dict.fromkeys(["socket_keepalive", "retry_on_timeout", "ssl_check_hostname"], _flag),
    **dict.fromkeys(["master_name", "client_name", "global_keyprefix"], str),
    **dict.fromkeys(["ssl_ca_certs", "ssl_certfile", "ssl_keyfile"], str),
    "ssl_cert_reqs": _certificate_check,
}
# Kombu would wait for ever on a Redis that hangs, and so would each page that announces work.
_PATIENCE: dict[str, object] = {"socket_timeout": 3, "socket_connect_timeout": 3}


class Broker(NamedTuple):
    url: str
    options: dict[str, object]
    tls: dict[str, object] | None


def redis_broker(text: str) -> Broker:
    url, _, query = text.partition("?")
    scheme = url.partition("://")[0]
    if scheme == "redis+socket":  # its query names the database, and Kombu reads that
        return Broker(text, _PATIENCE, None)
    if scheme not in ("redis", "rediss", "sentinel"):
        raise ValueError("it does not start with redis://, rediss:// or sentinel://")
    given = {}
    for name, value in parse_qsl(query):
        if name not in _OPTIONS:
            raise ValueError(f"{name} is none of the options {', '.join(_OPTIONS)}")
        given[name] = _OPTIONS[name](value)
    if scheme == "sentinel" and "master_name" not in given:
        raise ValueError("a sentinel's address ends in ?master_name=NAME")
    tls = {name: given.pop(name) for name in list(given) if name.startswith("ssl_")}
    if not (tls or scheme == "rediss"):
        return Broker(url, _PATIENCE | given, None)
    # Left to itself, Kombu accepts any certificate.
    tls.setdefault("ssl_cert_reqs", ssl.CERT_REQUIRED)
    tls.setdefault("ssl_check_hostname", tls["ssl_cert_reqs"] != ssl.CERT_NONE)
    return Broker(url, _PATIENCE | given, tls)
