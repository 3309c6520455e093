from typing import Any

from django.contrib.auth import get_user_model
from django.core.management import CommandParser

from travelsite.core.commands import ProductCommand
from travelsite.core.work import server


class Command(ProductCommand):
    help = "Run the website, the admin, the workers and the scheduler. Ctrl-C stops them all."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
        parser.add_argument("--web-only", action="store_true", help="no workers, no scheduler")
        parser.add_argument(
            "--web-processes",
            type=int,
            choices=range(1, 65),
            metavar="N",
            help="default: one for each core, up to four",
        )

    def handle(self, host: str, port: int, web_only: bool, **options: Any) -> None:
        with server.listen(host, port) as listener:
            address = server.address_of(listener)
            lines = [f"Directory: {address}", f"Admin:     {address}admin/"]
            if not get_user_model().objects.filter(is_staff=True).exists():
                lines.append("There is no admin login yet; the command createsuperuser makes one.")
            processes = server.web_server(listener, options["web_processes"])
            processes |= {} if web_only else server.background_work()
            server.run_until_stopped(processes, lambda: self.say("\n".join(lines)))
