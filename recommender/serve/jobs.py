"""The jobs that change what is served: training, and undoing an import."""

from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from django.db import transaction

from recommender import columns as c
from recommender.ingest.booking_table import delete_bookings, read_bookings
from recommender.ingest.imports import clear_abandoned_imports, fingerprint, usable_imports
from recommender.methods import DEFAULT_METHOD
from recommender.models import BookingImport, Destination, Suggestion
from recommender.serve.versions import SERVED, kind_of, served_version
from travelsite.core.errors import InputError
from travelsite.core.models import StoredModel
from travelsite.core.versions import activate, store_version
from travelsite.core.work.jobs import Log

if TYPE_CHECKING:
    from recommender.methods.engine import Dataset, Recommender

_SUGGESTIONS_PER_COMMIT = 1_000


def train_recommender(log: Log, method: str = DEFAULT_METHOD) -> dict[str, Any]:
    from recommender.methods.engine import Recommender

    clear_abandoned_imports()
    imports = usable_imports()
    data = load_dataset(log, imports)
    log(f"Training {method}")
    recommender = Recommender.fit(method, data)
    facts = {"rows": len(data.log), "invented": imports[0].is_invented}
    version = store_version(
        kind_of(method),
        method,
        recommender.to_arrays(),
        data_hash=fingerprint(imports),
        parameters=recommender.method.parameters() | facts,
    )
    if version.kind == SERVED:
        log("Precomputing suggestions")
        _precompute(version, recommender, data)
    _swap_in(version, imports)
    log(f"Version {version.pk} is ready")
    return {"method": method, "version": version.pk, "served": version.kind == SERVED} | facts


def undo_import(log: Log, import_id: int) -> dict[str, Any]:
    """Take an import's bookings out of the database, and out of everything trained on them."""
    records = BookingImport.objects.filter(pk=import_id)
    records = records.exclude(status=BookingImport.Status.IMPORTING)
    if not records.update(status=BookingImport.Status.UNDONE):
        raise InputError(f"There is no finished import {import_id}.")
    record = records.get()
    log(f"Removing the {record.imported:,} rows of {record.name}")
    delete_bookings(record)
    record.rejected_rows.all().delete()
    remaining, served = usable_imports(), served_version()
    if served and remaining and served.data_hash != fingerprint(remaining):
        train_recommender(log)
    versions = StoredModel.objects.filter(kind__startswith=SERVED, created_at__gt=record.created_at)
    for version in versions.exclude(data_hash=fingerprint(remaining)).defer("arrays"):
        log(f"Removing model version {version.pk} ({version.method})")
        version.delete()
    return {"id": import_id, "removed": record.imported}


def load_dataset(log: Log, imports: list[BookingImport]) -> "Dataset":
    from recommender.methods.engine import Dataset
    from recommender.methods.events import encode_log

    if not imports:
        raise InputError("There are no bookings yet. Import a booking log first.")
    log(f"Reading {sum(record.imported for record in imports):,} rows")
    features = _destination_features()
    events, vocabulary = encode_log(chain.from_iterable(map(read_bookings, imports)), features)
    _check_unchanged(imports)
    by_code = {vocabulary.code(c.DESTINATION, key): x for key, x in features.items()}
    return Dataset(events, vocabulary, by_code)


def _destination_features() -> dict[str, Any]:
    import numpy as np

    described = Destination.objects.exclude(features=None).order_by("key")
    features = {
        key: np.frombuffer(packed, np.float32)
        for key, packed in described.values_list("key", "features").iterator()
        if packed
    }
    # Files with different columns cannot be compared; the usual length wins.
    usual = np.bincount([len(values) for values in features.values()] or [0]).argmax()
    return {key: values for key, values in features.items() if len(values) == usual}


def _precompute(version: StoredModel, recommender: "Recommender", data: "Dataset") -> None:
    from recommender.serve.public import public_answers

    answers = public_answers(recommender, data.log)
    while batch := list(islice(answers, _SUGGESTIONS_PER_COMMIT)):
        Suggestion.objects.bulk_create(Suggestion(version=version, **x._asdict()) for x in batch)


def _swap_in(version: StoredModel, imports: list[BookingImport]) -> None:
    """Activating the version switches model and suggestions in one step."""
    versions = StoredModel.objects.filter(kind=version.kind).defer("arrays")
    try:
        with transaction.atomic():
            _check_unchanged(imports)
            previous = versions.filter(is_active=True).values_list("pk", flat=True).first()
            activate(version.kind, version.pk)
    except InputError:
        version.delete()
        raise
    # The previous version stays, for requests under way. So does a newer one in the making.
    for old in versions.filter(pk__lt=previous or 0, is_active=False):
        old.delete()


def _check_unchanged(imports: list[BookingImport]) -> None:
    keys = [record.pk for record in imports]
    if BookingImport.objects.filter(pk__in=keys, status=BookingImport.Status.UNDONE).exists():
        raise InputError("An import was undone while its bookings were in use. Start again.")
