"""Destinations are searched in the folded form that the whole product shares."""

from typing import Any

from django.db import migrations

from travelsite.core.text import fold_words


def refold(apps: Any, schema_editor: Any) -> None:
    destinations = apps.get_model("recommender", "Destination").objects
    named = list(destinations.exclude(name="").only("name"))
    for destination in named:
        destination.folded_name = fold_words(destination.name)
    destinations.bulk_update(named, ["folded_name"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("recommender", "0002_uploads_to_core")]
    operations = [migrations.RunPython(refold, migrations.RunPython.noop)]
