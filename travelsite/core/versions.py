"""Store, load and activate versions of trained models."""

import io
from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from travelsite.core.models import StoredModel
from travelsite.core.prepared import Prepared


def store_version(kind: str, method: str, arrays: Mapping[str, Any], **fields: Any) -> StoredModel:
    import numpy as np

    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    return StoredModel.objects.create(kind=kind, method=method, arrays=packed.getvalue(), **fields)


def load_arrays(version_id: int) -> dict[str, Any]:
    import numpy as np

    packed = StoredModel.objects.values_list("arrays", flat=True).get(pk=version_id)
    with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
        return dict(arrays)


def active_version(kind: str) -> StoredModel | None:
    """The active version, without its arrays: cheap enough to ask before every batch."""
    return next(iter(_active_versions([kind])), None)


@Prepared
def _active_versions(kinds: list[str]) -> QuerySet[StoredModel]:
    return StoredModel.objects.defer("arrays").filter(is_active=True).filter(kind__in=kinds)


@transaction.atomic
def activate(kind: str, version_id: int | None) -> None:
    """Make one version the active one, or none."""
    versions = StoredModel.objects.filter(kind=kind)
    list(versions.select_for_update().order_by("pk").values_list("pk"))  # one switch at a time
    versions.filter(is_active=True).update(is_active=False)
    if version_id is not None:
        versions.filter(pk=version_id).update(is_active=True)
