import pytest
from axes.models import AccessAttempt
from django.http import HttpResponse

from travelsite.proxies import Proxies, visitor_address


@pytest.mark.parametrize(
    ("trusted", "peer", "forwarded", "visitor"),
    [
        ("", "192.0.2.1", "198.51.100.7", "192.0.2.1"),
        ("127.0.0.1", "192.0.2.1", "198.51.100.7", "192.0.2.1"),
        ("192.0.2.0/24", "192.0.2.1", "198.51.100.7", "198.51.100.7"),
        ("127.0.0.1", "::ffff:127.0.0.1", "::ffff:198.51.100.7", "198.51.100.7"),
        ("::1, 203.0.113.0/24", "::1", "forged, 198.51.100.7, 203.0.113.9", "198.51.100.7"),
        ("*", "192.0.2.1", "203.0.113.9, 198.51.100.7:4711", "198.51.100.7"),
        ("* 203.0.113.0/24", "192.0.2.1", "[2001:db8::7]:80, 203.0.113.9", "2001:db8::7"),
        ("127.0.0.1", "127.0.0.1", "unknown", "127.0.0.1"),
    ],
)
def test_the_visitor_is_the_last_hop_that_is_no_proxy(
    rf, settings, trusted, peer, forwarded, visitor
):
    settings.TRUSTED_PROXIES = Proxies.parse(trusted)
    request = rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)
    visitor_address(lambda request: HttpResponse())(request)
    assert request.META["REMOTE_ADDR"] == visitor


def test_one_visitor_cannot_lock_out_another(client, settings, admin_user):
    settings.TRUSTED_PROXIES = Proxies.parse("127.0.0.0/8")

    def log_in(password, forwarded):
        fields = {"username": "admin", "password": password}
        return client.post("/admin/login/", fields, HTTP_X_FORWARDED_FOR=forwarded)

    assert log_in("wrong", "unknown").status_code == 200
    locked = [log_in("wrong", "198.51.100.7") for _ in range(5)][-1]
    assert (locked.status_code, "Too many failed logins" in locked.text) == (429, True)
    assert {x.ip_address for x in AccessAttempt.objects.all()} == {"127.0.0.1", "198.51.100.7"}
    assert log_in("password", "198.51.100.8").status_code == 302
