from contextlib import ExitStack
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, CommandParser, call_command

from curation.demo.extras import furnish
from curation.demo.web import SampleWeb
from travelsite.core.commands import ProductCommand
from travelsite.core.errors import InputError
from travelsite.core.networks import Networks
from travelsite.core.work import server
from travelsite.home import stored_secret

_USUAL_PORT = 8000


class Command(ProductCommand):
    help = "Crawl and tag invented sample websites, then serve the result. Uses a home of its own."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--port", type=int, help="default: 8000, or a free one if that is taken"
        )

    def handle(self, port: int | None, **options: Any) -> None:
        with ExitStack() as stack:
            try:
                listener = server.listen("127.0.0.1", _USUAL_PORT if port is None else port)
            except InputError:
                if port is not None:
                    raise
                listener = server.listen("127.0.0.1", 0)
            stack.enter_context(listener)
            web = _start_sample_web(stack)
            settings.CRAWL_NETWORKS = demo_networks(settings.CRAWL_NETWORKS, web.networks)

            self.say(f"Crawling {len(web.urls)} sample websites. They are invented.")
            call_command("crawl", *web.urls, stderr=self.stderr)
            furnish(web)
            address = server.address_of(listener)
            welcome = (
                f"\nDirectory: {address}\nAdmin:     {address}admin/\n"
                f"Login:     admin\nPassword:  {_admin_password()}\n\n"
                f"To try discovery in the admin, start from {web.directory_url}\n"
                "Pictures, invented hotel suggestions and a trained model follow within a minute.\n"
                "Ctrl-C stops the demo."
            )
            processes = server.web_server(listener) | server.background_work()
            server.run_until_stopped(processes, lambda: self.say(welcome))


def demo_networks(configured: Networks, samples: list[str]) -> Networks:
    """The sample sites, and the public internet unless the user has ruled it out."""
    return Networks(configured.public, Networks.parse(",".join(samples)).listed)


def _start_sample_web(stack: ExitStack) -> SampleWeb:
    """On the port of the first run, since the stored sites' addresses contain it."""
    note = settings.HOME / "sample-port"
    port = int(note.read_text()) if note.exists() else 0
    try:
        web = stack.enter_context(SampleWeb(port))
    except OSError as error:
        raise CommandError(
            f"The sample sites cannot use port {port} ({error.strerror}). "
            f"Stop the demo that is running, or delete {settings.HOME} to start afresh."
        ) from error
    note.write_text(str(urlsplit(web.urls[0]).port))
    return web


def _admin_password() -> str:
    password = stored_secret(settings.HOME / "admin-password")[:16]
    admin, _ = User.objects.get_or_create(username="admin", is_staff=True, is_superuser=True)
    if not admin.check_password(password):
        admin.set_password(password)
        admin.save()
    return password
