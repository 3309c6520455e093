from typing import Any

from django.core.management import CommandParser

from travelsite.core.commands import ProductCommand
from travelsite.core.work.processes import run_scheduler, workers_for
from travelsite.core.work.queues import TASK_BY_QUEUE
from travelsite.core.work.server import run_until_stopped


class Command(ProductCommand):
    help = "Run one Celery worker for each queue, without the website."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queues", nargs="+", choices=TASK_BY_QUEUE, default=[*TASK_BY_QUEUE])
        parser.add_argument("--scheduler", action="store_true", help="run the scheduler too")

    def handle(self, queues: list[str], scheduler: bool, **options: Any) -> None:
        processes = workers_for(queues) | ({"scheduler": run_scheduler} if scheduler else {})
        run_until_stopped(processes, lambda: self.say(f"Running: {', '.join(processes)}."))
