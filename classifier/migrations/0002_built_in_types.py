from typing import Any

from django.db import migrations

from classifier.topics.types import built_in_types


def add_types(apps: Any, schema_editor: Any) -> None:
    tour_type = apps.get_model("classifier", "TourType")
    for definition in built_in_types():
        values = {"name": definition.name, "description": definition.description}
        tour_type.objects.get_or_create(slug=definition.slug, defaults=values)


class Migration(migrations.Migration):
    dependencies = [("classifier", "0001_initial")]
    operations = [migrations.RunPython(add_types, migrations.RunPython.noop)]
