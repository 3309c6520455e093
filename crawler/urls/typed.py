"""Web addresses as people type them."""

import re
from functools import cache
from ipaddress import ip_address
from typing import Any

from crawler.urls.normalize import MAX_URL_LENGTH, host_of, resolve

_SCHEME = re.compile(r"(https?):[/\\]{1,3}", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"[a-z][a-z+-]*:(?!\d+(?:/|$))", re.IGNORECASE)
_DOTTED_NUMBERS = re.compile(r"\d+\.\d+\.\d+\.\d+(?:[:/]|$)|\[")
_LABELS = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}")
_RESERVED_ENDINGS = ("example", "test", "localhost", "internal", "local")  # on no public list
_WRAPPERS = " \t\u00a0\u200b\ufeff<>\"'“”"


def read_address(text: str) -> str:
    """The normalised address. Raises ValueError with the cause if the text is not one."""
    text = text.strip(_WRAPPERS).rstrip(",;")
    if len(text) > MAX_URL_LENGTH:
        raise ValueError(f"longer than {MAX_URL_LENGTH:,} characters")
    scheme = _SCHEME.match(text)
    if not scheme and _OTHER_SCHEME.match(text):
        raise ValueError("only http and https addresses can be crawled")
    rest = text[scheme.end() :] if scheme else text.removeprefix("//")
    if "@" in rest.partition("/")[0] and not scheme:
        raise ValueError("an e-mail address, not a website")
    if re.search(r"\s", rest.partition("/")[0] if scheme else rest) or rest[:1] in "/\\.":
        raise ValueError("not a web address")
    # Plain http is the guess that nearly every site answers, usually by redirecting to https.
    url = resolve("http://unused.invalid/", f"{scheme[1] if scheme else 'http'}://{rest}")
    if url is None or not _is_plausible(host_of(url), rest, has_scheme=bool(scheme)):
        raise ValueError("not a web address")
    return url


def address_or_none(text: str) -> str | None:
    try:
        return read_address(text) if "." in text or "/" in text or ":" in text else None
    except ValueError:
        return None


def registered_domain(host: str) -> str:
    """shop.example.co.uk belongs to example.co.uk; a.github.io and b.github.io are apart."""
    return host if _is_number(host) else _public_suffixes().privatesuffix(host) or host


def _is_plausible(host: str, typed: str, has_scheme: bool) -> bool:
    if _is_number(host):  # browsers read "4.5" as the address 4.0.0.5; in a list it is a rating
        return has_scheme or bool(_DOTTED_NUMBERS.match(typed))
    if len(host) > 253 or not _LABELS.fullmatch(host):
        return False
    ending = host.rpartition(".")[2]
    if has_scheme or host == "localhost":
        return True
    return "." in host and (ending in _RESERVED_ENDINGS or _is_top_level_domain(ending))


def _is_top_level_domain(ending: str) -> bool:
    return _public_suffixes().publicsuffix(f"a.{ending}", accept_unknown=False) is not None


def _is_number(host: str) -> bool:
    try:
        return bool(host[-1:] in "0123456789]" and ip_address(host.strip("[]")))
    except ValueError:
        return False


@cache
def _public_suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
