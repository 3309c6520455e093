"""The address guard's classification. Nothing here opens a connection."""

import pytest

from travelsite.core.networks import Networks


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 192.0.0.9
    192.0.2.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1
    ff0e::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::10.0.0.1 2002:7f00:1::
    2001::1 2001:db8::1""".split(),
)
def test_special_addresses_are_not_public(address):
    assert not Networks.parse("public").allow(address)


@pytest.mark.parametrize("address", ["93.184.215.14", "2a00:1450::1", "64:ff9b::93.184.215.14"])
def test_public_addresses_are_allowed_only_by_the_word(address):
    assert Networks.parse(" Public ").allow(address)
    assert not Networks.parse("127.0.0.0/8").allow(address)


def test_listed_networks_are_allowed_and_no_more():
    networks = Networks.parse("public, 127.77.0.0/24,::1")
    assert all(map(networks.allow, ["127.77.0.9", "::ffff:127.77.0.9", "::1"]))
    assert not networks.allow("127.0.0.1")
