"""Which addresses the product may connect to."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Any

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# Special ranges that some supported Python versions still call global.
_SPECIAL = [ip_network(x) for x in ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "3fff::/20")]


class AddressRefusedError(PermissionError):
    CAUSE = "is outside the networks that TOURSCOUT_CRAWL_NETWORKS allows"

    def __init__(self, address: str) -> None:
        super().__init__(f"{address} {self.CAUSE}")


@dataclass(frozen=True)
class Networks:
    public: bool
    listed: tuple[IPv4Network | IPv6Network, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Networks":
        """Read comma-separated CIDRs and the word `public`."""
        words = [word.strip().lower() for word in text.split(",") if word.strip()]
        return cls("public" in words, tuple(ip_network(x) for x in words if x != "public"))

    def allow(self, text: str) -> bool:
        address = ip_address(text)
        if isinstance(address, IPv6Address) and address.ipv4_mapped:
            address = address.ipv4_mapped
        return any(address in network for network in self.listed) or (
            self.public and _is_public(address)
        )

    def open_socket(self, address_info: Any) -> socket.socket:
        """aiohttp's socket factory. It sees the address that is really used, after any DNS."""
        family, kind, protocol, _, address = address_info
        if not self.allow(address[0]):
            raise AddressRefusedError(address[0])
        return socket.socket(family, kind, protocol)


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if address in _NAT64:
        return _is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not special
