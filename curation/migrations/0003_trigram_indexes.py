"""On PostgreSQL, indexes for the admin's searches. These give the same results without them."""

import logging
from typing import Any

from django.db import DatabaseError, migrations, transaction

# Each expression is the one that Django's `contains` or `icontains` compares.
INDEXES = {
    "digest_text_trigrams": ("curation_digest", "text"),
    "site_url_trigrams": ("crawler_site", "UPPER(url)"),
    "site_title_trigrams": ("crawler_site", "UPPER(title)"),
}


def create(apps: Any, editor: Any) -> None:
    if editor.connection.vendor != "postgresql":
        return
    try:
        with transaction.atomic():
            editor.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
            for name, (table, text) in INDEXES.items():
                editor.execute(f"CREATE INDEX {name} ON {table} USING gin ({text} gin_trgm_ops)")
    except DatabaseError as error:
        logging.getLogger(__name__).warning("The admin's searches get no index: %s", error)


def drop(apps: Any, editor: Any) -> None:
    for name in INDEXES:
        editor.execute(f"DROP INDEX IF EXISTS {name}")


class Migration(migrations.Migration):
    dependencies = [("curation", "0002_operator_types_index")]
    operations = [migrations.RunPython(create, drop)]
