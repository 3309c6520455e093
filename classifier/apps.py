from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ClassifierConfig(AppConfig):
    name = "classifier"
    verbose_name = "Tagging"
    jobs = {
        "compare_methods": "classifier.training.evaluate",
    }

    def ready(self) -> None:
        post_migrate.connect(_build_gazetteer, sender=self)


def _build_gazetteer(verbosity: int, **details: Any) -> None:
    """Part of `migrate`. A command that migrates silently starts at once, and builds it on need."""
    if verbosity:
        from classifier.taggers import gazetteer

        gazetteer()
