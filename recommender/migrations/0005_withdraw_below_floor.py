"""Withdraw the stored suggestions that the privacy floor does not allow.

Release 0.1.0 filled answers up with any cluster, took each row without a guest for a person,
called clicks bookings, and named hotels in other destinations. What can be shown to be safe stays
until the next training, which is due at once.
"""

from typing import Any, NamedTuple

from django.db import migrations
from django.db.models import CharField, Count, F, Q
from django.db.models.functions import Length

from recommender.names import destination_name, is_name
from travelsite.core.batches import pages_by_key
from travelsite.core.text import fold_words

_KEYS_PER_IMPORT = 1 << 32
_PEOPLE, _BOOKINGS, _VIEWS = 5, 25, 100


class _Log(NamedTuple):
    files: int = 0
    rows_without_guest: int = 0
    bookings: int = 0

    def support(self, counted: int) -> tuple[int, str] | None:
        """The least that a figure can have stood for, if that passes the floor."""
        people = counted - self.rows_without_guest
        if people >= _PEOPLE:
            return people - people % _PEOPLE, "travellers" if self.bookings else "viewers"
        floor, unit = (_BOOKINGS, "bookings") if self.bookings else (_VIEWS, "views")
        rows = (counted - _PEOPLE + 1) // max(self.files, 1)  # each file may repeat the others
        return (rows - rows % floor, unit) if rows >= floor else None


def _survey(apps: Any) -> dict[bool, _Log]:
    """Record each import's columns. The result is by whether the logs are invented."""
    booking = apps.get_model("recommender", "Booking")
    counts = {
        f"_{x.name}": Count(
            x.name, filter=Q(**{f"{x.name}__gt": ""}) if isinstance(x, CharField) else None
        )
        for x in booking._meta.fields
        if x.name not in ("id", "source", "is_repeat")
    }
    logs = {False: _Log(), True: _Log()}
    for record in apps.get_model("recommender", "BookingImport").objects.filter(status="complete"):
        first = record.pk * _KEYS_PER_IMPORT
        rows = booking.objects.filter(pk__gte=first, pk__lt=first + _KEYS_PER_IMPORT)
        found = rows.aggregate(
            rows=Count("pk"), clicks=Count("pk", filter=Q(is_booking=False)), **counts
        )
        record.columns = [name[1:] for name in counts if found[name]]
        record.save(update_fields=["columns"])
        files, without_guest, bookings = logs[record.is_invented]
        logs[record.is_invented] = _Log(
            files + 1,
            without_guest + found["rows"] - found["_user_id"],
            bookings + found["rows"] - found["clicks"],
        )
    return logs


def _keep(row: Any, picks: list[list[Any] | None]) -> None:
    """Put these in place of the row's picks, and drop those that are None."""
    kept = {old: new for new, old in enumerate(n for n, pick in enumerate(picks) if pick)}
    row.picks = list(filter(None, picks))
    row.rankings = [[kept[n] for n in ranking if n in kept] for ranking in row.rankings]


def _checked(log: _Log, cluster: str, area: str, counted: int) -> list[Any] | None:
    support = log.support(counted)
    if not support or (is_name(cluster) and area != "srch_destination_id"):
        return None
    return [cluster, area, *support[: 1 if support[1] == "travellers" else 2]]


def withdraw(apps: Any, schema_editor: Any) -> None:
    logs, suggestions = _survey(apps), apps.get_model("recommender", "Suggestion").objects
    for version in (
        apps.get_model("core", "StoredModel").objects.filter(kind="recommender").only("parameters")
    ):
        log = logs[version.parameters["invented"]]
        for rows in pages_by_key(suggestions.filter(version=version)):
            changed = []
            for row in rows:
                before = row.picks, row.travellers, row.folded_name
                _keep(row, [_checked(log, *pick) for pick in row.picks])
                row.travellers = (log.support(row.travellers) or [0])[0]
                row.folded_name = fold_words(destination_name(row.destination))
                if before != (row.picks, row.travellers, row.folded_name):
                    changed.append(row)
            suggestions.bulk_update(changed, ["picks", "rankings", "travellers", "folded_name"])


def name_features(apps: Any, schema_editor: Any) -> None:
    """They were stored by position, which is right for a file in the order d1, d2 and so on."""
    rows = apps.get_model("recommender", "Destination").objects.exclude(features=None)
    rows = rows.annotate(size=Length("features"))
    for size in set(rows.values_list("size", flat=True)):
        names = " ".join(f"d{number + 1}" for number in range(size // 4))
        rows.filter(size=size).update(feature_names=names)


def as_released(apps: Any, schema_editor: Any) -> None:
    """There, a pick has three fields and counts travellers, and every row needs a cluster."""
    suggestions = apps.get_model("recommender", "Suggestion").objects
    for rows in pages_by_key(suggestions.all()):
        for row in rows:
            _keep(row, [x[:3] if x[3:4] in ([], ["travellers"]) else None for x in row.picks])
        suggestions.bulk_update(rows, ["picks", "rankings"])
    bookings = apps.get_model("recommender", "Booking").objects
    bookings.filter(hotel_cluster="").exclude(hotel=None).update(hotel_cluster=F("hotel"))
    imports = apps.get_model("recommender", "BookingImport").objects
    imports.update(imported=F("imported") + F("repeated"), repeated=0)


class Migration(migrations.Migration):
    dependencies = [("recommender", "0004_hotels_and_repeats")]
    operations = [
        migrations.RunPython(withdraw, as_released),
        migrations.RunPython(name_features, migrations.RunPython.noop),
    ]
