"""Change labels. Every change is kept in the label's history."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from classifier.labels.resolve import has_changed_hands
from classifier.models import Label, LabelRevision, Statement
from crawler.sites import lock_sites

FIELDS = ("is_operator", "types", "places")
MOST_PLACES = 50


class StaleLabelError(Exception):
    """Someone else changed the label after it was shown."""


@transaction.atomic
def set_site_label(
    site_id: int,
    values: Mapping[str, Any],
    author: Any,
    seen_revision: int | None = None,
    source: str = Statement.Source.CURATOR,
    origin: str = "",
    is_trusted: bool = True,
) -> Label:
    """Replace the given fields. With `seen_revision`, refuse to overwrite a newer label."""
    site = lock_sites([site_id]).get()
    label = Label.objects.filter(site=site).first() or Label(site=site)
    site.label = label
    if has_changed_hands(site):  # what it said of the earlier site must not come back
        label.is_operator, label.types, label.places, label.less_trusted = None, [], [], []
    stated = _stated(label, values, source, is_trusted)
    label.content_hash, label.origin = site.content_hash, origin
    return _revise(label, stated, author, seen_revision)


@transaction.atomic
def set_text_label(
    label_id: int, values: Mapping[str, Any], author: Any, seen_revision: int
) -> Label:
    label = Label.objects.select_for_update().get(pk=label_id)
    stated = _stated(label, values, Statement.Source.CURATOR, is_trusted=True)
    return _revise(label, stated | {"origin": ""}, author, seen_revision)


@transaction.atomic
def restore_label(label: Label, revision: int, author: Any, seen_revision: int) -> Label:
    """Say again what an earlier revision said, as a new one. Revision 0 said nothing."""
    list(lock_sites([label.site_id] if label.site_id else []).values("pk"))
    label = Label.objects.select_for_update().get(pk=label.pk)
    earlier = label.history.get(revision=revision) if revision else LabelRevision()
    kept = (*FIELDS, "less_trusted", "source", "sources", "content_hash")
    label.origin = f"Back to revision {revision}" if revision else "Taken back"
    return _revise(label, {name: getattr(earlier, name) for name in kept}, author, seen_revision)


def sources_after(label: Label, stated: Collection[str], source: str) -> dict[str, str]:
    """Who stands behind each field, once `source` has stated some."""
    earlier = {name: label.sources.get(name, label.source) for name in FIELDS}
    return earlier | dict.fromkeys(stated, source)


def _stated(
    label: Label, values: Mapping[str, Any], source: str, is_trusted: bool
) -> dict[str, Any]:
    others = [name for name in label.less_trusted if name not in values]
    return {
        **values,
        "less_trusted": others if is_trusted else [*others, *values],
        "source": source,
        "sources": sources_after(label, values, source),
    }


def _revise(
    label: Label, values: Mapping[str, Any], author: Any, seen_revision: int | None
) -> Label:
    if seen_revision is not None and seen_revision != label.revision:
        raise StaleLabelError(f"{label.author or 'An import'} changed this label in the meantime.")
    for name, value in values.items():
        setattr(label, name, value)
    label.author = author
    label.revision += 1
    label.made_at = timezone.now()
    label.save()
    revision_of(label).save()
    return label


def revision_of(label: Label) -> LabelRevision:
    fields = (field.attname for field in Statement._meta.fields)
    return LabelRevision(label=label, **{name: getattr(label, name) for name in fields})
