from django.db import migrations

from catalog.search.entry_terms import reindex


class Migration(migrations.Migration):
    dependencies = [("catalog", "0005_remove_moved_columns")]
    operations = [migrations.RunPython(reindex, migrations.RunPython.noop)]
