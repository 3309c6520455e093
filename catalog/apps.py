from typing import Any

from django.apps import AppConfig
from django.db.models.signals import pre_delete


class CatalogConfig(AppConfig):
    name = "catalog"
    verbose_name = "Directory"
    jobs = {
        "fetch_missing": "catalog.thumbnails.store",
    }

    def ready(self) -> None:
        pre_delete.connect(_withdraw_site, sender="crawler.Site")


def _withdraw_site(instance: Any, **details: Any) -> None:
    from catalog.publishing import withdraw

    withdraw([instance.pk])
