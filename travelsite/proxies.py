"""Find the visitor's own address behind trusted proxies. Login and suggestion limits go by it."""

from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest, HttpResponse

Address = IPv4Address | IPv6Address
View = Callable[[HttpRequest], HttpResponse]


@dataclass(frozen=True)
class Proxies:
    networks: tuple[IPv4Network | IPv6Network, ...]
    any_peer: bool  # whatever connects to us is a proxy

    @classmethod
    def parse(cls, text: str) -> "Proxies":
        """Read addresses, CIDRs and `*`, with commas or spaces between them."""
        words = text.replace(",", " ").split()
        networks = (ip_network(_address(x) or x, strict=False) for x in words if x != "*")
        return cls(tuple(networks), "*" in words)

    def trust(self, address: Address) -> bool:
        return any(address in network for network in self.networks)

    def visitor(self, peer: Address, forwarded_for: str) -> Address:
        """Each proxy adds its own caller on the right. The rest may be forged."""
        found = peer
        for hop in map(_address, reversed(forwarded_for.split(","))):
            if hop is None:
                break
            found = hop
            if not self.trust(hop):
                break
        return found


def visitor_address(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        proxies: Proxies = settings.TRUSTED_PROXIES
        if peer := _address(request.META.get("REMOTE_ADDR", "")):
            if proxies.any_peer or proxies.trust(peer):
                peer = proxies.visitor(peer, request.META.get("HTTP_X_FORWARDED_FOR", ""))
                scheme = request.META.get("HTTP_X_FORWARDED_PROTO", "").partition(",")[0].strip()
                if scheme.lower() in ("http", "https"):
                    request.META["wsgi.url_scheme"] = scheme.lower()
            request.META["REMOTE_ADDR"] = str(peer)
        return get_response(request)

    return middleware


def _address(text: str) -> Address | None:
    """Without its port or zone, and as IPv4 if it is that in IPv6's spelling."""
    text = text.strip()
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
