from typing import Any

from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate

CURATORS = "Curators"
# They label and tidy. Users, the blocklist, the threshold and the active model are not theirs.
_PERMISSIONS = {
    "crawler": ["view_site", "add_site", "view_block"],
    "classifier": [
        "view_label",
        "add_label",
        "change_label",
        "view_tourtype",
        "add_tourtype",
        "change_tourtype",
    ],
    "catalog": ["view_suggestedsite", "change_suggestedsite", "view_tour", "change_tour"],
    "curation": ["view_audit", "add_audit", "view_bulkchange", "add_guidance"],
    "core": ["view_job", "view_storedmodel"],
}


class CurationConfig(AppConfig):
    name = "curation"
    jobs = {
        "apply_change": "curation.review.bulk",
        "apply_types": "curation.tour_types",
        "cluster_sites": "curation.review.clusters",
        "delete_many_sites": "curation.sites",
        "discover": "curation.discovery.explorer",
        "find_disputes": "curation.review.disputes",
        "import_uploaded_labels": "curation.review.label_files",
        "import_uploaded_tours": "curation.tours.files.imports",
        "invent_bookings": "curation.demo.extras",
        "preview_version": "curation.pipeline.previews",
        "queue_many_sites": "curation.sites",
        "republish": "curation.review.labels",
        "train_and_retag": "curation.pipeline.tagger_versions",
        "undo_change": "curation.review.bulk",
    }

    def ready(self) -> None:
        post_migrate.connect(_make_curators_group, sender=self)


def _make_curators_group(**details: Any) -> None:
    """Only if it is missing, so that an administrator's changes to it last."""
    from django.contrib.auth.management import create_permissions
    from django.contrib.auth.models import Group, Permission
    from django.db import connection

    is_ready = Permission._meta.db_table in connection.introspection.table_names()
    if not is_ready or Group.objects.filter(name=CURATORS).exists():
        return
    permissions: list[Permission] = []
    for app, names in _PERMISSIONS.items():
        create_permissions(apps.get_app_config(app), verbosity=0)  # Django gets to them after us
        permissions += Permission.objects.filter(content_type__app_label=app, codename__in=names)
    Group.objects.create(name=CURATORS).permissions.set(permissions)
