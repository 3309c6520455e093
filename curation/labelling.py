"""Label a site, or take a label back, and publish the result at once."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from catalog.publishing import publish
from classifier.labels import set_site_label
from classifier.models import Label


@transaction.atomic
def label_site(site_id: int, values: Mapping[str, Any], user: Any, seen_revision: int) -> Label:
    label = set_site_label(site_id, values, user, seen_revision)
    publish([site_id])
    return label
