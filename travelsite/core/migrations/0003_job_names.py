"""Jobs are stored by name. Release 0.1.0 stored the dotted path of the function."""

from typing import Any

from django.db import migrations

MODULES_IN_0_1_0 = {
    "apply_change": "curation.bulk",
    "apply_types": "curation.tour_types",
    "cluster_sites": "curation.clusters",
    "compare_methods": "classifier.evaluation",
    "delete_many_sites": "curation.sites",
    "discover": "curation.discovery",
    "evaluate_recommender": "recommender.evaluation",
    "fetch_missing": "catalog.thumbnails",
    "find_disputes": "curation.disputes",
    "import_upload": "recommender.uploads",
    "import_uploaded_labels": "curation.label_files",
    "invent_bookings": "curation.demo.furnishing",
    "preview_version": "curation.previews",
    "queue_many_sites": "curation.sites",
    "republish": "curation.labelling",
    "train_and_retag": "curation.training",
    "train_recommender": "recommender.training",
    "undo_change": "curation.bulk",
    "undo_import": "recommender.training",
}


def to_names(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("core", "Job").objects
    for name, module in MODULES_IN_0_1_0.items():
        jobs.filter(function=f"{module}.{name}").update(function=name)


def to_paths(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("core", "Job").objects
    for name, module in MODULES_IN_0_1_0.items():
        jobs.filter(function=name).update(function=f"{module}.{name}")


class Migration(migrations.Migration):
    dependencies = [("core", "0002_uploads")]
    operations = [migrations.RunPython(to_names, to_paths)]
