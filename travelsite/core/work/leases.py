"""Leases: how a worker takes rows of work so that a crash loses nothing and nothing is done twice.

A worker claims rows with a conditional UPDATE and renews its lease while it works. It commits a
result only for rows that it still holds. Rows of a dead worker are free again when the lease ends,
or sooner on its own machine, where a lock on a file shows whether it lives.
"""

import errno
import fcntl
import logging
import threading
import uuid
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any, Self, TypeVar

from django.apps import apps
from django.conf import settings
from django.db import DatabaseError, connection, models, transaction
from django.db.models import F, Q
from django.db.models.functions import Now

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=20)
RENEW_SECONDS = 4.0
# A row that was in hand at several crashes may be their cause. It is tried in ever smaller
# batches, so that the last attempt is made alone and only the culprit is given up.
_BATCH_BY_ATTEMPT = (10_000, 10_000, 100, 10, 1)
MAX_ATTEMPTS = len(_BATCH_BY_ATTEMPT)

# The database's clock decides, so the clocks of the workers need not agree.
FREE = Q(lease_until=None) | Q(lease_until__lt=Now())
RELEASED = {"lease_holder": "", "lease_until": None, "attempts": 0}


class Leased(models.Model):
    lease_holder = models.CharField(max_length=32, default="", db_index=True, editable=False)
    lease_until = models.DateTimeField(null=True, editable=False)
    attempts = models.PositiveSmallIntegerField(default=0, editable=False)  # since it last ended

    class Meta:
        abstract = True


Row = TypeVar("Row", bound=Leased)


def batch_limit(attempts: int) -> int:
    """How many rows may be in hand together with one that was claimed `attempts` times before."""
    return _BATCH_BY_ATTEMPT[min(attempts, MAX_ATTEMPTS - 1)]


def is_disk_full(error: BaseException | None) -> bool:
    """Small writes, such as a claim, may still succeed then, where a result cannot be stored."""
    if isinstance(error, DatabaseError):
        cause = error.__cause__
        code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None)
        return code in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "53100")
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


class Lease:
    """One task's hold on rows of the given tables, renewed in the background until it exits."""

    def __init__(self, *tables: type[Leased]) -> None:
        self.holder = uuid.uuid4().hex
        self._tables = tables
        self._ended = threading.Event()
        self._renewer = threading.Thread(target=self._renew, daemon=True)
        self._sign_of_life = ExitStack()

    def __enter__(self) -> Self:
        with suppress(OSError):  # on a full disk the lease has to run out instead
            _lock_folder().mkdir(exist_ok=True)
            file = self._sign_of_life.enter_context((_lock_folder() / self.holder).open("w"))
            self._sign_of_life.callback(Path(file.name).unlink, missing_ok=True)
            fcntl.flock(file, fcntl.LOCK_EX)
        self._renewer.start()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._ended.set()
        self._renewer.join()
        self._sign_of_life.close()
        # An error counts as an attempt, like a crash. Being told to stop does not, and neither
        # does a full disk, for which the rows rest until the lease ends.
        rests = is_disk_full(error)
        attempts = F("attempts") - (0 if isinstance(error, Exception) and not rests else 1)
        for table in self._tables:
            self.held(table).update(**({} if rests else RELEASED) | {"attempts": attempts})

    def claim(self, table: type[Row], keys: Iterable[Any]) -> models.QuerySet[Row]:
        """Take those of the rows that are free, and return the ones taken."""
        wanted = list(keys)
        free = table._default_manager.filter(FREE, pk__in=wanted)
        _extend(free, lease_holder=self.holder, attempts=F("attempts") + 1)
        return self.held(table).filter(pk__in=wanted)

    def claim_batch(self, queue: models.QuerySet[Row], size: int) -> models.QuerySet[Row]:
        """Take up to `size` free rows from the front of an ordered queue."""
        front = list(queue.filter(FREE).values_list("pk", "attempts")[:size])
        size = min([size, *(batch_limit(attempts) for _, attempts in front)])
        return self.claim(queue.model, [key for key, _ in front[:size]])

    def held(self, table: type[Row]) -> models.QuerySet[Row]:
        return table._default_manager.filter(lease_holder=self.holder)

    def locked(self, table: type[Row], keys: Iterable[Any]) -> list[Row]:
        """Inside a transaction: those of the rows that are still held, kept so until it commits."""
        return list(self.held(table).filter(pk__in=list(keys)).select_for_update().order_by("pk"))

    def _renew(self) -> None:
        while not self._ended.wait(RENEW_SECONDS):
            try:
                for table in self._tables:
                    _extend(self.held(table))
            except DatabaseError as error:
                logger.warning("A lease could not be renewed: %s", error)
            finally:
                connection.close()


def free_dead_leases(counts_as_attempt: bool = True) -> None:
    """Cut short the leases of this machine's workers that were killed."""
    tables = [model for model in apps.get_models() if issubclass(model, Leased)]
    # A host that was being asked at that moment is still owed its delay.
    until = Now() + timedelta(seconds=settings.CRAWL_DELAY)
    attempts = F("attempts") - (0 if counts_as_attempt else 1)
    for path in _lock_folder().glob("*"):
        with suppress(OSError, DatabaseError), path.open() as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)  # fails while its holder lives
            for table in tables:
                held = table._default_manager.filter(lease_holder=path.name, attempts__gt=0)
                held.update(lease_holder="", lease_until=until, attempts=attempts)
            path.unlink()


def _lock_folder() -> Path:
    return Path(settings.HOME, "leases")


@transaction.atomic
def _extend(rows: models.QuerySet[Row], **changes: Any) -> None:
    """Rows that another transaction has locked are passed over: waiting for them could deadlock."""
    keys = list(rows.select_for_update(skip_locked=True).values_list("pk", flat=True))
    rows.filter(pk__in=keys).update(lease_until=Now() + LEASE, **changes)
