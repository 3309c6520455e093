"""Change labels. Every change is kept in the label's history."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from classifier.models import Label, LabelRevision, Statement
from classifier.tags import PlaceTag
from crawler.models import Site

FIELDS = ("is_operator", "types", "places")
MOST_PLACES = 50


class StaleLabelError(Exception):
    """Someone else changed the label after it was shown."""


def label_place(place: PlaceTag) -> dict[str, Any]:
    """A place as a label stores it."""
    return {key: getattr(place, key) for key in ("name", "country", "lat", "lon", "level")}


@transaction.atomic
def set_site_label(
    site_id: int,
    values: Mapping[str, Any],
    author: Any,
    seen_revision: int | None = None,
    source: str = Statement.Source.CURATOR,
) -> Label:
    """Replace the given fields. With `seen_revision`, refuse to overwrite a newer label."""
    site = Site.objects.select_for_update().get(pk=site_id)
    label = Label.objects.filter(site=site).first() or Label(site=site)
    if seen_revision is not None and seen_revision != label.revision:
        raise StaleLabelError(f"{label.author or 'An import'} changed this label in the meantime.")
    for name, value in values.items():
        setattr(label, name, value)
    label.less_trusted = [name for name in label.less_trusted if name not in values]
    label.author, label.source, label.origin = author, source, ""
    label.content_hash = site.content_hash
    label.revision += 1
    label.made_at = timezone.now()
    label.save()
    revision_of(label).save()
    return label


def revision_of(label: Label) -> LabelRevision:
    fields = (field.attname for field in Statement._meta.fields)
    return LabelRevision(label=label, **{name: getattr(label, name) for name in fields})
