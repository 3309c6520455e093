"""What the product's management commands share."""

import fcntl
import json
import os
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection

from travelsite.core.errors import InputError
from travelsite.core.health import database_failure, is_migrated
from travelsite.core.models import Job
from travelsite.core.work.jobs import announce_waiting_jobs, start_job
from travelsite.core.work.processes import Children, workers_for

_INTERRUPTED = 130
_POLLS_BETWEEN_SWEEPS = 25


class ProductCommand(BaseCommand):
    """Results go to standard output; `say` writes messages to standard error."""

    requires_system_checks: list[str] = []  # they would load the whole website first

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            self._prepare_database()
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(error) from error
        except OperationalError as error:
            raise CommandError(database_failure(error)) from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=_INTERRUPTED) from None
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Python would complain again on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def write_json_lines(self, rows: Iterable[Any]) -> None:
        for row in rows:
            self.stdout.write(json.dumps(row))

    def run_job(self, title: str, function: Callable[..., Any], /, **arguments: Any) -> Any:
        """Run a job on a worker, show its log as it grows, and return its result."""
        job, shown, polls = start_job(title, function, **arguments), 0, 0
        with Children(workers_for(["jobs"])) as children:
            while job.status in Job.UNFINISHED:
                time.sleep(0.1)
                children.restart_dead()
                if (polls := polls + 1) % _POLLS_BETWEEN_SWEEPS == 0:
                    announce_waiting_jobs()
                job.refresh_from_db()
                for line in job.log[shown:].splitlines():
                    self.say(line)
                shown = len(job.log)
        if job.status == Job.Status.FAILED:
            raise CommandError(job.error)
        return job.result

    def _prepare_database(self) -> None:
        """Set up or upgrade the embedded database. A shared one changes only when told to."""
        if is_migrated():
            return
        if connection.vendor != "sqlite":
            raise CommandError("The database is not up to date. Run `migrate` first.")
        self.say(f"Preparing the database in {settings.HOME}")
        with (settings.HOME / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            call_command("migrate", verbosity=0)
