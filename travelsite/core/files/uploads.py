"""Files uploaded for a job. They wait in the database, since workers share no disk."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TypedDict

from django.core.files import File
from django.utils import timezone

from travelsite.core.errors import InputError
from travelsite.core.models import UploadPart
from travelsite.core.work.jobs import is_retried

_PART_BYTES = 4 << 20
_ORPHAN_AGE = timedelta(days=7)


class Upload(TypedDict):
    key: str
    name: str
    size: int


def store_upload(file: "File[bytes]") -> Upload:
    UploadPart.objects.filter(created_at__lt=timezone.now() - _ORPHAN_AGE).delete()
    key = str(uuid.uuid4())
    while content := file.read(_PART_BYTES):
        UploadPart.objects.create(upload=key, content=content)
    return {"key": key, "name": file.name or "upload", "size": file.size}


@contextmanager
def fetched(upload: Upload) -> Iterator[Path]:
    """The file on this worker's disk. Its parts stay only if the job will be run again."""
    parts = UploadPart.objects.filter(upload=upload["key"])
    with tempfile.NamedTemporaryFile(prefix="tourscout-") as file:
        for key in parts.order_by("pk").values_list("pk", flat=True):
            file.write(parts.get(pk=key).content)
        file.flush()
        try:
            if file.tell() != upload["size"]:
                raise InputError(f"{upload['name']} is no longer stored. Upload it again.")
            yield Path(file.name)
        except Exception as error:
            if not is_retried(error):
                parts.delete()
            raise
    parts.delete()
