"""The jobs that change what is served: training, and undoing an import."""

from typing import TYPE_CHECKING, TypedDict

from django.db import transaction

from recommender.ingest.booking_table import delete_bookings
from recommender.ingest.imports import fingerprint, settle_imports, usable_imports
from recommender.methods import DEFAULT_METHOD
from recommender.models import BookingImport, Destination, Suggestion
from recommender.names import destination_name
from recommender.serve.versions import SERVED, kind_of, served_version
from travelsite.core.batches import batches
from travelsite.core.errors import InputError
from travelsite.core.models import StoredModel
from travelsite.core.text import fold_words
from travelsite.core.versions import activate, store_version
from travelsite.core.work.jobs import Log

if TYPE_CHECKING:
    from recommender.dataset import PreparedLog
    from recommender.methods.engine import Recommender

_SUGGESTIONS_PER_COMMIT = 1_000


class TrainingResult(TypedDict):
    method: str
    version: int
    served: bool
    rows: int
    invented: bool


class UndoResult(TypedDict):
    id: int
    removed: int


def train_recommender(log: Log, method: str = DEFAULT_METHOD) -> TrainingResult:
    from recommender.methods.engine import Recommender

    imports, prepared = read_imports(log)
    log(f"Training {method}")
    recommender = Recommender.fit(method, prepared.data)
    rows, invented = len(prepared.data.log), imports[0].is_invented
    version = store_version(
        kind_of(method),
        method,
        recommender.to_arrays(),
        data_hash=fingerprint(imports),
        parameters=recommender.method.parameters() | {"rows": rows, "invented": invented},
    )
    if is_served := version.kind == SERVED:
        log("Precomputing suggestions")
        _precompute(version, recommender, prepared)
        _report(log, version, prepared)
    _swap_in(version, imports)
    log(f"Version {version.pk} is ready")
    return TrainingResult(
        method=method, version=version.pk, served=is_served, rows=rows, invented=invented
    )


def undo_import(log: Log, import_id: int) -> UndoResult:
    """Take an import's bookings out of the database, and out of everything trained on them."""
    records = BookingImport.objects.filter(pk=import_id)
    records = records.exclude(status=BookingImport.Status.IMPORTING)
    with transaction.atomic():
        list(BookingImport.objects.select_for_update().order_by("pk").values_list("pk"))
        if not records.update(status=BookingImport.Status.UNDONE):
            raise InputError(f"There is no finished import {import_id}.")
        # Rows that were left out as its repeats must count from now on.
        BookingImport.objects.filter(repeated__gt=0).update(is_compared=False)
    record = records.get()
    log(f"Removing the {record.rows:,} rows of {record.name}")
    delete_bookings(record)
    record.rejected_rows.all().delete()
    settle_imports()
    remaining, served = usable_imports(), served_version()
    if served and remaining and served.data_hash != fingerprint(remaining):
        train_recommender(log)
    versions = StoredModel.objects.filter(kind__startswith=SERVED, created_at__gt=record.created_at)
    for version in versions.exclude(data_hash=fingerprint(remaining)).defer("arrays"):
        log(f"Removing model version {version.pk} ({version.method})")
        version.delete()
    return UndoResult(id=import_id, removed=record.imported)


def read_imports(log: Log) -> tuple[list[BookingImport], "PreparedLog"]:
    from recommender.serve.stored_log import load_log

    settle_imports()
    if not (imports := usable_imports()):
        raise InputError("There are no bookings yet. Import a booking log first.")
    log(f"Reading {sum(record.imported for record in imports):,} rows")
    prepared = load_log(imports)
    _check_unchanged(imports)
    return imports, prepared


def _precompute(version: StoredModel, recommender: "Recommender", prepared: "PreparedLog") -> None:
    from recommender.serve.public import PublicAnswers, public_answers

    def row(answers: PublicAnswers) -> Suggestion:
        name = fold_words(destination_name(answers.destination))
        suggestion = Suggestion(version=version, folded_name=name, **answers._asdict())
        if position := prepared.positions.get(answers.destination):
            suggestion.latitude, suggestion.longitude = position[:2]
        return suggestion

    for batch in batches(public_answers(recommender, prepared), _SUGGESTIONS_PER_COMMIT):
        Suggestion.objects.bulk_create(map(row, batch))


def _report(log: Log, version: StoredModel, prepared: "PreparedLog") -> None:
    """What the owner would otherwise have to find out from the public page."""
    data, rows = prepared.data, Suggestion.objects.filter(version=version).exclude(destination="")
    if prepared.hotels and data.are_hotels is not None:
        pairs = zip(data.cluster_titles, data.are_hotels, strict=True)
        if kinds := sorted(title for title, is_hotel in pairs if title and not is_hotel):
            log(f"The {len(prepared.hotels) - 1:,} hotels form these groups: {_listed(kinds, 20)}")
    public = rows.filter(travellers__gt=0)
    log(f"{public.count():,} of {rows.count():,} destinations have enough bookings to be shown")
    placed = Destination.objects.exclude(latitude=None).values("key")
    unplaced = public.filter(latitude=None).exclude(folded_name="").exclude(destination__in=placed)
    if names := list(unplaced.order_by("-travellers").values_list("destination", flat=True)):
        log(
            f"It is not certain where these lie: {_listed(names, 10)}. Tour pages will show them "
            "once they have coordinates under Destinations."
        )


def _listed(names: list[str], most: int) -> str:
    rest = f"; and {len(names) - most:,} more" if len(names) > most else ""
    return "; ".join(names[:most]) + rest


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
