"""Label a site, or take a label back, and publish the result at once."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from catalog.publishing import publish
from classifier.labels import restore_label, set_site_label
from classifier.models import Label
from crawler.models import Site
from curation.models import Dispute
from curation.pipeline.steps import publish_decided
from travelsite.core.work.jobs import Log


@transaction.atomic
def label_site(
    site_id: int, values: Mapping[str, Any], user: Any, seen_revision: int, origin: str = ""
) -> Label:
    label = set_site_label(site_id, values, user, seen_revision, origin=origin)
    publish_decided([site_id])
    return label


@transaction.atomic
def restore(label: Label, revision: int, user: Any, seen_revision: int) -> Label:
    label = restore_label(label, revision, user, seen_revision)
    Dispute.objects.filter(site=label.site_id, revision=revision).update(revision=label.revision)
    publish_decided([label.site_id] if label.site_id else [])
    return label


def republish(log: Log) -> None:
    """A job, for when a rule that touches every site has changed."""
    publish(list(Site.objects.exclude(page_count=0).values_list("pk", flat=True)))
    log("The directory is up to date.")
