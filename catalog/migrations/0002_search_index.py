from typing import Any

from django.db import migrations

from catalog.search.index import TABLE, search_index


def create(apps: Any, editor: Any) -> None:
    for statement in search_index().schema:
        editor.execute(statement, None)


def drop(apps: Any, editor: Any) -> None:
    editor.execute(f"DROP TABLE {TABLE}")
    if editor.connection.vendor == "postgresql":
        editor.execute(f"DROP FUNCTION {TABLE}_keys")


class Migration(migrations.Migration):
    dependencies = [("catalog", "0001_initial")]
    operations = [migrations.RunPython(create, drop)]
