"""Move tours from predictions to a table of their own, each under the number that it had."""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.utils import timezone

from travelsite.core.batches import pages_by_key

ALL_SCOPES_THEN = ["submit", "tag", "stays"]
FIELDS_THEN: dict[str, Any] = {
    **{"name": "", "url": "", "summary": "", "picture": "", "types": [], "place": None},
    **{"price": None, "currency": None, "duration_minutes": None},
}


def forward(apps: Any, editor: Any) -> None:
    sites = apps.get_model("crawler", "Site").objects.values_list("pk", flat=True)
    for ids in pages_by_key(sites):
        _move_tours(apps, ids)
    _give_corrections_a_history(apps)
    apps.get_model("catalog", "ApiToken").objects.update(scopes=ALL_SCOPES_THEN)


def _move_tours(apps: Any, site_ids: list[int]) -> None:
    number, extracted = (apps.get_model("catalog", x) for x in ("TourNumber", "ExtractedTour"))
    predictions = apps.get_model("classifier", "Prediction").objects.filter(pk__in=site_ids)
    free = defaultdict(list)
    for known in number.objects.filter(site__in=site_ids).order_by("pk"):
        free[known.site_id, known.name, known.url].append(known)
    found = [
        (site, made_at, tour | {"name": tour["name"][:200]})
        for site, made_at, tours in predictions.values_list("pk", "made_at", "tours")
        for tour in tours or ()
    ]
    numbers = [
        same.pop(0) if (same := free[site, tour["name"], tour["url"]]) else number(site_id=site)
        for site, _, tour in found
    ]
    number.objects.bulk_create([x for x in numbers if x.pk is None])
    rows = [
        extracted(
            number=identity,
            site_id=site,
            found_at=made_at,
            facts={name: x for name, x in tour.items() if x or name in ("name", "url")},
        )
        for identity, (site, made_at, tour) in zip(numbers, found, strict=True)
    ]
    now = timezone.now()
    rows += [
        extracted(
            number=x,
            site_id=x.site_id,
            found_at=now,
            lost_at=now,
            facts={"name": x.name, "url": x.url},
        )
        for rest in free.values()
        for x in rest
    ]
    extracted.objects.bulk_create(rows, batch_size=500)


def _give_corrections_a_history(apps: Any) -> None:
    correction, act, revision = (
        apps.get_model("catalog", name) for name in ("TourCorrection", "Act", "TourRevision")
    )
    correction.objects.update(revision=1)
    correction.objects.filter(is_hidden=True).update(verdict="hidden")
    for x in correction.objects.select_related("number").order_by("made_at"):
        title = f"{'Hide' if x.is_hidden else 'Correct'} “{x.number.name}”"
        made = act.objects.create(title=title, author_id=x.author_id, made_at=x.made_at)
        revision.objects.create(
            number_id=x.pk, act=made, revision=1, verdict=x.verdict, changes=x.changes
        )


def backward(apps: Any, editor: Any) -> None:
    """What the earlier tables cannot hold is lost, such as history and added tours."""
    number, correction = (apps.get_model("catalog", x) for x in ("TourNumber", "TourCorrection"))
    prediction = apps.get_model("classifier", "Prediction")
    extracted = apps.get_model("catalog", "ExtractedTour").objects
    for ids in pages_by_key(apps.get_model("crawler", "Site").objects.values_list("pk", flat=True)):
        tours = defaultdict(list)
        for x in extracted.filter(site__in=ids).order_by("pk"):
            number.objects.filter(pk=x.pk).update(name=x.facts["name"], url=x.facts["url"])
            if not (x.lost_at or x.is_doubtful):
                tours[x.site_id].append({k: x.facts.get(k, v) for k, v in FIELDS_THEN.items()})
        for site, found in tours.items():
            prediction.objects.filter(pk=site).update(tours=found)
    prediction.objects.filter(looked_for_tours=False).update(tours=None)
    correction.objects.filter(verdict__in=["hidden", "merged"]).update(is_hidden=True)
    for name in ("TourRevision", "Act", "ExtractedTour"):
        apps.get_model("catalog", name).objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0003_extracted_tours_and_decisions"),
        ("classifier", "0004_describe_predictions"),
    ]
    operations = [migrations.RunPython(forward, backward)]
