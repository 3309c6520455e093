from django.http import HttpResponse
from django.urls import path

from benchmarks.everything import commands, routes
from travelsite.urls import urlpatterns as product_patterns

urlpatterns = [*product_patterns, path("new-page/", lambda request: HttpResponse())]


def test_every_command_and_route_is_timed_or_skipped_with_a_reason():
    assert commands.untimed_commands() + routes.untimed_routes() == []


def test_a_new_route_and_a_forgotten_command_are_named(settings, monkeypatch):
    settings.ROOT_URLCONF = __name__
    monkeypatch.setattr(commands, "BUILDING", [x for x in commands.BUILDING if x != "doctor"])
    assert commands.untimed_commands() + routes.untimed_routes() == ["doctor", "new-page/"]
