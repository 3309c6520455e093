"""Whether the services that the product needs answer. Each probe returns a problem, or ""."""

from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from travelsite.core.text import one_line
from travelsite.core.work.queues import celery_app

OUT_OF_DATE = "The database is not up to date. Run `migrate`."
_BROKER_SECONDS = 2


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def database_problem() -> str:
    try:
        return "" if is_migrated() else OUT_OF_DATE
    except DatabaseError as error:
        return database_failure(error)


def database_failure(error: DatabaseError) -> str:
    cause = one_line(str(error))
    if getattr(error.__cause__, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
        file = connection.settings_dict["NAME"]
        return f"{file} is damaged ({cause}). Move it away, then `restore` a backup."
    return f"The database failed: {cause}"


def broker_problem() -> str:
    from kombu.exceptions import OperationalError
    from redis import RedisError

    try:
        with celery_app().connection_for_write(connect_timeout=_BROKER_SECONDS) as broker:
            broker.ensure_connection(max_retries=0)
    except (OperationalError, RedisError, OSError) as error:
        return f"The broker does not answer: {error}"
    return ""
