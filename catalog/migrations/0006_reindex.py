from typing import Any

from django.db import migrations


def reindex(apps: Any, editor: Any) -> None:
    from catalog.search import entry_terms  # it loads NumPy, and every command loads the migrations

    entry_terms.reindex(apps, editor)


class Migration(migrations.Migration):
    dependencies = [("catalog", "0005_remove_moved_columns")]
    operations = [migrations.RunPython(reindex, migrations.RunPython.noop)]
